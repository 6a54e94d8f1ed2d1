//! Reads and writes the CSV file of `returns_file`.
//!
//! The `csv` crate does not say whether a field was in quotes, which here tells `"7"` from `7`.

use regex::regex;
use unicode_normalization::UnicodeNormalization;

use super::cell::{Cell, plain};
use crate::config::table::decode_text;
use crate::diag::{Diagnostic, Result};
use crate::runtime::Value;

/// Fields that stand for a missing value.
const MISSING: [&str; 11] =
    ["", "NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "NaT", "None", "NULL", "null"];

#[derive(Clone, Debug)]
pub struct Csv {
    /// The fields of the first row, as text.
    pub header: Vec<String>,
    /// All rows, including the first. They are equally long.
    pub rows: Vec<Vec<Cell>>,
    /// How many of the last rows have only empty fields. A spreadsheet may add such rows.
    pub empty_rows: usize,
}

struct Field {
    text: String,
    is_quoted: bool,
}

/// The fields of a row, and its offset in the file.
type Record = (usize, Vec<Field>);

impl Csv {
    /// `None` for an empty file.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Option<Self>> {
        let text = decode_text(name, bytes)?.replace("\r\n", "\n").replace('\r', "\n");
        let error = |at: usize, message: String, help: &str| {
            let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
            Diagnostic::new(message, help).at(name, &text, at..end)
        };
        let (start, separator) = match regex!(r"^sep=([,;\t|])\n").captures(&text) {
            Some(found) => (found[0].len(), found[1].chars().next().unwrap_or(',')),
            None => (0, separator(&text)),
        };
        let mut records = split(&text, start, separator).map_err(|at| {
            let help = "put the whole field in quotes, and double each quote inside it";
            error(at, "this quote is not closed at the end of its field".to_owned(), help)
        })?;
        let is_blank = |(_, row): &Record| matches!(&row[..], [it] if it.text.trim().is_empty() && !it.is_quoted);
        while records.pop_if(|it| is_blank(it)).is_some() {}
        let Some(first) = records.iter().position(|it| !is_blank(it)) else { return Ok(None) };
        records.drain(..first);
        let width = records[0].1.len();
        records.retain(|it| width == 1 || !is_blank(it));
        if let Some((at, row)) = records.iter().find(|(_, row)| row.len() != width) {
            let message = format!("this row has {} fields, but the first has {width}", row.len());
            let help = "give each row the same fields, with quotes around one that has a comma";
            return Err(error(*at, message, help));
        }
        let mut rows = Vec::from_iter(records.into_iter().map(|it| it.1));
        remove_padding(&mut rows);
        Ok(Some(Self::of(rows, separator)))
    }

    fn of(records: Vec<Vec<Field>>, separator: char) -> Self {
        // Quotes mean nothing in a file where every field has them.
        let marks_text = records.iter().flatten().any(|it| !it.is_quoted && !it.text.is_empty());
        let marks_all_text = marks_text && records[0].iter().all(|it| it.is_quoted);
        let cell = |field: &Field| {
            let is_text = field.is_quoted && marks_text && !field.text.is_empty();
            let value = if is_text { None } else { typed(field.text.trim(), separator != ',') };
            let is_certain = value.is_some() && marks_all_text && !field.is_quoted;
            let mut cell =
                Cell::of(&value.unwrap_or_else(|| Value::Str(field.text.nfc().collect())));
            cell.text = (!is_certain).then(|| field.text.clone());
            cell
        };
        let mut rows = Vec::from_iter(records.iter().map(|it| Vec::from_iter(it.iter().map(cell))));
        for at in 0..records[0].len() {
            let has_text = rows[1..].iter().any(|row| row[at].value.text().is_some());
            for row in &mut rows {
                row[at].is_doubtful = !has_text && !row[at].value.is_missing();
            }
        }
        let is_empty = |row: &&Vec<Field>| row.iter().all(|it| it.text.is_empty() && !it.is_quoted);
        let empty_rows = records[1..].iter().rev().take_while(is_empty).count();
        Self { header: records[0].iter().map(|it| it.text.clone()).collect(), rows, empty_rows }
    }
}

/// Removes a space that follows every separator, and empty columns at the end.
fn remove_padding(rows: &mut [Vec<Field>]) {
    let later = rows[0].iter().skip(1).filter(|it| !it.is_quoted && !it.text.is_empty());
    let later = Vec::from_iter(later.map(|it| it.text.starts_with(' ')));
    if !later.is_empty() && !later.contains(&false) {
        for field in rows.iter_mut().flatten().filter(|it| !it.is_quoted) {
            field.text = field.text.trim_matches(' ').to_owned();
        }
    }
    let is_used = |field: &Field| field.is_quoted || !field.text.is_empty();
    let last = rows.iter().filter_map(|row| row.iter().rposition(is_used)).max().unwrap_or(0);
    rows.iter_mut().for_each(|row| row.truncate(last + 1));
}

/// The one that splits the first line into most fields. Excel uses semicolons in many countries.
fn separator(text: &str) -> char {
    let unquoted = text.trim_start_matches('\n').split('"').step_by(2).flat_map(str::chars);
    let line = String::from_iter(unquoted.take_while(|c| *c != '\n'));
    let count = |separator: &char| line.matches(*separator).count();
    // A row of numbers with decimal commas has more commas than semicolons.
    let has_decimal_commas = regex!(r"^[-+0-9,eE ]*(;[-+0-9,eE ]*)+$").is_match(&line);
    let most = ['\t', ';', ','].into_iter().max_by_key(count).unwrap_or(',');
    if has_decimal_commas { ';' } else { most }
}

/// The error is the offset of a field with a stray quote.
fn split(text: &str, mut at: usize, separator: char) -> Result<Vec<Record>, usize> {
    let mut records = vec![(at, Vec::new())];
    loop {
        let rest = &text[at..];
        let (field, length) = match regex!(r#"^ *"((?:[^"]|"")*)" *"#).captures(rest) {
            Some(it) => (Field { text: it[1].replace("\"\"", "\""), is_quoted: true }, it[0].len()),
            None if rest.starts_with('"') => return Err(at),
            None => {
                let length = rest.find([separator, '\n']).unwrap_or(rest.len());
                (Field { text: rest[..length].to_owned(), is_quoted: false }, length)
            }
        };
        let last = records.len() - 1;
        records[last].1.push(field);
        match rest[length..].chars().next() {
            None => return Ok(records),
            Some('\n') => records.push((at + length + 1, Vec::new())),
            Some(next) if next == separator => {}
            Some(_) => return Err(at),
        }
        at += length + 1;
    }
}

/// The value of a field, unless it is text. So is `007`, which no program writes for a number.
fn typed(text: &str, has_decimal_comma: bool) -> Option<Value> {
    let number = regex!(r"^[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?$");
    let text = if has_decimal_comma { text.replace(',', ".") } else { text.to_owned() };
    match text.to_ascii_lowercase().replace('−', "-").as_str() {
        _ if MISSING.contains(&&*text) => Some(Value::None),
        word @ ("true" | "false") => Some(Value::Bool(word == "true")),
        word @ ("inf" | "-inf") => word.parse().ok().map(Value::Float),
        word => number.is_match(word).then(|| Value::parse(word).ok())?,
    }
}

/// All text is in quotes, so that the file tells strings from numbers.
pub fn write(rows: impl IntoIterator<Item = Vec<Value>>) -> String {
    let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    let field = |value: &Value| match plain(value) {
        _ if value.is_missing() => "NaN".to_owned(),
        Value::Str(text) => quoted(&text),
        Value::Float(real) => format!("{real:?}"),
        other @ (Value::Int(_) | Value::Bool(_)) => other.to_string(),
        other => quoted(&other.to_string()),
    };
    rows.into_iter().map(|row| Vec::from_iter(row.iter().map(field)).join(",") + "\n").collect()
}

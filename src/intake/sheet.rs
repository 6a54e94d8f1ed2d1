//! Reads a table from a workbook, or from text with any common separator and encoding.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::column::{Column, LANGUAGE_HELP};
use super::identity::Lms;
use super::workbook;
use crate::diag::{Diagnostic, Result};
use crate::encoding;
use crate::model::text::{one_line, words};

const MAX_BYTES: u64 = 32 << 20;
/// How many rows are searched for the header.
const MAX_TITLE_ROWS: usize = 50;

pub struct Sheet {
    pub path: PathBuf,
    text: String,
    pub header: Row,
    /// The non-empty rows below the header, padded to the header's width.
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    /// Unmodified, so that a template can be written back.
    pub cells: Vec<String>,
    /// Where the row starts in the text.
    start: usize,
}

impl Row {
    /// A cell, trimmed; empty if there is no such column.
    pub fn cell(&self, column: Option<usize>) -> &str {
        let blank = |c: char| c.is_whitespace() || c.is_control() || c == '\u{200b}';
        column.and_then(|column| self.cells.get(column)).map_or("", |cell| cell.trim_matches(blank))
    }
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Self> {
        let error = |text: &str, help: &str| Diagnostic::new(text, help).in_file(path.display());
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Diagnostic::unreadable(path, cause))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(error("this table is larger than 32 MiB", "remove unneeded columns"));
        }
        if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            let message = "this is an .xls workbook, or one with a password";
            return Err(error(message, "save the sheet as .xlsx with no password, or as CSV"));
        }
        let texts = match bytes.starts_with(b"PK\x03\x04") {
            true => workbook::sheets(&bytes).map_err(|cause| {
                let cause = one_line(cause.to_string());
                let message = format!("can't be read as an .xlsx workbook: {cause}");
                error(&message, "save the sheet as CSV")
            })?,
            false => vec![encoding::guess(&bytes).into_owned()],
        };
        let mut tables = texts.iter().filter_map(|text| Self::parse(path, text).transpose());
        let Some(first) = tables.next() else {
            let help = format!(
                "pass the LMS's gradebook download, or a table with an `id` column; for a Moodle \
                 worksheet, {LANGUAGE_HELP}"
            );
            return Err(error("no column of student ids was found", &help));
        };
        if tables.next().is_some() {
            let message = "this workbook is ambiguous: more than one sheet has student ids";
            return Err(error(message, "hide the other sheets, or save the right one as CSV"));
        }
        first
    }

    /// `None` if the text has no column of ids.
    fn parse(path: &Path, text: &str) -> Result<Option<Self>> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let parses = [b'\t', b';', b','].into_iter().filter_map(|separator| {
            let (text, open_quote) = trim_before_quotes(&text, separator.into());
            let top = rows(&text, separator).take(MAX_TITLE_ROWS).enumerate();
            let scores = top.map(|(index, row)| (known_headings(&row), std::cmp::Reverse(index)));
            let (score, index) = scores.max().filter(|(score, _)| *score > 0)?;
            Some((score, index.0, separator, text, open_quote))
        });
        let best = parses.max_by_key(|parse| parse.0);
        let Some((_, index, separator, text, open_quote)) = best else { return Ok(None) };
        if let Some(at) = open_quote {
            let error =
                Diagnostic::new("this quotation mark is never closed", "close or remove it");
            return Err(error.at(path.display(), &text, at..at + 1));
        }
        let mut below = rows(&text, separator).skip(index).collect::<Vec<_>>().into_iter();
        let header = below.next().expect("the header was found among these rows");
        let mut sheet = Self { path: path.to_owned(), text, header, rows: Vec::new() };
        for row in below {
            sheet.push(row)?;
        }
        Ok(Some(sheet))
    }

    fn push(&mut self, mut row: Row) -> Result<()> {
        let width = self.header.cells.len();
        let last = (0..row.cells.len()).rfind(|&index| !row.cell(Some(index)).is_empty());
        let Some(last) = last else { return Ok(()) };
        if last >= width {
            let help = "put quotation marks around a value that contains the separator";
            let message = "this row has more cells than the header";
            return Err(self.error(&row, Some(last), message, help));
        }
        if !row.cell(Some(0)).starts_with("```") {
            row.cells.resize(width, String::new());
            self.rows.push(row);
        }
        Ok(())
    }

    /// Every column of a kind, from left to right.
    pub fn columns(&self, kind: Column) -> impl Iterator<Item = usize> {
        self.headings().filter(move |(_, it)| Column::of(it) == Some(kind)).map(|(at, _)| at)
    }

    pub fn first(&self, kind: Column) -> Option<usize> {
        self.columns(kind).next()
    }

    /// The first column with this heading, ignoring letter case, spaces and punctuation.
    pub fn find(&self, heading: &str) -> Option<usize> {
        let heading = words(heading).concat();
        self.header.cells.iter().position(|cell| words(cell).concat() == heading)
    }

    pub fn headings(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.header.cells.len()).map(|column| (column, self.heading(column)))
    }

    pub fn heading(&self, column: usize) -> &str {
        self.header.cell(Some(column))
    }

    /// The system that exported the table, where that changes what its ids and names mean.
    /// Moodle's ids are participant numbers, which mean nothing outside the assignment.
    pub fn origin(&self) -> Option<Lms> {
        let has = |kind| self.first(kind).is_some();
        let has_heading = |heading| self.find(heading).is_some();
        if has(Column::GradeModified) {
            Some(Lms::Moodle)
        } else if has(Column::EndOfLine) || has_heading("orgdefinedid") {
            Some(Lms::Brightspace)
        } else {
            let is_gradebook =
                has(Column::Section) && (has_heading("student") || has_heading("sisloginid"));
            (is_gradebook || has_heading("canvasuserid")).then_some(Lms::Canvas)
        }
    }

    /// The column of a kind, if there is one. More than one is an error.
    pub fn column(&self, kind: Column) -> Result<Option<usize>> {
        let mut columns = self.columns(kind);
        match (columns.next(), columns.next()) {
            (Some(first), Some(second)) => {
                let [a, b] = [first, second].map(|column| self.heading(column));
                let message = format!("the columns `{a}` and `{b}` have the same meaning");
                let help = "remove or rename one of them";
                Err(self.error(&self.header, Some(second), &message, help))
            }
            (first, _) => Ok(first),
        }
    }

    pub fn header_error(&self, message: &str, help: &str) -> Diagnostic {
        self.error(&self.header, None, message, help)
    }

    /// An error that points at a cell, or else at its row.
    pub fn error(&self, row: &Row, column: Option<usize>, message: &str, help: &str) -> Diagnostic {
        let line = self.text[row.start..].trim_start_matches('\n');
        let start = self.text.len() - line.len();
        let (line, cell) = (line.lines().next().unwrap_or_default(), row.cell(column));
        let span = match line.find(cell).filter(|_| !cell.is_empty()) {
            Some(at) => start + at..start + at + cell.len(),
            None => start..start + line.len(),
        };
        Diagnostic::new(message, help).at(self.path.display(), &self.text, span)
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    // Reading from memory in flexible mode can't fail.
    reader.into_records().flatten().map(|record| Row {
        start: record.position().map_or(0, |position| position.byte() as usize),
        cells: record.iter().map(String::from).collect(),
    })
}

/// How many headings of the row are known; 0 unless one of them identifies students.
fn known_headings(row: &Row) -> usize {
    let known: Vec<Column> = row.cells.iter().filter_map(|cell| Column::of(cell)).collect();
    if known.iter().any(|column| Column::KEYS.contains(column)) { known.len() } else { 0 }
}

/// Removes spaces before an opening quotation mark, which would make the CSV reader treat it as
/// text. Also returns the position of a quotation mark that is never closed.
fn trim_before_quotes(text: &str, separator: char) -> (String, Option<usize>) {
    let mut out = String::with_capacity(text.len());
    let (mut open, mut chars) = (None, text.chars().peekable());
    while let Some(c) = chars.next() {
        if c == '"' && open.is_none() {
            let before = out.trim_end_matches(' ');
            if before.is_empty() || before.ends_with([separator, '\n']) {
                open = Some(before.len());
                out.truncate(before.len());
            }
        } else if c == '"' {
            match chars.next_if_eq(&'"') {
                Some(doubled) => out.push(doubled),
                None => open = None,
            }
        }
        out.push(c);
    }
    (out, open)
}

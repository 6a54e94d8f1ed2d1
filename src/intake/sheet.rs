//! Reads a table as spreadsheets save it: a workbook, or text with any separator or encoding.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::column::Column;
use super::{workbook, worksheet};
use crate::diag::Diagnostic;
use crate::encoding;
use crate::model::text::one_line;

const MAX_BYTES: u64 = 32 << 20;
/// How far down the header may be.
const MAX_TITLE_ROWS: usize = 50;

pub struct Sheet {
    path: PathBuf,
    text: String,
    pub header: Row,
    /// The rows below the header that hold anything, each as wide as the header.
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    /// As they are in the file, so that a template can be written back.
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
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let error = |message: &str, help| Diagnostic::new(message, help).in_file(path.display());
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| error(&format!("can't be read: {cause}"), "check the path"))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(error(
                "a table may be 32 MiB at most",
                "leave out the columns that are not needed",
            ));
        }
        if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            let message = "this is an .xls workbook, or one with a password";
            return Err(error(message, "save the sheet as .xlsx with no password, or as CSV"));
        }
        let texts = match bytes.starts_with(b"PK\x03\x04") {
            true => workbook::sheets(&bytes).map_err(|cause| {
                let message = format!("can't be read as an .xlsx workbook: {}", one_line(cause));
                error(&message, "save the sheet as CSV")
            })?,
            false => vec![encoding::guess(&bytes).into_owned()],
        };
        let mut tables = texts.iter().filter_map(|text| Self::parse(path, text).transpose());
        let Some(first) = tables.next() else {
            let help = format!(
                "give the LMS's own gradebook download, or a table with a column headed `id`; \
                 for a Moodle worksheet, {}",
                worksheet::LANGUAGE_HELP
            );
            let error = Diagnostic::new("no column of student ids was found", help);
            return Err(error.in_file(path.display()));
        };
        if tables.next().is_some() {
            let message = "this workbook is ambiguous: more than one sheet has student ids";
            return Err(error(message, "hide the other sheets, or save the right one as CSV"));
        }
        first
    }

    /// `None` if the text has no column of ids.
    fn parse(path: &Path, text: &str) -> Result<Option<Self>, Diagnostic> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let readings = [b'\t', b';', b','].into_iter().filter_map(|separator| {
            let (text, open_quote) = tighten(&text, separator.into());
            let top = rows(&text, separator).take(MAX_TITLE_ROWS).enumerate();
            let scores = top.map(|(index, row)| (likeness(&row), std::cmp::Reverse(index)));
            let (score, index) = scores.max().filter(|(score, _)| *score > 0)?;
            Some((score, index.0, separator, text, open_quote))
        });
        let Some((_, index, separator, text, open_quote)) =
            readings.max_by_key(|reading| reading.0)
        else {
            return Ok(None);
        };
        if let Some(at) = open_quote {
            let diagnostic =
                Diagnostic::new("this quotation mark is never closed", "close or remove it");
            return Err(diagnostic.at(path.display(), &text, at..at + 1));
        }
        let mut below = rows(&text, separator).skip(index).collect::<Vec<_>>().into_iter();
        let header = below.next().expect("the header was found among these rows");
        let mut sheet = Self { path: path.to_owned(), text, header, rows: Vec::new() };
        for row in below {
            sheet.push(row)?;
        }
        Ok(Some(sheet))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn push(&mut self, mut row: Row) -> Result<(), Diagnostic> {
        let width = self.header.cells.len();
        let Some(last) = (0..row.cells.len()).rfind(|&index| !row.cell(Some(index)).is_empty())
        else {
            return Ok(());
        };
        if last >= width {
            let help = "put a value that holds the separator in quotation marks";
            return Err(self.error(
                &row,
                Some(last),
                "this row has more cells than the header",
                help,
            ));
        }
        if !row.cell(Some(0)).starts_with("```") {
            row.cells.resize(width, String::new());
            self.rows.push(row);
        }
        Ok(())
    }

    /// Every column of a kind, from the left.
    pub fn columns(&self, kind: Column) -> impl Iterator<Item = usize> {
        let headings = self.header.cells.iter().enumerate();
        headings
            .filter(move |(_, heading)| Column::of(heading) == Some(kind))
            .map(|(index, _)| index)
    }

    /// The one column of a kind, if there is any.
    pub fn column(&self, kind: Column) -> Result<Option<usize>, Diagnostic> {
        let mut columns = self.columns(kind);
        match (columns.next(), columns.next()) {
            (Some(first), Some(second)) => {
                let [a, b] = [first, second].map(|column| self.header.cell(Some(column)));
                let message =
                    format!("the columns `{a}` and `{b}` are ambiguous: they mean the same");
                Err(self.error(&self.header, Some(second), message, "remove or rename one of them"))
            }
            (first, _) => Ok(first),
        }
    }

    /// An error that points at a cell, or else at its row.
    pub fn error(
        &self,
        row: &Row,
        column: Option<usize>,
        message: impl Into<String>,
        help: &str,
    ) -> Diagnostic {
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
    // Text in memory, read flexibly, has no way to fail.
    reader.into_records().flatten().map(|record| Row {
        start: record.position().map_or(0, |position| position.byte() as usize),
        cells: record.iter().map(String::from).collect(),
    })
}

/// How many headings of the row are known; 0 unless one of them identifies students.
fn likeness(row: &Row) -> usize {
    let known: Vec<Column> = row.cells.iter().filter_map(|cell| Column::of(cell)).collect();
    if known.iter().any(|column| Column::KEYS.contains(column)) { known.len() } else { 0 }
}

/// Removes the spaces between a separator and an opening quotation mark, which would make
/// the mark plain text. Also gives the place of a mark that is never closed.
fn tighten(text: &str, separator: char) -> (String, Option<usize>) {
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

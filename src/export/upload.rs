//! A table of grades for an LMS to import, with a summary of what it changes there.

use std::io;

use super::feedback::Page;
use crate::diag::Result;
use crate::intake::{Column, Sheet, is_number};
use crate::model::{Points, Results};
use crate::report::gradebook::escape_formula;

pub type MakeUpload = fn(Request) -> Result<Upload>;

/// What the instructor asked for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The whole class, even when exporting one student, because rows and groups are matched
    /// against everyone.
    pub results: &'a Results,
    /// The instructor's own download of the gradebook.
    pub template: Option<&'a Sheet>,
    /// The title or the id of the assignment's column.
    pub column: Option<&'a str>,
    pub may_scale: bool,
    /// The id of the only student whose grade may change.
    pub student: Option<&'a str>,
}

impl Request<'_> {
    pub fn max(&self) -> Points {
        self.results.rubric.max.round(self.results.rubric.decimals)
    }

    /// The column's heading when there is no template. `with_id` joins a title and a column's id.
    pub fn heading(&self, with_id: fn(&str, &str) -> String) -> String {
        let title = &self.results.rubric.title;
        match self.column {
            Some(id) if is_number(id) => escape_formula(&with_id(title, id)),
            requested => escape_formula(requested.unwrap_or(title)),
        }
    }
}

pub struct Upload<'a> {
    /// The header, then a row for each student whose grade is to be set.
    pub rows: Vec<Vec<String>>,
    pub quote_all: bool,
    /// A sentence that says how many cells the upload changes.
    pub summary: String,
    pub warnings: Vec<String>,
    /// The feedback pages that go with the table, if the LMS accepts any.
    pub pages: Option<Vec<Page<'a>>>,
}

impl Upload<'_> {
    /// UTF-8 with commas, which every system takes by default.
    pub fn to_csv(&self) -> io::Result<Vec<u8>> {
        let style =
            if self.quote_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut table = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
        self.rows.iter().try_for_each(|row| table.write_record(row))?;
        table.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// Copies a template's cell into the upload. Text that a student controls is escaped, so that it
/// can't become a formula.
pub fn copy_cell(sheet: &Sheet, column: usize, cell: &str) -> String {
    use Column::{Email, FirstName, Group, LastName, Name, OnlineText};
    match Column::of(&sheet.header.cells[column]) {
        Some(Name | FirstName | LastName | Group | Email | OnlineText) => escape_formula(cell),
        _ => cell.to_owned(),
    }
}

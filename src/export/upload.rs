//! A table of grades for an LMS to import, with a summary of what it changes there.

use std::io;

use super::feedback::Page;
use crate::intake::{Column, Sheet};
use crate::model::text::{count, one_line};
use crate::model::{Points, Results};
use crate::report::gradebook::inert;

/// What the instructor asked for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The whole class, even for one student: rows and groups are matched against everyone.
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
}

pub struct Upload<'a> {
    /// The header, then a row for each student whose grade is to be set.
    pub rows: Vec<Vec<String>>,
    pub quote_all: bool,
    pub changes: Changes,
    pub warnings: Vec<String>,
    /// The feedback pages that go with the table, where the LMS takes any.
    pub pages: Option<Vec<Page<'a>>>,
}

/// How many cells of the assignment's column the upload affects.
#[derive(Default)]
pub struct Changes {
    pub column: String,
    pub new: usize,
    pub changed: usize,
    /// Those that are written without a template, which would say what they hold now.
    pub new_or_changed: usize,
    /// Those that are left out, or already hold the mark.
    pub left_alone: usize,
}

impl Changes {
    pub fn summary(&self) -> String {
        let written = match self.new_or_changed {
            0 => format!("{} new, {} changed", self.new, self.changed),
            cells => format!("{cells} new or changed"),
        };
        let cells = count(self.new + self.changed + self.new_or_changed + self.left_alone, "cell");
        let column = one_line(&self.column);
        format!(
            "The upload sets the column `{column}`. Of {cells}: {written}, {} left alone.",
            self.left_alone
        )
    }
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

/// A template's cell as it goes into the upload. A student's own words must not start a formula.
pub fn copy(sheet: &Sheet, column: usize, cell: &str) -> String {
    use Column::{Email, FirstName, Group, LastName, Name, OnlineText};
    match Column::of(&sheet.header.cells[column]) {
        Some(Name | FirstName | LastName | Group | Email | OnlineText) => inert(cell),
        _ => cell.to_owned(),
    }
}

pub fn is_number(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit())
}

//! Similar submissions. A pair changes no mark until a marker confirms it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CellMap, StudentId};

/// One comparison of a class, with everything needed to display it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Similarity {
    pub assignment: String,
    /// Highest score first.
    pub pairs: Vec<Pair>,
    /// Groups of submissions that are connected by flagged pairs, largest first.
    pub groups: Vec<Vec<StudentId>>,
    /// The files of each student in `pairs`.
    pub works: BTreeMap<StudentId, Work>,
    /// Files that were compared in part, or not at all.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// Always a student of this class.
    pub a: StudentId,
    pub b: StudentId,
    /// From 0 to 1.
    pub score: f64,
    pub flagged: bool,
    /// In the order of `a`'s files and lines.
    pub matches: Vec<Match>,
}

/// A section that both sides have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Match {
    pub a: Lines,
    pub b: Lines,
}

/// Lines of a file's text in [`Work`], counted from 1, with both ends included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lines {
    pub file: String,
    pub first: usize,
    pub last: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    /// From an earlier year, so not a student of these results.
    pub earlier: bool,
    /// The text that was compared, by path. Every line end is a line feed.
    pub files: BTreeMap<String, String>,
    /// For each notebook, where its cells are in that text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cells: BTreeMap<String, CellMap>,
}

impl Work {
    /// `lines` as counted in their cell, if they are in a notebook. A match never spans cells.
    pub fn in_cell<'a>(&self, lines: &'a Lines) -> Option<CellLines<'a>> {
        let cells = self.cells.get(&lines.file)?;
        let (first, last) = (cells.place(lines.first), cells.place(lines.last));
        Some(CellLines { file: &lines.file, cell: first.cell?, first: first.line, last: last.line })
    }
}

#[derive(Serialize)]
pub struct CellLines<'a> {
    pub file: &'a str,
    pub cell: usize,
    pub first: usize,
    pub last: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub student: StudentId,
    pub file: String,
    pub reason: String,
}

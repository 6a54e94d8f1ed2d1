//! Names a line of a source file, or of a cell in a notebook.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Lines and cells are counted from 1. In a notebook, each cell counts its own lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourcePlace {
    pub cell: Option<usize>,
    pub line: usize,
}

impl SourcePlace {
    /// "main.py line 2", or "hw.ipynb, cell 3, line 2".
    pub fn in_file(self, file: &str) -> String {
        format!("{file}{} {self}", if self.cell.is_some() { "," } else { "" })
    }

    /// "2", or "3.2" for line 2 of cell 3.
    pub fn id(self) -> String {
        self.cell.map_or_else(|| self.line.to_string(), |cell| format!("{cell}.{}", self.line))
    }

    pub fn from_id(id: &str) -> Option<Self> {
        let number = |text: &str| text.parse().ok().filter(|number| *number > 0);
        Some(match id.split_once('.') {
            Some((cell, line)) => Self { cell: Some(number(cell)?), line: number(line)? },
            None => Self { cell: None, line: number(id)? },
        })
    }
}

impl fmt::Display for SourcePlace {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cell.iter().try_for_each(|cell| write!(out, "cell {cell}, "))?;
        write!(out, "line {}", self.line)
    }
}

/// Where each cell is in a text that joins several, in order. It is empty for any other text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellMap(pub Vec<CellSpan>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellSpan {
    /// `None` for an instructor's cell that the student's notebook lacks.
    pub cell: Option<usize>,
    /// The lines of the joined text, counted from 1.
    pub lines: Range<usize>,
    /// Whether it holds text and not code.
    pub is_text: bool,
}

impl CellMap {
    pub fn span(&self, line: usize) -> Option<&CellSpan> {
        self.0[..self.0.partition_point(|span| span.lines.start <= line)].last()
    }

    /// The place that a line of the joined text comes from.
    pub fn place(&self, line: usize) -> SourcePlace {
        match self.span(line) {
            Some(span) => SourcePlace { cell: span.cell, line: line + 1 - span.lines.start },
            None => SourcePlace { cell: None, line },
        }
    }
}

//! A notebook's cells as one text, which is analysed like a source file.

use regex::regex;

use super::file::{Cell, CellKind, Notebook};
use super::magics::to_python;
use crate::model::{CellMap, CellSpan};

/// Some cells in order. Their lines are numbered as if they were joined.
#[derive(Clone, Default)]
pub struct Listing {
    pub cells: Vec<ListedCell>,
}

#[derive(Clone)]
pub struct ListedCell {
    pub span: CellSpan,
    pub source: String,
    pub content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Code that runs as the student wrote it.
    Code,
    /// The instructor's code, which runs in place of the student's copy.
    Provided,
    Text,
}

impl Listing {
    /// The code that runs. `provided` has the ids and the code of the instructor's cells.
    pub fn of_code(notebook: &Notebook, provided: &[(String, String)]) -> Self {
        let mut listing = Self::default();
        let copies = Vec::from_iter(notebook.copies_of(provided).into_iter().zip(provided));
        for (_, (_, code)) in copies.iter().filter(|(number, _)| number.is_none()) {
            listing.push(None, code, Content::Provided);
        }
        for cell @ Cell { number, source, .. } in &notebook.cells {
            match copies.iter().find(|(copy, _)| *copy == Some(*number)) {
                Some((_, (_, code))) => listing.push(Some(*number), code, Content::Provided),
                None if cell.is_run() => listing.push(Some(*number), source, Content::Code),
                None => {}
            }
        }
        listing
    }

    /// The code and the text of `cells`.
    pub fn of_cells<'a>(cells: impl Iterator<Item = &'a Cell>) -> Self {
        let mut listing = Self::default();
        for cell in cells {
            let content = if cell.kind == CellKind::Code { Content::Code } else { Content::Text };
            listing.push(Some(cell.number), &cell.text(), content);
        }
        listing
    }

    fn push(&mut self, cell: Option<usize>, source: &str, content: Content) {
        let start = self.cells.last().map_or(1, |last| last.span.lines.end);
        let lines = start..start + source.split('\n').count();
        let span = CellSpan { cell, lines, is_text: content == Content::Text };
        self.cells.push(ListedCell { span, source: source.to_owned(), content });
    }

    pub fn text(&self) -> String {
        self.cells.iter().flat_map(|cell| [&cell.source, "\n"]).collect()
    }

    pub fn map(&self) -> CellMap {
        CellMap(self.cells.iter().map(|cell| cell.span.clone()).collect())
    }
}

impl ListedCell {
    /// The cell's Python, line for line. Magics, shell commands and otter's checks are not the
    /// student's Python, so they call nothing here.
    pub fn python(&self) -> String {
        let otter = regex!(
            r"^(import otter|\w+ = otter\.Notebook\([^()]*\)|grader\.(check|check_all|export|to_pdf)\([^()]*\))\s*$"
        );
        let python = to_python(&self.source);
        let line = |(python, source): (&str, &str)| match python.split_once("get_ipython().") {
            Some((start, _)) if !source.trim_end().ends_with(python.trim()) => {
                format!("{start}{}", if start.trim().is_empty() { "pass" } else { "None" })
            }
            _ if otter.is_match(python) => "pass".to_owned(),
            _ => python.to_owned(),
        };
        Vec::from_iter(python.split('\n').zip(self.source.split('\n')).map(line)).join("\n")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn each_line_maps_back_to_its_cell(sources in prop::collection::vec("(a|%b|!|\n){0,6}", 0..5)) {
            let cells = sources.iter().map(|it| json!({"cell_type": "code", "source": it}));
            let file = json!({"cells": Vec::from_iter(cells)}).to_string();
            let listing = Listing::of_code(&Notebook::parse(file.as_bytes()).unwrap(), &[]);
            for (text, line) in listing.text().lines().zip(1..) {
                let place = listing.map().place(line);
                let source = &sources[place.cell.unwrap() - 1];
                prop_assert_eq!(source.split('\n').nth(place.line - 1), Some(text));
            }
            for cell in &listing.cells {
                prop_assert_eq!(cell.python().split('\n').count(), cell.span.lines.len());
            }
        }
    }
}

//! The cells that are run: the student's, with the instructor's own in their places.

use super::keys::Position;
use crate::languages::notebook::cell_label;
use crate::model::{path, text};
use crate::notebook::Notebook;

pub struct PlannedCell {
    /// Its number in the student's notebook. `None` for a provided cell that is missing there.
    pub number: Option<usize>,
    /// The id under which the suite provides it.
    id: Option<String>,
    /// Empty for a cell that is not run.
    pub source: String,
}

impl PlannedCell {
    /// As in "cell 3 failed".
    pub fn name(&self) -> String {
        match self.number {
            Some(number) => format!("cell {number}"),
            None => format!("cell {}", text::one_line(self.id.as_deref().unwrap_or_default())),
        }
    }

    /// Its name in tracebacks.
    pub fn label(&self, file: &str) -> String {
        self.number.map_or_else(
            || format!("{}, {}", path::name(file), self.name()),
            |it| cell_label(file, it),
        )
    }
}

pub struct Cells<'a> {
    notebook: &'a Notebook,
    pub all: Vec<PlannedCell>,
}

/// Where a case runs.
#[derive(Clone, Copy)]
pub struct Place {
    /// How many cells run before it.
    pub after: usize,
    /// The cell that the case names is not in the notebook.
    pub is_guess: bool,
}

impl<'a> Cells<'a> {
    /// A provided cell that is missing goes before the next provided cell.
    pub fn new(notebook: &'a Notebook, provided: &[(String, String)]) -> Self {
        let own = notebook.cells.iter().map(|cell| {
            let source = if cell.is_run() { cell.source.clone() } else { String::new() };
            PlannedCell { number: Some(cell.number), id: None, source }
        });
        let mut all = Vec::from_iter(own);
        let mut missing = Vec::new();
        for ((id, code), number) in provided.iter().zip(notebook.copies_of(provided)) {
            missing.push(PlannedCell { number, id: Some(id.clone()), source: code.clone() });
            if let Some(at) = number.and_then(|_| all.iter().position(|it| it.number == number)) {
                all.splice(at..=at, missing.drain(..));
            }
        }
        all.extend(missing);
        Self { notebook, all }
    }

    pub fn place(&self, position: &Position) -> Place {
        let (name, offset) = match position {
            Position::End => return Place { after: self.all.len(), is_guess: false },
            Position::Before(name) => (name, 0),
            Position::After(name) => (name, 1),
        };
        let provided = self.all.iter().position(|cell| cell.id.as_ref() == Some(name));
        let own = || {
            let number = self.notebook.find(name)?.number;
            self.all.iter().position(|cell| cell.number == Some(number))
        };
        match provided.or_else(own) {
            Some(at) => Place { after: at + offset, is_guess: self.all[at].number.is_none() },
            None => Place { after: self.all.len(), is_guess: true },
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn provided_cells_replace_the_copies_or_fill_the_gaps() {
        let cell = |id, source| json!({"cell_type": "code", "id": id, "source": source});
        let cells = [cell("x", "own"), cell("a", "changed"), cell("y", "own"), cell("z", "C\n")];
        let notebook = Notebook::parse(json!({"cells": cells}).to_string().as_bytes()).unwrap();
        let provided = ["a", "b", "c", "d"].map(|id| (id.to_owned(), id.to_uppercase()));
        let cells = Cells::new(&notebook, &provided);
        assert_eq!(
            Vec::from_iter(cells.all.iter().map(|it| &*it.source)),
            ["own", "A", "own", "B", "C", "D"]
        );
        let places =
            ["a", "b", "c", "y", "unknown"].map(|id| cells.place(&Position::Before(id.into())));
        let places = places.map(|place| (place.after, place.is_guess));
        assert_eq!(places, [(1, false), (3, true), (4, false), (2, false), (6, true)]);
    }
}

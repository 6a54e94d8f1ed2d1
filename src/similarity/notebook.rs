//! Reads a notebook for comparison: its code and its written answers, without the handout's cells.

use std::collections::HashSet;

use crate::model::{Blob, CellMap, Files};
use crate::notebook::{Cell, CellKind, Content, Listing, Notebook, is_notebook};
use crate::syntax::ParseError;
use crate::syntax::cells::{self, OwnCode};
use crate::syntax::tokens::{self, Passage};

/// The cells that every student was given, each without its white space.
#[derive(Default)]
pub struct Handout(HashSet<String>);

impl Handout {
    pub fn of(starters: &[Files]) -> Self {
        let files = starters.iter().flatten().filter(|(path, _)| is_notebook(path));
        let notebooks = files.filter_map(|(_, bytes)| Notebook::parse(bytes).ok());
        Self(notebooks.flat_map(|it| it.cells).map(|cell| key(&cell)).collect())
    }
}

fn key(cell: &Cell) -> String {
    cell.text().split_whitespace().collect()
}

pub struct ParsedNotebook {
    pub text: String,
    pub cells: CellMap,
    pub code: OwnCode,
    pub written: Vec<Passage>,
}

pub fn parse(bytes: &[u8], handout: &Handout) -> Result<ParsedNotebook, ParseError> {
    let notebook = Notebook::parse(bytes).map_err(ParseError::DamagedNotebook)?;
    let is_own = |cell: &&Cell| !cell.source.trim().is_empty() && !handout.0.contains(&key(cell));
    let mut listing = Listing::of_cells(notebook.cells.iter().filter(is_own));
    if notebook.other_language().is_some() {
        listing.cells.iter_mut().for_each(|cell| cell.content = Content::Text);
    }
    let text = listing.text();
    if text.len() > crate::syntax::MAX_BYTES {
        return Err(ParseError::TooLarge);
    }
    let mut written = Vec::new();
    for cell in listing.cells.iter().filter(|cell| cell.content == Content::Text) {
        let mut passages = tokens::of_text(&cell.source);
        passages.iter_mut().flatten().flatten().for_each(|it| it.line += cell.span.lines.start - 1);
        written.extend(passages);
    }
    Ok(ParsedNotebook { text, cells: listing.map(), code: cells::own_code(&listing)?, written })
}

/// What students were given, as far as the reference and the `provided` cells show it. Where the
/// reference does not mark its solution, that is only its text.
pub fn handout(reference: Option<&Blob>, provided: &[(String, String)]) -> Blob {
    let mut notebook = reference.and_then(|it| Notebook::parse(it).ok()).unwrap_or_default();
    match notebook.solution_lines() {
        None => notebook.cells.retain(|cell| cell.kind != CellKind::Code),
        Some(solution) => {
            for cell in &mut notebook.cells {
                let lines = cell.source.split('\n').zip(1..);
                let given = lines.filter(|(_, line)| !solution.contains(&(cell.number, *line)));
                cell.source = Vec::from_iter(given.map(|(text, _)| text)).join("\n");
            }
        }
    }
    let cell = |(_, code): &(_, String)| Cell { source: code.clone(), ..Cell::default() };
    notebook.cells.extend(provided.iter().map(cell));
    Blob::new(notebook.to_json())
}

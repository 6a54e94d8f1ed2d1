//! Reduces a program to the tokens that stay the same when a copy is disguised.
//!
//! Comments, layout, imports and dead code are removed, and the student's own names are anonymised.
//! Each function is a separate passage, so their order does not matter.

mod code;
mod live;
mod names;
mod text;
mod token;

pub use names::Names;
pub use text::of_text;
pub use token::{Detail, Passage, Token};

use super::Tree;

/// The passages of a program, without its dead code.
pub fn of_code(tree: &Tree, names: &Names) -> Vec<Passage> {
    live_passages(code::read(tree, names), false)
}

/// Like [`of_code`], for a notebook. Its variables are its answers, even if nothing reads them.
pub fn of_cells(tree: &Tree, names: &Names) -> Vec<Passage> {
    live_passages(code::read(tree, names), true)
}

fn live_passages(statements: Vec<code::Parsed>, keeps_globals: bool) -> Vec<Passage> {
    let live = live::mark(&statements, keeps_globals);
    let kept = statements.into_iter().zip(live).filter(|(_, live)| *live);
    passages(kept.map(|(statement, _)| statement))
}

/// Like [`of_code`], with the statements that nothing uses yet, as in starter code.
pub fn of_starter(tree: &Tree, names: &Names) -> Vec<Passage> {
    passages(code::read(tree, names).into_iter())
}

fn passages(statements: impl Iterator<Item = code::Parsed>) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    for statement in statements.filter(|statement| !statement.tokens.is_empty()) {
        passages.resize_with(passages.len().max(statement.passage + 1), Vec::new);
        passages[statement.passage].push(statement.tokens);
    }
    passages.retain(|passage| !passage.is_empty());
    passages
}

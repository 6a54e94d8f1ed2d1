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
    let statements = code::read(tree, names);
    let live = live::mark(&statements);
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

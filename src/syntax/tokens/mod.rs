//! Reduces a program to what a disguise leaves alone.
//!
//! Comments, layout, imports and dead code go. The student's own names lose their
//! spelling. Each function stands by itself, so their order does not matter.

mod code;
mod live;
mod names;
mod text;

use std::hash::{DefaultHasher, Hash, Hasher};

pub use names::Names;
pub use text::of_text;

use super::Tree;

/// A function, or the code of a file that is in none: its statements in order.
pub type Passage = Vec<Statement>;

/// A simple statement, or the heading of one that holds others.
pub type Statement = Vec<Token>;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// A hash of its text. All of the student's names have one kind, as have all strings.
    pub kind: u64,
    pub detail: Detail,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    None,
    /// Tells one of the student's names from another.
    Name(u64),
    /// Tells one string from another.
    Text(u64),
}

/// The passages of a program, without its dead code.
pub fn of_code(tree: &Tree, names: &Names) -> Vec<Passage> {
    let drafts = code::read(tree, names);
    let live = live::mark(&drafts);
    passages(drafts.into_iter().zip(live).filter(|(_, live)| *live).map(|(draft, _)| draft))
}

/// Like [`of_code`], with the statements that nothing uses yet, as in starter code.
pub fn of_skeleton(tree: &Tree, names: &Names) -> Vec<Passage> {
    passages(code::read(tree, names).into_iter())
}

fn passages(drafts: impl Iterator<Item = code::Draft>) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    for draft in drafts.filter(|draft| !draft.tokens.is_empty()) {
        passages.resize_with(passages.len().max(draft.passage + 1), Vec::new);
        passages[draft.passage].push(draft.tokens);
    }
    passages.retain(|passage| !passage.is_empty());
    passages
}

/// The same for equal values throughout one build of Markwell. It is never stored.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Token {
    fn word(text: &str, line: usize) -> Self {
        Self { kind: hash(text), detail: Detail::None, line }
    }

    fn name(text: &str, line: usize) -> Self {
        Self { kind: 1, detail: Detail::Name(hash(text)), line }
    }

    fn string(text: &str, line: usize) -> Self {
        Self { kind: 2, detail: Detail::Text(hash(text)), line }
    }
}

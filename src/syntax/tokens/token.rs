//! The tokens that programs and texts are compared by.

use std::hash::{DefaultHasher, Hash, Hasher};

/// A function, or a file's top-level code: its statements in order.
pub type Passage = Vec<Statement>;

/// A simple statement, or the heading of a compound one.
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
    /// The hash of one of the student's names.
    Name(u64),
    /// The hash of a string.
    Text(u64),
}

/// The same for equal values throughout one build of Markwell. It is never stored.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Token {
    pub(super) fn word(text: &str, line: usize) -> Self {
        Self { kind: hash(text), detail: Detail::None, line }
    }

    pub(super) fn name(text: &str, line: usize) -> Self {
        Self { kind: 1, detail: Detail::Name(hash(text)), line }
    }

    pub(super) fn string(text: &str, line: usize) -> Self {
        Self { kind: 2, detail: Detail::Text(hash(text)), line }
    }
}

//! The kinds of statement and expression that rules look for.

use schemars::JsonSchema;
use serde::Deserialize;

/// A language construct that a rule can require or forbid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Construct {
    /// A `for` statement or a comprehension.
    For,
    ForStatement,
    Comprehension,
    /// `while` or `do ... while`.
    While,
    DoWhile,
    /// Any of the above.
    Loop,
    Recursion,
    Docstring,
    /// An `if` statement or a conditional expression.
    If,
    /// `switch`, or Python's `match`.
    #[serde(alias = "match")]
    Switch,
    Break,
    Continue,
    Goto,
    Return,
    Try,
    /// `raise` or `throw`.
    #[serde(alias = "throw")]
    Raise,
    Assert,
    With,
    Yield,
    Lambda,
    /// A named function; in a function's scope, one besides itself.
    Function,
    /// A class, struct, interface or record.
    Class,
    /// A `global` statement, or in C and C++ a variable outside any function.
    Global,
    Slice,
}

impl Construct {
    /// Whether `found`, which is what an outline records, is a case of this construct.
    pub fn includes(self, found: Self) -> bool {
        match self {
            Self::For => matches!(found, Self::ForStatement | Self::Comprehension),
            Self::While => matches!(found, Self::While | Self::DoWhile),
            Self::Loop => Self::For.includes(found) || Self::While.includes(found),
            _ => self == found,
        }
    }

    /// The construct that a keyword starts, for code that has no syntax tree.
    pub(super) fn of_keyword(word: &str) -> Option<Self> {
        Some(match word {
            "for" => Self::ForStatement,
            "while" => Self::While,
            "if" => Self::If,
            "break" => Self::Break,
            "continue" => Self::Continue,
            "return" => Self::Return,
            "try" => Self::Try,
            _ => return None,
        })
    }
}

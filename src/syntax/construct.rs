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
    /// Whether a construct that was `found` in the source counts as this one.
    pub fn includes(self, found: Self) -> bool {
        match self {
            Self::For => matches!(found, Self::ForStatement | Self::Comprehension),
            Self::While => matches!(found, Self::While | Self::DoWhile),
            Self::Loop => Self::For.includes(found) || Self::While.includes(found),
            _ => self == found,
        }
    }

    /// The construct that a named node is, in any grammar that supports rules.
    pub(super) fn of_node(kind: &str) -> Option<Self> {
        Some(match kind {
            "for_statement" | "for_range_loop" | "enhanced_for_statement" => Self::ForStatement,
            "for_in_clause" => Self::Comprehension,
            "while_statement" => Self::While,
            "do_statement" => Self::DoWhile,
            "if_statement" | "if_clause" => Self::If,
            "conditional_expression" | "ternary_expression" => Self::If,
            "switch_statement" | "switch_expression" | "match_statement" => Self::Switch,
            "break_statement" => Self::Break,
            "continue_statement" => Self::Continue,
            "goto_statement" => Self::Goto,
            "return_statement" => Self::Return,
            "try_statement" | "try_with_resources_statement" => Self::Try,
            "raise_statement" | "throw_statement" => Self::Raise,
            "assert_statement" => Self::Assert,
            "with_statement" => Self::With,
            "yield" | "yield_statement" | "co_yield_statement" => Self::Yield,
            "lambda" | "lambda_expression" => Self::Lambda,
            "function_definition" => Self::Function,
            "method_declaration" | "constructor_declaration" => Self::Function,
            "class_definition" | "class_specifier" | "class_declaration" => Self::Class,
            "struct_specifier" | "record_declaration" => Self::Class,
            "interface_declaration" | "enum_declaration" => Self::Class,
            "global_statement" => Self::Global,
            "slice" => Self::Slice,
            _ => return None,
        })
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

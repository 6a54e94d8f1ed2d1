//! Expected text, and the ways of comparing with it.

use serde::Deserialize;

use crate::model::{Blob, Program};

/// Texts of which any one must match. There is at least one.
#[derive(Clone, Debug)]
pub struct Expect(pub Vec<Alternative>);

#[derive(Clone, Debug)]
pub struct Alternative {
    pub text: Blob,
    pub way: Way,
}

/// How two texts are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Way {
    pub compare: Compare,
    pub ignore_case: bool,
    pub tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    /// Byte for byte.
    #[default]
    Exact,
    /// Ignores white space at the end of each line and of the whole.
    IgnoreTrailingSpace,
    /// The same words, however they are spaced.
    Tokens,
    /// Like `tokens`, with numbers equal within a tolerance.
    Numbers,
    /// The whole output matches a regular expression.
    Regex,
    /// The text appears somewhere in the output.
    Contains,
}

/// A program of the instructor's that judges output.
#[derive(Clone, Debug)]
pub struct Checker {
    pub program: Program,
}

//! The submitted file that a rule is applied to.

use super::notebook::KnownCells;
use crate::model::{Files, LanguageId};

/// What a rule is applied to.
pub struct Subject<'a> {
    pub files: &'a Files,
    /// The key in `files` of the file to read.
    pub path: &'a str,
    /// `None` means the language of the file's extension.
    pub language: Option<LanguageId>,
    /// What the rule's `function_of` found.
    pub function: Option<&'a str>,
    /// Whether the real toolchain accepts the file; `None` if that cannot be tested.
    pub compiles: &'a dyn Fn() -> Option<bool>,
    pub cells: &'a KnownCells,
}

//! Judges how a program is written.

use crate::course::rule::Rule;
use crate::model::{Files, Finding, Language, Standing};

/// What a rule is applied to.
pub struct Subject<'a> {
    pub files: &'a Files,
    /// The key in `files` of the file to read.
    pub path: &'a str,
    /// `None` goes by the file's extension.
    pub language: Option<Language>,
    /// What the rule's `function_of` found.
    pub function: Option<&'a str>,
    /// Asks the real toolchain; `None` if it cannot say.
    pub compiles: &'a dyn Fn() -> Option<bool>,
}

pub fn judge(_rule: &Rule, _subject: &Subject) -> Finding {
    style(&[])
}

pub fn style(_files: &[(&str, &[u8])]) -> Finding {
    Finding { standing: Standing::Fault("source is not read yet".into()), ..Finding::default() }
}

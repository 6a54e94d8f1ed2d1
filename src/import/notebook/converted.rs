//! What the reader of a format makes of one notebook.

use super::files::Declared;
use super::part::NotebookPart;
use crate::handout::Document;

pub struct Converted {
    pub part: NotebookPart,
    /// The notebook without the tests that are no part of it.
    pub document: Document,
    pub is_solved: bool,
    pub files: Declared,
}

//! Makes mutants: copies of a source file that each have one small bug.

use std::ops::Range;
use std::sync::Arc;

use crate::course::wrong::Harmless;
use crate::languages;
use crate::model::LanguageId;
use crate::syntax::ParseError;
use crate::syntax::mutations::{Mutation, mutations};

/// One file with one mutation.
#[derive(Clone)]
pub struct Mutant {
    pub file: String,
    /// The innermost function around the mutation.
    pub function: Option<String>,
    pub original: Arc<str>,
    edit: Mutation,
}

impl Mutant {
    /// The whole file, with the mutation.
    pub fn source(&self) -> String {
        self.mutated(0..self.original.len())
    }

    /// The line on which the mutation starts, from 1.
    pub fn line(&self) -> usize {
        self.original[..self.edit.span.start].matches('\n').count() + 1
    }

    /// The lines that the mutation touches, before and after, each joined into one.
    pub fn change(&self) -> (String, String) {
        let Range { start, end } = self.edit.span;
        let start = self.original[..start].rfind('\n').map_or(0, |at| at + 1);
        let end = self.original[end..].find('\n').map_or(self.original.len(), |at| end + at);
        (one_line(&self.original[start..end]), one_line(&self.mutated(start..end)))
    }

    /// Compares text and not line numbers, so that an entry still matches after other edits.
    pub fn is(&self, entry: &Harmless) -> bool {
        entry.file == self.file
            && (entry.function.is_none() || entry.function == self.function)
            && self.change() == (one_line(&entry.line), one_line(&entry.becomes))
    }

    fn mutated(&self, within: Range<usize>) -> String {
        let Mutation { span, replacement, .. } = &self.edit;
        let (before, after) = (within.start..span.start, span.end..within.end);
        [&self.original[before], replacement, &self.original[after]].concat()
    }
}

/// Every mutant of one file, in source order.
pub fn all(file: &str, id: Option<LanguageId>, bytes: &[u8]) -> Result<Vec<Mutant>, ParseError> {
    let tree = languages::get(id).parse(bytes)?;
    let text: Arc<str> = tree.source().into();
    let mutant =
        |(edit, function)| Mutant { file: file.into(), function, original: text.clone(), edit };
    Ok(mutations(&tree).into_iter().map(mutant).collect())
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

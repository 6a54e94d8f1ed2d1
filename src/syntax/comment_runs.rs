//! Joins a long run of comment lines into one comment before parsing.
//!
//! At each comment, the Python and JavaScript grammars look ahead over all that follow it, which
//! takes quadratic time. Joining the lines changes no byte offset. It is also harmless where the
//! lines only look like comments, as inside a string.

use std::borrow::Cow;

use super::grammar::Grammar;

/// How many comments of a run are left as they are.
const SHORT_RUN: usize = 8;

/// `source` with spaces in place of what separates the comments of long runs.
pub(super) fn joined(grammar: Grammar, source: &str) -> Cow<'_, [u8]> {
    let marker = if grammar.is_python() { "#" } else { "//" };
    let mut bytes = Cow::Borrowed(source.as_bytes());
    // The length of the run, and the kind and the end of its last comment.
    let (mut run, mut was_block, mut end, mut next) = (0, false, 0, 0);
    for line in source.split_inclusive('\n') {
        let (text, start) = (line.trim_ascii(), next + line.len() - line.trim_ascii_start().len());
        next += line.len();
        let is_block = grammar == Grammar::JavaScript
            && text.strip_prefix("/*").is_some_and(|rest| {
                rest.find("*/").is_some_and(|at| at + "*/".len() == rest.len())
            });
        if is_block || text.starts_with(marker) {
            run = if is_block == was_block { run + 1 } else { 1 };
            if run > SHORT_RUN {
                let delimiter = if is_block { "*/".len() } else { 0 };
                bytes.to_mut()[end - delimiter..start + delimiter].fill(b' ');
            }
            (was_block, end) = (is_block, start + text.len());
        } else if !text.is_empty() {
            run = 0;
        }
    }
    bytes
}

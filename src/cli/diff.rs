//! Shows a change to one of the instructor's files.

use std::time::Duration;

use anstyle::Style;
use similar::TextDiff;

use crate::model::text::printable;
use crate::report::terminal::{BAD, FAINT, GOOD, paint};

/// A unified diff with `context` unchanged lines around each change.
pub fn unified(old: &str, new: &str, context: usize) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let text = diff.unified_diff().context_radius(context).to_string();
    let line = |line: &str| {
        let style = match line.chars().next() {
            Some('-') => BAD,
            Some('+') => GOOD,
            Some('@' | '\\') => FAINT,
            _ => Style::new(),
        };
        paint(style, printable(line)) + "\n"
    };
    text.split_terminator('\n').map(line).collect()
}

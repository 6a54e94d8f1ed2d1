//! Prints the findings of `verify`.

use anstream::{eprintln, print};

use crate::cli::common::Exit;
use crate::report::terminal::{BAD, GOOD, OPEN, indent, paint};

/// Prints one finding, with any details below it.
pub fn finding(passed: bool, heading: impl AsRef<str>, details: &str) -> Exit {
    let sign = if passed { paint(GOOD, "✓") } else { paint(BAD, "✗") };
    print!("  {sign} {}\n{}", heading.as_ref(), indent(details, 6));
    if passed { Exit::Done } else { Exit::Failure }
}

pub fn warn(message: &str) {
    eprintln!("  {}: {message}", paint(OPEN, "warning"));
}

//! Prints the results of `verify`.

use anstream::{eprintln, print, println};

use crate::cli::common::Exit;
use crate::report::terminal::{BAD, GOOD, OPEN, indent, paint};

pub fn pass(heading: &str) -> Exit {
    println!("  {} {heading}", paint(GOOD, "✓"));
    Exit::Done
}

pub fn fail(heading: &str, details: &str) -> Exit {
    print!("  {} {heading}\n{}", paint(BAD, "✗"), indent(details, 6));
    Exit::Failure
}

pub fn warn(message: &str) {
    eprintln!("  {}: {message}", paint(OPEN, "warning"));
}

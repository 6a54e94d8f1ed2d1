//! Turtle programs, and cases that compare their drawings.

mod authoring;
mod comparing;
mod running;

use crate::support::TestDir;

const SQUARE: &str = "for _ in range(4): fd(40); lt(90)\n";

/// A course with this suite for `draw.py`, and this reference after an import of all of `turtle`.
fn course(suite: &str, reference: &str) -> TestDir {
    let dir = TestDir::with_suite(&format!("program = \"draw.py\"\n{suite}"));
    dir.write("reference/a/draw.py", program(reference));
    dir
}

fn program(body: &str) -> String {
    format!("from turtle import *\n{body}")
}

//! Course files, comparison, scoring, `check`, `grade` and their reports.

mod artifacts;
mod cache;
mod cases;
mod control;
mod course_files;
mod credit;
mod failures;
mod hidden;
mod needs;
mod overwriting;
mod regrading;
mod reports;
mod rubrics;
mod stored;

use crate::support::{CommandOutput, TestDir};

/// Checks `source`, as `main.py`, on `cases`.
fn check(cases: &str, source: impl AsRef<[u8]>, flags: &[&str]) -> CommandOutput {
    let dir = TestDir::with_suite(&format!("program = \"main.py\"\n{cases}"));
    dir.write("work/main.py", source).run(&[&["check", "a", "work"], flags].concat())
}

/// A suite of one case that expects `stdout`, with further `keys`.
fn expecting(stdout: &str, keys: &str) -> String {
    format!("[[case]]\nname = \"one\"\nstdout = {stdout:?}\n{keys}\n")
}

/// A program that writes just `text`.
fn printing(text: &str) -> String {
    format!("print({text:?}, end='')\n")
}

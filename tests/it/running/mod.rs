//! Tests of running programs: languages, limits, the sandbox and warm Python.

#[cfg(target_os = "linux")]
mod fallback;
mod languages;
mod limits;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod warm;

use serde_json::Value;

use crate::support::{Desk, student, verdicts};

/// A class of one, `s`, who handed in `program`. `cases` follows the suite's `program` key.
fn desk_with(program: &str, source: &str, cases: &str) -> Desk {
    let desk = Desk::with_suite(&format!("program = {program:?}\n{cases}"));
    desk.write(&format!("class/s/{program}"), source);
    desk
}

fn verdicts_of_one(results: &Value) -> Vec<&str> {
    verdicts(student(results, "s"))
}

/// The verdict on a Python program, for one case that expects `ok`.
fn verdict(keys: &str, source: &str) -> String {
    let desk = desk_with("main.py", source, &format!("[[case]]\nstdout = \"ok\\n\"\n{keys}"));
    verdicts_of_one(&desk.grade())[0].to_owned()
}

const GRADE: [&str; 6] = ["grade", "a", "class", "--out", "out", "--no-cache"];

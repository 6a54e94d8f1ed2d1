//! Notebooks as programs.

mod failures;
mod packages;
mod provided;
mod running;
mod state;

use serde_json::Value;

use crate::support::{TestDir, notebook, student, verdicts};

/// A course whose suite has these keys and cases for `hw.ipynb`, and a class of these notebooks.
fn course(suite: &str, class: &[(&str, &[&str])]) -> TestDir {
    let dir = TestDir::with_suite(&format!("program = \"hw.ipynb\"\n{suite}"));
    for (id, cells) in class {
        dir.write(&format!("class/{id}/hw.ipynb"), notebook(cells));
    }
    dir
}

/// A case for each call and its value.
fn cases(calls: &[(&str, &str)]) -> String {
    let case =
        |(call, value): &(&str, &str)| format!("[[case]]\ncall = {call:?}\nreturns = {value:?}\n");
    calls.iter().map(case).collect()
}

/// The verdicts of a student who needs no manual review.
#[track_caller]
fn final_verdicts<'a>(results: &'a Value, id: &str) -> Vec<&'a str> {
    let student = student(results, id);
    assert_eq!(student["status"], "graded", "{student:#}");
    verdicts(student)
}

#[track_caller]
fn assert_review(results: &Value, id: &str, reason: &str) {
    let student = student(results, id);
    assert_eq!(student["status"], "needs-review", "{student:#}");
    assert!(student.to_string().contains(reason), "{student:#}");
}

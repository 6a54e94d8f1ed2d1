//! From a download to an upload: LMS names, archives, rosters and exports.

mod archives;
mod downloads;
mod exports;
mod rosters;

use serde_json::Value;

use crate::support::{Desk, Ran};

const RIGHT: &str = "print('ok')";
const WRONG: &str = "print('no')";

/// An assignment of 10 marks for `main.py`, with these keys at the top of its rubric. It is due
/// on 31 October 2026 in New York, and each day late costs a tenth.
fn desk_with(keys: &str) -> Desk {
    let desk = Desk::with_suite("program = 'main.py'\n[[case]]\nstdout = \"ok\\n\"");
    let late = "[late]\ndue = '2026-10-31 23:59'\nper_day = 10";
    let rubric =
        format!("zone = 'America/New_York'\n{keys}\n{}{late}", desk.read("rubrics/a.toml"));
    desk.write("rubrics/a.toml", rubric);
    desk
}

fn grade(desk: &Desk, more: &[&str]) -> Ran {
    desk.run(&[&["grade", "a", "--out", "out"], more].concat())
}

/// Each student as `ID=SCORE`, with `?` for the score of one who waits for a person.
fn marks(desk: &Desk) -> String {
    let results = desk.json("out/results.json");
    let mark = |student: &Value| match student["status"].as_str().unwrap() {
        "graded" => format!("{}={}", student["id"].as_str().unwrap(), student["score"]),
        "needs-review" => format!("{}=?", student["id"].as_str().unwrap()),
        other => panic!("{other}: {student}"),
    };
    results["students"].as_array().unwrap().iter().map(mark).collect::<Vec<_>>().join(" ")
}

fn notes(desk: &Desk, id: &str) -> String {
    crate::support::student(&desk.json("out/results.json"), id)["notes"].to_string()
}

//! From a download to an upload: LMS names, archives, rosters and exports.

mod archives;
mod classroom;
mod downloads;
mod exports;
mod groups;
mod large;
mod notebooks;
mod rosters;
mod round_trip;
mod uploads;
mod worksheets;

use serde_json::Value;

use crate::support::{CommandOutput, TestDir};

const RIGHT: &str = "print('ok')";
const WRONG: &str = "print('no')";

/// An assignment of 10 marks for `main.py`, with these keys at the top of its rubric. It is due
/// on 31 October 2026 in New York, and each day late costs a tenth.
fn dir_with(keys: &str) -> TestDir {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = \"ok\\n\"");
    let late = "[late]\ndue = '2026-10-31 23:59'\nper_day = 10";
    let rubric = format!("zone = 'America/New_York'\n{keys}\n{}{late}", dir.read("rubrics/a.toml"));
    dir.write("rubrics/a.toml", rubric);
    dir
}

fn grade(dir: &TestDir, more: &[&str]) -> CommandOutput {
    dir.run(&[&["grade", "a", "--out", "out"], more].concat())
}

/// Each student as `ID=SCORE`, with `?` for the score of one who needs manual review.
fn marks(dir: &TestDir) -> String {
    let results = dir.json("out/results.json");
    let mark = |student: &Value| match student["status"].as_str().unwrap() {
        "graded" => format!("{}={}", student["id"].as_str().unwrap(), student["score"]),
        "needs-review" => format!("{}=?", student["id"].as_str().unwrap()),
        other => panic!("{other}: {student}"),
    };
    results["students"].as_array().unwrap().iter().map(mark).collect::<Vec<_>>().join(" ")
}

/// Exports the results to `up.csv`, from a `template` unless that is empty.
fn upload(dir: &TestDir, format: &str, template: &str, more: &[&str]) -> CommandOutput {
    dir.write("theirs.csv", template);
    let flags = if template.is_empty() { &[][..] } else { &["--template", "theirs.csv"] };
    dir.run(&[&["export", "out", "--format", format, "--to", "up.csv"], flags, more].concat())
}

/// The names in a zip, in order.
fn names_in(dir: &TestDir, path: &str) -> Vec<String> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(dir.path(path)).unwrap()).unwrap();
    let names = (0..zip.len()).map(|index| zip.by_index(index).unwrap().enclosed_name().unwrap());
    names.map(|name| name.to_string_lossy().replace('\\', "/")).collect()
}

fn notes(dir: &TestDir, id: &str) -> String {
    crate::support::student(&dir.json("out/results.json"), id)["notes"].to_string()
}

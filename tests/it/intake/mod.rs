//! From a download to an upload: LMS names, archives, rosters and exports.

mod archives;
mod classroom;
mod downloads;
mod exports;
mod groups;
mod rosters;
mod round_trip;
mod uploads;
mod worksheets;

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

/// Each student as `ID=SCORE`, with `?` for the score of one who needs manual review.
fn marks(desk: &Desk) -> String {
    let results = desk.json("out/results.json");
    let mark = |student: &Value| match student["status"].as_str().unwrap() {
        "graded" => format!("{}={}", student["id"].as_str().unwrap(), student["score"]),
        "needs-review" => format!("{}=?", student["id"].as_str().unwrap()),
        other => panic!("{other}: {student}"),
    };
    results["students"].as_array().unwrap().iter().map(mark).collect::<Vec<_>>().join(" ")
}

/// Exports the results to `up.csv`, from a `template` unless that is empty.
fn upload(desk: &Desk, format: &str, template: &str, more: &[&str]) -> Ran {
    desk.write("theirs.csv", template);
    let flags = if template.is_empty() { &[][..] } else { &["--template", "theirs.csv"] };
    desk.run(&[&["export", "out", "--format", format, "--to", "up.csv"], flags, more].concat())
}

/// The names in a zip, in order.
fn names_in(desk: &Desk, path: &str) -> Vec<String> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(desk.path(path)).unwrap()).unwrap();
    let names = (0..zip.len()).map(|index| zip.by_index(index).unwrap().enclosed_name().unwrap());
    names.map(|name| name.to_string_lossy().replace('\\', "/")).collect()
}

fn notes(desk: &Desk, id: &str) -> String {
    crate::support::student(&desk.json("out/results.json"), id)["notes"].to_string()
}

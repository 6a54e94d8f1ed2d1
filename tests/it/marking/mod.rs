//! Manual marking, and the pages that show the marks.

mod browser;
mod deductions;
mod durability;
mod explain;
mod http;
mod merging;
mod notebooks;
mod pages;
mod reports;
mod server;
mod shell;
mod undo;
pub mod webdriver;

use serde_json::Value;

use crate::support::{CommandOutput, TestDir, item, student};

const RUBRIC: &str = r#"
title = "Doubling"

[[item]]
id = "code"
marks = 10
suite = "double"

[[item]]
id = "essay"
marks = 5
manual = true
file = "essay.txt"
marking_points = ["Says why doubling is addition"]

[[item]]
id = "style"
marks = -2
manual = true
optional = true
"#;

const SUITE: &str = r#"
program = "double.py"

[[case]]
name = "two"
stdin = "2\n"
stdout = "4"

[[case]]
name = "large"
stdin = "31337\n"
stdout = "62674"
hidden = true
"#;

const RIGHT: &str = "print(int(input()) * 2, end='')\n";
const LINE_FEED: &str = "print(int(input()) * 2)\n";
const SQUARES: &str = "print(int(input()) ** 2, end='')\n";

/// A graded class in `out`. Ann is right, Bob and Cat add a line feed, and Dan squares.
fn graded_class() -> TestDir {
    let dir = course();
    for (id, code) in [("ann", RIGHT), ("bob", LINE_FEED), ("cat", LINE_FEED), ("dan", SQUARES)] {
        submit(&dir, id, code);
    }
    dir.grade();
    dir
}

fn course() -> TestDir {
    let dir = TestDir::new();
    dir.write("rubrics/a.toml", RUBRIC).write("testcases/a/double.toml", SUITE);
    dir.write("reference/a/double.py", RIGHT).write("reference/a/essay.txt", "A model essay.\n");
    dir
}

fn submit(dir: &TestDir, id: &str, code: &str) {
    dir.write(&format!("class/{id}/double.py"), code);
    dir.write(&format!("class/{id}/essay.txt"), format!("An essay of {} letters.\n", id.len()));
}

/// Runs `markwell mark` with these space-separated arguments.
fn mark(dir: &TestDir, args: &str) -> CommandOutput {
    dir.run(&["mark"].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
}

/// An item's score in `out/results.json`.
fn score(dir: &TestDir, id: &str, item_id: &str) -> Value {
    item(student(&dir.json("out/results.json"), id), item_id)["score"].clone()
}

/// An item's scores for Ann, Bob, Cat and Dan, once the reports have caught up with the marks.
fn scores(dir: &TestDir, item: &str) -> String {
    dir.run(&["merge-marks", "out", "out"]).exits(0);
    ["ann", "bob", "cat", "dan"].map(|id| score(dir, id, item).to_string()).join(" ")
}

/// Every mark in `out/marks`, read directly from the files.
fn stored_marks(dir: &TestDir) -> Vec<Value> {
    let Ok(entries) = std::fs::read_dir(dir.path("out/marks")) else { return Vec::new() };
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let batches = names.filter(|name| !name.starts_with('.'));
    let batches = batches.map(|name| dir.json(&format!("out/marks/{name}")));
    batches.flat_map(|batch| batch["marks"].as_array().unwrap().clone()).collect()
}

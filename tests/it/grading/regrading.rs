//! A manual mark that no longer applies after a regrade is never dropped from a final grade.

use serde_json::{Value, json};

use super::printing;
use crate::support::{TestDir, student};

/// A student who fails the only case, and was given 8 of 10 on appeal.
fn after_an_appeal() -> TestDir {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = 'x'\n");
    dir.write("class/s/main.py", printing("y")).grade();
    dir.run(&["mark", "out", "s", "main", "8", "--comment", "appeal"]).exits(0);
    dir
}

fn status_and_score(results: &Value, id: &str) -> Value {
    json!([student(results, id)["status"], student(results, id)["score"]])
}

#[test]
fn changed_work_needs_review_until_it_is_marked_again() {
    for (decision, score) in [("6", 6), ("--withdraw", 0)] {
        let dir = after_an_appeal();
        let results = dir.write("class/s/notes.txt", "new").grade();
        assert_eq!(student(&results, "s")["status"], "needs-review");
        dir.run(&["mark", "out", "s", "main", decision]).exits(0);
        assert_eq!(status_and_score(&dir.json("out/results.json"), "s"), json!(["graded", score]));
    }
}

#[test]
fn a_mark_above_the_items_new_maximum_needs_review() {
    let dir = after_an_appeal();
    let results =
        dir.write("rubrics/a.toml", dir.read("rubrics/a.toml").replace("10", "5")).grade();
    assert_eq!(student(&results, "s")["status"], "needs-review");
}

#[test]
fn a_mark_on_a_renamed_item_needs_review_and_returns_with_the_name() {
    let dir = after_an_appeal();
    let rubric = dir.read("rubrics/a.toml");
    let results = dir.write("rubrics/a.toml", rubric.replace("id = \"main", "id = \"run")).grade();
    assert_eq!(student(&results, "s")["status"], "needs-review");
    let results = dir.write("rubrics/a.toml", rubric).grade();
    assert_eq!(status_and_score(&results, "s"), json!(["graded", 8]));
}

#[test]
fn the_same_work_under_a_new_id_needs_review() {
    let dir = after_an_appeal();
    std::fs::rename(dir.path("class/s"), dir.path("class/sam")).unwrap();
    dir.write("class/other/main.py", printing("z"));
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(0).says("1 manual mark");
    let results = dir.json("out/results.json");
    assert_eq!(student(&results, "sam")["status"], "needs-review");
    assert_eq!(student(&results, "other")["status"], "graded");
}

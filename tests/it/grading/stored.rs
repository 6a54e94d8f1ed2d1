//! What a release stored opens in every later one. `tests/data/format-*` is never rewritten.

use crate::support::{TestDir, repository, student};

fn stored(format: u32) -> TestDir {
    let dir = TestDir::new();
    dir.copy(repository(&format!("tests/data/format-{format}")), ".");
    dir
}

#[test]
fn results_of_format_1_open_with_their_marks_and_evidence() {
    let dir = stored(1);
    dir.run(&["export", "results", "--format", "csv", "--to", "now.csv"]).exits(0);
    assert_eq!(dir.read("now.csv"), dir.read("gradebook.csv"));
    dir.run(&["explain", "results", "bo"]).exits(0).says("Clear enough.").says("extra line feed");
    dir.run(&["mark", "results", "cy", "prose", "1"]).exits(0);
    assert!(dir.read("results/feedback/bo.html").contains("Guess?"));
}

#[test]
fn results_of_format_2_open_with_their_bonus_cutoff_and_counterexample() {
    let dir = stored(2);
    dir.run(&["export", "results", "--format", "csv", "--to", "now.csv"]).exits(0);
    assert_eq!(dir.read("now.csv"), dir.read("gradebook.csv"));
    dir.run(&["mark", "results", "di", "prose", "1"]).exits(0);
    let results = dir.json("results/results.json");
    assert_eq!(student(&results, "bo")["counterexamples"][0]["stdin"], "-1\n");
    assert_eq!(student(&results, "ann")["score"], 11);
    assert_eq!(student(&results, "cy")["score"], 0);
}

#[test]
fn results_of_format_3_open_with_their_pictures() {
    let dir = stored(3);
    dir.run(&["export", "results", "--format", "csv", "--to", "now.csv"]).exits(0);
    assert_eq!(dir.read("now.csv"), dir.read("gradebook.csv"));
    dir.run(&["mark", "results", "ann", "pixel", "9"]).exits(0);
    let page = dir.read("results/feedback/bo.html");
    assert!(page.contains("Wrong colour."));
    assert_eq!(page.matches("data:image/gif;base64,").count(), 2);
}

#[test]
fn results_of_format_4_open_with_their_credit_needs_and_memory_results() {
    let dir = stored(4);
    dir.run(&["export", "results", "--format", "csv", "--to", "now.csv"]).exits(0);
    assert_eq!(dir.read("now.csv"), dir.read("gradebook.csv"));
    dir.run(&["mark", "results", "cy", "works", "6"]).exits(0);
    let results = dir.json("results/results.json");
    assert_eq!(["ann", "bo", "cy"].map(|id| &student(&results, id)["score"]), [11, 7, 11]);
    assert_eq!(student(&results, "cy")["cases"][0]["credit"], 0.5);
    assert!(dir.read("results/feedback/bo.html").contains("8 bytes leaked, allocated at list.c:8"));
}

#[test]
fn a_course_of_each_format_gives_the_same_marks_as_before() {
    for dir in [1, 2, 3, 4].map(stored) {
        dir.run(&["grade", "a", "class", "--roster", "roster.csv", "--out", "results"]).exits(0);
        assert_eq!(dir.read("results/gradebook.csv"), dir.read("gradebook.csv"));
    }
}

#[test]
fn a_newer_format_is_refused_and_not_changed() {
    let dir = stored(1);
    let newer = dir.read("results/.markwell/run.json").replacen("\"format\":1", "\"format\":99", 1);
    dir.write("results/.markwell/run.json", &newer);
    dir.run(&["grade", "a", "class", "--out", "results"]).exits(2).says("a newer Markwell");
    assert_eq!(dir.read("results/.markwell/run.json"), newer);
}

//! What a release stored opens in every later one. `tests/data/format-*` is never rewritten.

use crate::support::{Desk, repository, student};

fn stored(format: u32) -> Desk {
    let desk = Desk::new();
    desk.copy(repository(&format!("tests/data/format-{format}")), ".");
    desk
}

#[test]
fn results_of_format_1_open_with_their_marks_and_evidence() {
    let desk = stored(1);
    desk.run(&["export", "results", "--format", "csv", "--to", "now.csv"]).exits(0);
    assert_eq!(desk.read("now.csv"), desk.read("gradebook.csv"));
    desk.run(&["explain", "results", "bo"]).exits(0).says("Clear enough.").says("extra line feed");
    desk.run(&["mark", "results", "cy", "prose", "1"]).exits(0);
    assert!(desk.read("results/feedback/bo.html").contains("Guess?"));
}

#[test]
fn results_of_format_2_open_with_their_bonus_cutoff_and_counterexample() {
    let desk = stored(2);
    desk.run(&["export", "results", "--format", "csv", "--to", "now.csv"]).exits(0);
    assert_eq!(desk.read("now.csv"), desk.read("gradebook.csv"));
    desk.run(&["mark", "results", "di", "prose", "1"]).exits(0);
    let results = desk.json("results/results.json");
    assert_eq!(student(&results, "bo")["counterexamples"][0]["stdin"], "-1\n");
    assert_eq!(student(&results, "ann")["score"], 11);
    assert_eq!(student(&results, "cy")["score"], 0);
}

#[test]
fn results_of_format_3_open_with_their_pictures() {
    let desk = stored(3);
    desk.run(&["export", "results", "--format", "csv", "--to", "now.csv"]).exits(0);
    assert_eq!(desk.read("now.csv"), desk.read("gradebook.csv"));
    desk.run(&["mark", "results", "ann", "pixel", "9"]).exits(0);
    let page = desk.read("results/feedback/bo.html");
    assert!(page.contains("Wrong colour."));
    assert_eq!(page.matches("data:image/gif;base64,").count(), 2);
}

#[test]
fn a_course_of_each_format_gives_the_same_marks_as_before() {
    for desk in [1, 2, 3].map(stored) {
        desk.run(&["grade", "a", "class", "--roster", "roster.csv", "--out", "results"]).exits(0);
        assert_eq!(desk.read("results/gradebook.csv"), desk.read("gradebook.csv"));
    }
}

#[test]
fn a_newer_format_is_refused_and_not_changed() {
    let desk = stored(1);
    let newer =
        desk.read("results/.markwell/run.json").replacen("\"format\":1", "\"format\":99", 1);
    desk.write("results/.markwell/run.json", &newer);
    desk.run(&["grade", "a", "class", "--out", "results"]).exits(2).says("a newer Markwell");
    assert_eq!(desk.read("results/.markwell/run.json"), newer);
}

//! What a release stored opens in every later one. `tests/data/format-1` is never rewritten.

use crate::support::{Desk, repository};

fn stored() -> Desk {
    let desk = Desk::new();
    desk.copy(repository("tests/data/format-1"), ".");
    desk
}

#[test]
fn results_of_format_1_open_with_their_marks_and_evidence() {
    let desk = stored();
    desk.run(&["export", "results", "--format", "csv", "--to", "now.csv"]).exits(0);
    assert_eq!(desk.read("now.csv"), desk.read("gradebook.csv"));
    desk.run(&["explain", "results", "bo"]).exits(0).says("Clear enough.").says("extra line feed");
    desk.run(&["mark", "results", "cy", "prose", "1"]).exits(0);
    assert!(desk.read("results/feedback/bo.html").contains("Guess?"));
}

#[test]
fn a_course_of_format_1_gives_the_marks_that_it_gave() {
    let desk = stored();
    desk.run(&["grade", "a", "class", "--roster", "roster.csv", "--out", "results"]).exits(0);
    assert_eq!(desk.read("results/gradebook.csv"), desk.read("gradebook.csv"));
}

#[test]
fn a_newer_format_is_refused_and_left_as_it_is() {
    let desk = stored();
    let newer =
        desk.read("results/.markwell/run.json").replacen("\"format\":1", "\"format\":99", 1);
    desk.write("results/.markwell/run.json", &newer);
    desk.run(&["grade", "a", "class", "--out", "results"]).exits(2).says("a newer Markwell");
    assert_eq!(desk.read("results/.markwell/run.json"), newer);
}

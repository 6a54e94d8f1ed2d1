//! `markwell mark`.

use serde_json::{Value, json};

use super::{RIGHT, RUBRIC, course, graded_class, mark, score, stored_marks, submit};
use crate::support::{TestDir, item, student};

fn total(dir: &TestDir, id: &str) -> Value {
    student(&dir.json("out/results.json"), id)["score"].clone()
}

#[test]
fn a_mark_reaches_every_report_and_is_stored_with_who_when_and_why() {
    let dir = graded_class();
    assert_eq!(student(&dir.json("out/results.json"), "ann")["status"], "needs-review");
    let start = jiff::Timestamp::now();
    mark(&dir, "out ann essay 3.5 --comment Thin. --by Zoë").exits(0).says("total 13.5 / 15");

    assert_eq!(student(&dir.json("out/results.json"), "ann")["status"], "graded");
    assert_eq!(total(&dir, "ann"), 13.5);
    assert!(dir.read("out/gradebook.csv").contains("13.5"));
    assert!(dir.read("out/index.html").contains("Thin."));
    assert!(dir.read("out/feedback/ann.html").contains("Thin."));
    let stored = &stored_marks(&dir)[0];
    assert_eq!((&stored["by"], &stored["comment"]), (&json!("Zoë"), &json!("Thin.")));
    assert!(stored["at"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap() >= start);
}

#[test]
fn a_usage_error_gives_help_and_stores_nothing() {
    let dir = graded_class();
    for (args, help) in [
        ("out ann essay 5.01", "`essay` takes 0 to 5"),
        ("out ann essay -1", "`essay` takes 0 to 5"),
        ("out ann style 1", "-2 to 0, as it is a deduction"),
        ("out ann essay 2,5", "such as 7, 2.5 or 10/3"),
        ("out ann essay NaN", "is not a number"),
        ("out ann esay 3", "did you mean `essay`?"),
        ("out anne essay 3", "did you mean `ann`?"),
        ("out ann late-days 1", "sets no penalty for lateness"),
        ("out ann copied:ann 1", "a pair needs two students"),
        ("out ann copied:zed 1", "there is no student `zed`"),
        ("out ann essay", "<MARKS>"),
        ("out ann code 5 --same-cause", "found no failure"),
        ("class ann essay 3", "there are no results here"),
    ] {
        mark(&dir, args).exits(2).says(help);
    }
    let essay = "x".repeat(10_001);
    mark(&dir, &format!("out ann essay 3 --comment {essay}")).exits(2).says("10000 characters");
    assert!(stored_marks(&dir).is_empty());
}

#[test]
fn a_slash_before_the_full_marks_means_out_of() {
    let dir = graded_class();
    mark(&dir, "out ann essay 4/5").exits(0).says("ann essay: 4;");
    mark(&dir, "out bob essay 10/3").exits(0).says("bob essay: 3.333333;");
}

#[test]
fn a_mark_that_is_set_aside_is_listed_and_can_be_confirmed_or_withdrawn() {
    let dir = graded_class();
    for args in ["out ann essay 4 --comment Clear", "out bob essay 3", "out cat style -1"] {
        mark(&dir, args).exits(0);
    }
    dir.write("class/ann/essay.txt", "Rewritten.");
    dir.write("rubrics/a.toml", RUBRIC.replace("\"style\"", "\"layout\""));
    std::fs::remove_dir_all(dir.path("class/bob")).unwrap();
    dir.grade();
    mark(&dir, "out --list")
        .says("ann essay: it was given on other work")
        .says("bob essay: these results have no such student")
        .says("cat style: the rubric has no such item");

    mark(&dir, "out ann essay --confirm").exits(0);
    assert_eq!(score(&dir, "ann", "essay"), 4);
    assert!(dir.read("out/feedback/ann.html").contains("Clear"));
    mark(&dir, "out cat style --confirm").exits(2).says("cannot be confirmed");
    mark(&dir, "out bob essay --withdraw").exits(0).says("bob essay: withdrawn");
    mark(&dir, "out cat style --withdraw").exits(0).says("cat style: withdrawn");
    mark(&dir, "out cat essay --withdraw").exits(0).says("there is no mark to withdraw");
    assert!(!mark(&dir, "out --list").stdout.contains("Set aside"));
}

#[test]
fn an_override_applies_until_it_is_withdrawn() {
    let dir = graded_class();
    mark(&dir, "out dan code 8").exits(0).says("with no reason");
    mark(&dir, "out dan style -1/2 --comment -untidy").exits(0);
    assert_eq!(total(&dir, "dan"), 7.5);
    mark(&dir, "out dan code --withdraw")
        .exits(0)
        .says("dan code: withdrawn")
        .says("replaces 8 by");
    assert_eq!(score(&dir, "dan", "code"), 5);
    assert_eq!(stored_marks(&dir).len(), 3);
}

#[test]
fn one_mark_applies_to_a_group_except_students_already_marked() {
    let dir = graded_class();
    submit(&dir, "eve", super::LINE_FEED);
    submit(&dir, "fay", "print(int(input()) ** 2)\n");
    dir.grade();
    mark(&dir, "out --list")
        .exits(0)
        .says("essay, 6 students: ann, bob")
        .says("code, 3 students: extra line feed at the end (2 of 2 cases)\n      bob, cat, eve\n");

    mark(&dir, "out eve code 1 --comment Second").exits(0);
    mark(&dir, "out bob code 9 --same-cause --comment Forgiven").exits(0);
    let scores = ["ann", "bob", "cat", "dan", "eve", "fay"].map(|id| score(&dir, id, "code"));
    assert_eq!(scores, [10, 9, 9, 5, 1, 0]);
}

#[test]
fn confirmed_copying_penalizes_both_students_until_it_is_withdrawn_for_either() {
    let dir = graded_class();
    mark(&dir, "out ann copied:dan 1").exits(0);
    assert_eq!([total(&dir, "ann"), total(&dir, "dan")], [0, 0]);
    mark(&dir, "out dan copied:ann --withdraw").exits(0);
    assert_eq!([total(&dir, "ann"), total(&dir, "dan")], [10, 5]);
}

#[test]
fn a_marker_sets_the_days_late() {
    let dir = course();
    let late = "\n[late]\ndue = \"2026-01-01T00:00Z\"\nper_day = 10\n";
    dir.write("rubrics/a.toml", format!("{RUBRIC}{late}"));
    submit(&dir, "ann", RIGHT);
    dir.grade();
    mark(&dir, "out ann late-days 1.5").exits(2).says("whole days");
    mark(&dir, "out ann late-days 2").exits(0);
    assert_eq!(total(&dir, "ann"), 8);
}

#[test]
fn a_mark_outside_a_new_range_needs_manual_review() {
    let dir = graded_class();
    mark(&dir, "out ann essay 5").exits(0);
    dir.write("rubrics/a.toml", RUBRIC.replace("marks = 5", "marks = 4"));
    assert!(item(student(&dir.grade(), "ann"), "essay")["score"].is_null());
}

#[test]
fn wrong_output_on_different_cases_is_a_different_group() {
    let dir = graded_class();
    submit(&dir, "eve", "print(int(input()) ** 3, end='')\n");
    submit(&dir, "fay", "print(4, end='')\n");
    dir.grade();
    mark(&dir, "out dan code 6 --same-cause --comment Close").exits(0);
    assert_eq!(["dan", "eve", "fay"].map(|id| score(&dir, id, "code")), [6, 0, 6]);
}

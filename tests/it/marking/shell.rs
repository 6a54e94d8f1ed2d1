//! `markwell mark`.

use serde_json::{Value, json};

use super::{RIGHT, RUBRIC, course, graded_class, mark, score, stored_marks, submit};
use crate::support::{Desk, item, student};

fn total(desk: &Desk, id: &str) -> Value {
    student(&desk.json("out/results.json"), id)["score"].clone()
}

#[test]
fn a_mark_reaches_every_report_and_is_stored_with_who_when_and_why() {
    let desk = graded_class();
    assert_eq!(student(&desk.json("out/results.json"), "ann")["status"], "needs-review");
    let start = jiff::Timestamp::now();
    mark(&desk, "out ann essay 3.5 --comment Thin. --by Zoë").exits(0).says("total 13.5 / 15");

    assert_eq!(student(&desk.json("out/results.json"), "ann")["status"], "graded");
    assert_eq!(total(&desk, "ann"), 13.5);
    assert!(desk.read("out/gradebook.csv").contains("13.5"));
    assert!(desk.read("out/index.html").contains("Thin."));
    assert!(desk.read("out/feedback/ann.html").contains("Thin."));
    let stored = &stored_marks(&desk)[0];
    assert_eq!((&stored["by"], &stored["comment"]), (&json!("Zoë"), &json!("Thin.")));
    assert!(stored["at"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap() >= start);
}

#[test]
fn a_usage_error_gives_help_and_stores_nothing() {
    let desk = graded_class();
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
        mark(&desk, args).exits(2).says(help);
    }
    let essay = "x".repeat(10_001);
    mark(&desk, &format!("out ann essay 3 --comment {essay}")).exits(2).says("10000 characters");
    assert!(stored_marks(&desk).is_empty());
}

#[test]
fn a_slash_before_the_full_marks_means_out_of() {
    let desk = graded_class();
    mark(&desk, "out ann essay 4/5").exits(0).says("ann essay: 4;");
    mark(&desk, "out bob essay 10/3").exits(0).says("bob essay: 3.333333;");
}

#[test]
fn a_mark_that_is_set_aside_is_listed_and_can_be_confirmed_or_withdrawn() {
    let desk = graded_class();
    for args in ["out ann essay 4 --comment Clear", "out bob essay 3", "out cat style -1"] {
        mark(&desk, args).exits(0);
    }
    desk.write("class/ann/essay.txt", "Rewritten.");
    desk.write("rubrics/a.toml", RUBRIC.replace("\"style\"", "\"layout\""));
    std::fs::remove_dir_all(desk.path("class/bob")).unwrap();
    desk.grade();
    mark(&desk, "out --list")
        .says("ann essay: it was given on other work")
        .says("bob essay: these results have no such student")
        .says("cat style: the rubric has no such item");

    mark(&desk, "out ann essay --confirm").exits(0);
    assert_eq!(score(&desk, "ann", "essay"), 4);
    assert!(desk.read("out/feedback/ann.html").contains("Clear"));
    mark(&desk, "out cat style --confirm").exits(2).says("cannot be confirmed");
    mark(&desk, "out bob essay --withdraw").exits(0).says("bob essay: withdrawn");
    mark(&desk, "out cat style --withdraw").exits(0).says("cat style: withdrawn");
    mark(&desk, "out cat essay --withdraw").exits(0).says("there is no mark to withdraw");
    assert!(!mark(&desk, "out --list").stdout.contains("Set aside"));
}

#[test]
fn an_override_applies_until_it_is_withdrawn() {
    let desk = graded_class();
    mark(&desk, "out dan code 8").exits(0).says("with no reason");
    mark(&desk, "out dan style -1/2 --comment -untidy").exits(0);
    assert_eq!(total(&desk, "dan"), 7.5);
    mark(&desk, "out dan code --withdraw")
        .exits(0)
        .says("dan code: withdrawn")
        .says("replaces 8 by");
    assert_eq!(score(&desk, "dan", "code"), 5);
    assert_eq!(stored_marks(&desk).len(), 3);
}

#[test]
fn one_mark_applies_to_a_group_except_students_already_marked() {
    let desk = graded_class();
    submit(&desk, "eve", super::LINE_FEED);
    submit(&desk, "fay", "print(int(input()) ** 2)\n");
    desk.grade();
    mark(&desk, "out --list")
        .exits(0)
        .says("essay, 6 students: ann, bob")
        .says("code, 3 students: extra line feed at the end (2 of 2 cases)\n      bob, cat, eve\n");

    mark(&desk, "out eve code 1 --comment Second").exits(0);
    mark(&desk, "out bob code 9 --same-cause --comment Forgiven").exits(0);
    let scores = ["ann", "bob", "cat", "dan", "eve", "fay"].map(|id| score(&desk, id, "code"));
    assert_eq!(scores, [10, 9, 9, 5, 1, 0]);
}

#[test]
fn confirmed_copying_penalizes_both_students_until_it_is_withdrawn_for_either() {
    let desk = graded_class();
    mark(&desk, "out ann copied:dan 1").exits(0);
    assert_eq!([total(&desk, "ann"), total(&desk, "dan")], [0, 0]);
    mark(&desk, "out dan copied:ann --withdraw").exits(0);
    assert_eq!([total(&desk, "ann"), total(&desk, "dan")], [10, 5]);
}

#[test]
fn a_marker_sets_the_days_late() {
    let desk = course();
    let late = "\n[late]\ndue = \"2026-01-01T00:00Z\"\nper_day = 10\n";
    desk.write("rubrics/a.toml", format!("{RUBRIC}{late}"));
    submit(&desk, "ann", RIGHT);
    desk.grade();
    mark(&desk, "out ann late-days 1.5").exits(2).says("whole days");
    mark(&desk, "out ann late-days 2").exits(0);
    assert_eq!(total(&desk, "ann"), 8);
}

#[test]
fn a_mark_outside_a_new_range_needs_manual_review() {
    let desk = graded_class();
    mark(&desk, "out ann essay 5").exits(0);
    desk.write("rubrics/a.toml", RUBRIC.replace("marks = 5", "marks = 4"));
    assert!(item(student(&desk.grade(), "ann"), "essay")["score"].is_null());
}

#[test]
fn wrong_output_on_different_cases_is_a_different_group() {
    let desk = graded_class();
    submit(&desk, "eve", "print(int(input()) ** 3, end='')\n");
    submit(&desk, "fay", "print(4, end='')\n");
    desk.grade();
    mark(&desk, "out dan code 6 --same-cause --comment Close").exits(0);
    assert_eq!(["dan", "eve", "fay"].map(|id| score(&desk, id, "code")), [6, 0, 6]);
}

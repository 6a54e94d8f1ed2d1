//! `markwell merge-marks`.

use super::{RUBRIC, SUITE, course, graded_class, mark, score, stored_marks};
use crate::support::{Desk, repository};

fn class_with_copies() -> Desk {
    let desk = graded_class();
    mark(&desk, "out dan essay 1 --by head").exits(0);
    desk.copy(desk.path("out"), "kim").copy(desk.path("out"), "lee");
    desk
}

#[test]
fn copies_merge_once_and_a_correction_is_not_a_conflict() {
    let desk = class_with_copies();
    for args in ["kim ann essay 4", "kim dan essay 2", "lee bob essay 3", "lee ann essay 4"] {
        mark(&desk, args).exits(0);
    }
    let merge = || desk.run(&["merge-marks", "out", "kim", "lee/marks"]).exits(0);
    assert_eq!(merge().stdout, "kim: 2 new marks\nlee/marks: 2 new marks\n");
    assert_eq!(["ann", "bob", "dan"].map(|id| score(&desk, id, "essay")), [4, 3, 2]);
    merge().says("kim: 0 new marks");
    assert_eq!(stored_marks(&desk).len(), 5);
}

#[test]
fn a_conflict_shows_both_marks_and_needs_manual_review_until_it_is_resolved() {
    let desk = class_with_copies();
    mark(&desk, "kim ann essay 4 --by kim --comment Clear").exits(0);
    mark(&desk, "lee ann essay 2 --by lee").exits(0);
    let merge = || desk.run(&["merge-marks", "out", "kim", "lee"]).exits(0);
    merge().says("conflict: ann essay\n  4 by kim").says(": Clear\n  2 by lee");
    assert!(score(&desk, "ann", "essay").is_null());

    mark(&desk, "out ann essay 3").exits(0);
    assert!(!merge().stdout.contains("conflict"));
    assert_eq!(score(&desk, "ann", "essay"), 3);
}

#[test]
fn a_mark_on_older_work_is_kept_with_a_warning() {
    let desk = class_with_copies();
    mark(&desk, "kim ann essay 4").exits(0);
    desk.write("class/ann/essay.txt", "Rewritten.").grade();
    desk.run(&["merge-marks", "out", "kim"]).exits(0).says("ann essay is stored but not applied");
    assert!(score(&desk, "ann", "essay").is_null());
    assert_eq!(stored_marks(&desk).len(), 2);
}

#[test]
fn one_invalid_copy_stops_the_whole_merge() {
    let desk = class_with_copies();
    mark(&desk, "kim ann essay 4").exits(0);
    desk.write("rubrics/b.toml", RUBRIC).write("testcases/b/double.toml", SUITE);
    desk.run(&["grade", "b", "class", "--out", "other"]).exits(0);
    desk.run(&["merge-marks", "out", "kim", "other"]).exits(2).says("results of `b`, not of `a`");
    desk.run(&["merge-marks", "out", "kim", "nowhere"]).exits(2).says("there are no marks here");
    assert_eq!(stored_marks(&desk).len(), 1);
}

#[test]
fn marks_of_another_assignment_are_refused_by_every_command() {
    let desk = graded_class();
    desk.write("rubrics/b.toml", RUBRIC).write("testcases/b/double.toml", SUITE);
    desk.run(&["grade", "b", "class", "--out", "other"]).exits(0);
    mark(&desk, "other ann essay 4").exits(0);
    let message = "these are marks of `b`, not of `a`";
    desk.run(&["merge-marks", "out", "other/marks"]).exits(2).says(message);
    assert!(stored_marks(&desk).is_empty());

    desk.copy(desk.path("other/marks"), "out/marks").copy(desk.path("other/marks"), "new/marks");
    for command in [
        "mark out bob essay 1",
        "review out",
        "export out --format csv --to marks.csv",
        "grade a class --out out",
        "grade a class --out new",
    ] {
        desk.run(&command.split(' ').collect::<Vec<_>>()).exits(2).says(message);
    }
    assert!(score(&desk, "ann", "essay").is_null());
}

#[test]
fn marks_that_name_no_assignment_must_be_about_this_work() {
    let desk = course();
    for id in ["ann", "bob", "cat", "dan"] {
        desk.write(&format!("class/{id}/essay.txt"), "About something else.");
    }
    desk.grade();
    let old = repository("tests/it/marking/data/marks-format-1");
    desk.copy(old, "old").run(&["merge-marks", "out", "old"]).exits(2).says("none of these marks");
    graded_class().copy(desk.path("old"), "old").run(&["merge-marks", "out", "old"]).exits(0);
}

#[test]
fn markers_who_agree_both_keep_their_comments() {
    let desk = class_with_copies();
    mark(&desk, "kim ann essay 4 --by kim --comment Clear").exits(0);
    mark(&desk, "lee ann essay 4 --by lee --comment Short").exits(0);
    desk.run(&["merge-marks", "out", "kim", "lee"]).exits(0);
    assert!(desk.read("out/feedback/ann.html").contains("Clear\nShort"));
}

//! `markwell merge-marks`.

use super::{RUBRIC, SUITE, course, graded_class, mark, score, stored_marks};
use crate::support::{TestDir, repository};

fn class_with_copies() -> TestDir {
    let dir = graded_class();
    mark(&dir, "out dan essay 1 --by head").exits(0);
    dir.copy(dir.path("out"), "kim").copy(dir.path("out"), "lee");
    dir
}

#[test]
fn copies_merge_once_and_a_correction_is_not_a_conflict() {
    let dir = class_with_copies();
    for args in ["kim ann essay 4", "kim dan essay 2", "lee bob essay 3", "lee ann essay 4"] {
        mark(&dir, args).exits(0);
    }
    let merge = || dir.run(&["merge-marks", "out", "kim", "lee/marks"]).exits(0);
    assert_eq!(merge().stdout, "kim: 2 new marks\nlee/marks: 2 new marks\n");
    assert_eq!(["ann", "bob", "dan"].map(|id| score(&dir, id, "essay")), [4, 3, 2]);
    merge().says("kim: 0 new marks");
    assert_eq!(stored_marks(&dir).len(), 5);
}

#[test]
fn a_conflict_shows_both_marks_and_needs_manual_review_until_it_is_resolved() {
    let dir = class_with_copies();
    mark(&dir, "kim ann essay 4 --by kim --comment Clear").exits(0);
    mark(&dir, "lee ann essay 2 --by lee").exits(0);
    let merge = || dir.run(&["merge-marks", "out", "kim", "lee"]).exits(0);
    merge().says("conflict: ann essay\n  4 by kim").says(": Clear\n  2 by lee");
    assert!(score(&dir, "ann", "essay").is_null());

    mark(&dir, "out ann essay 3").exits(0);
    assert!(!merge().stdout.contains("conflict"));
    assert_eq!(score(&dir, "ann", "essay"), 3);
}

#[test]
fn a_mark_on_older_work_is_kept_with_a_warning() {
    let dir = class_with_copies();
    mark(&dir, "kim ann essay 4").exits(0);
    dir.write("class/ann/essay.txt", "Rewritten.").grade();
    dir.run(&["merge-marks", "out", "kim"]).exits(0).says("ann essay is stored but not applied");
    assert!(score(&dir, "ann", "essay").is_null());
    assert_eq!(stored_marks(&dir).len(), 2);
}

#[test]
fn one_invalid_copy_stops_the_whole_merge() {
    let dir = class_with_copies();
    mark(&dir, "kim ann essay 4").exits(0);
    dir.write("rubrics/b.toml", RUBRIC).write("testcases/b/double.toml", SUITE);
    dir.run(&["grade", "b", "class", "--out", "other"]).exits(0);
    dir.run(&["merge-marks", "out", "kim", "other"]).exits(2).says("results of `b`, not of `a`");
    dir.run(&["merge-marks", "out", "kim", "nowhere"]).exits(2).says("there are no marks here");
    assert_eq!(stored_marks(&dir).len(), 1);
}

#[test]
fn marks_of_another_assignment_are_refused_by_every_command() {
    let dir = graded_class();
    dir.write("rubrics/b.toml", RUBRIC).write("testcases/b/double.toml", SUITE);
    dir.run(&["grade", "b", "class", "--out", "other"]).exits(0);
    mark(&dir, "other ann essay 4").exits(0);
    let message = "these are marks of `b`, not of `a`";
    dir.run(&["merge-marks", "out", "other/marks"]).exits(2).says(message);
    assert!(stored_marks(&dir).is_empty());

    dir.copy(dir.path("other/marks"), "out/marks").copy(dir.path("other/marks"), "new/marks");
    for command in [
        "mark out bob essay 1",
        "review out",
        "export out --format csv --to marks.csv",
        "grade a class --out out",
        "grade a class --out new",
    ] {
        dir.run(&command.split(' ').collect::<Vec<_>>()).exits(2).says(message);
    }
    assert!(score(&dir, "ann", "essay").is_null());
}

#[test]
fn marks_that_name_no_assignment_must_be_about_this_work() {
    let dir = course();
    for id in ["ann", "bob", "cat", "dan"] {
        dir.write(&format!("class/{id}/essay.txt"), "About something else.");
    }
    dir.grade();
    let old = repository("tests/it/marking/data/marks-format-1");
    dir.copy(old, "old").run(&["merge-marks", "out", "old"]).exits(2).says("none of these marks");
    graded_class().copy(dir.path("old"), "old").run(&["merge-marks", "out", "old"]).exits(0);
}

#[test]
fn markers_who_agree_both_keep_their_comments() {
    let dir = class_with_copies();
    mark(&dir, "kim ann essay 4 --by kim --comment Clear").exits(0);
    mark(&dir, "lee ann essay 4 --by lee --comment Short").exits(0);
    dir.run(&["merge-marks", "out", "kim", "lee"]).exits(0);
    assert!(dir.read("out/feedback/ann.html").contains("Clear\nShort"));
}

//! A mark rewrites only what it changes, and the reports are still those of a full rewrite.

use std::collections::BTreeMap;
use std::fs;

use super::{RIGHT, RUBRIC, graded_class, mark, score, submit};
use crate::support::TestDir;

const SUMMARY: &str = "out/.markwell/summary";

fn reports(dir: &TestDir) -> BTreeMap<String, String> {
    let pages = fs::read_dir(dir.path("out/feedback")).unwrap();
    let pages = pages.map(|it| format!("feedback/{}", it.unwrap().file_name().display()));
    let names = ["results.json", "gradebook.csv", "index.html"].map(String::from);
    let read = |name: String| (name.clone(), dir.read(&format!("out/{name}")));
    pages.chain(names).map(read).collect()
}

/// Leaves the reports as they are, with a summary.
#[track_caller]
fn assert_current(dir: &TestDir) {
    let before = reports(dir);
    fs::remove_file(dir.path(SUMMARY)).unwrap();
    dir.run(&["merge-marks", "out", "out"]).exits(0);
    assert_eq!(before, reports(dir));
}

#[test]
fn each_kind_of_mark_leaves_the_reports_of_a_full_rewrite() {
    let dir = graded_class();
    let policy = "[late]\ndue = '2026-10-31 23:59'\nper_day = 10\n[letters]\nA = 80\nF = 0\n";
    dir.write("rubrics/a.toml", format!("zone = 'UTC'\n{RUBRIC}{policy}"));
    dir.write("roster.csv", "id,name\nann,Ann <A>\nbob,\ncat,Cat\ndan,Dan\n");
    dir.run(&["grade", "a", "class", "--out", "out", "--roster", "roster.csv"]).exits(0);
    assert_current(&dir);
    for args in [
        "ann essay 10/3 --comment <!--part-->",
        "ann late-days 2",
        "dan style -2",
        "bob code 9 --same-cause",
        "bob copied:cat 1",
        "ann essay --withdraw",
    ] {
        let before = reports(&dir);
        mark(&dir, &format!("out {args}")).exits(0);
        assert_ne!(reports(&dir), before, "{args}");
        // Now the student is one of those who are not loaded.
        mark(&dir, "out dan essay 1").exits(0);
        assert_current(&dir);
    }
}

#[test]
fn a_mark_loads_the_whole_class_only_without_a_summary() {
    let dir = graded_class();
    let loads_all = || mark(&dir, "out ann essay 4 -v").exits(0).stderr.contains("whole class");
    assert!(!loads_all());
    fs::remove_file(dir.path(SUMMARY)).unwrap();
    assert!(loads_all() && !loads_all());
}

#[test]
fn a_mark_repairs_files_that_were_deleted_or_edited() {
    let dir = graded_class();
    let files = ["results.json", "index.html", "gradebook.csv", "feedback/bob.html"];
    for (number, file) in files.into_iter().chain([".markwell/summary"]).enumerate() {
        let path = dir.path(&format!("out/{file}"));
        let (mut bytes, old) = (fs::read(&path).unwrap(), fs::metadata(&path).unwrap());
        let at = bytes.windows(3).rposition(|word| word == b"bob").unwrap();
        bytes[at] = b'r';
        dir.write("edited", bytes);
        let edited = fs::File::options().write(true).open(dir.path("edited")).unwrap();
        edited.set_modified(old.modified().unwrap()).unwrap();
        fs::rename(dir.path("edited"), &path).unwrap();
        mark(&dir, &format!("out ann essay {number}")).exits(0);
        assert_current(&dir);

        fs::remove_file(&path).unwrap();
        mark(&dir, &format!("out cat essay {number}")).exits(0);
        assert_current(&dir);
    }
}

#[test]
fn a_mark_catches_up_after_a_crash_between_any_two_writes() {
    let dir = graded_class();
    let files =
        ["results.json", "gradebook.csv", "index.html", "feedback/bob.html", ".markwell/summary"];
    for written in 0..files.len() {
        let unwritten = files[written..].iter().map(|file| format!("out/{file}"));
        let old = Vec::from_iter(unwritten.map(|it| (fs::read(dir.path(&it)).unwrap(), it)));
        mark(&dir, &format!("out bob essay {written}")).exits(0);
        for (bytes, file) in old {
            dir.write(&file, bytes);
        }
        mark(&dir, "out ann essay 1").exits(0);
        assert_eq!(score(&dir, "bob", "essay"), written);
        assert_current(&dir);
    }
}

#[test]
fn marks_that_were_edited_or_removed_by_hand_count_at_the_next_mark() {
    let dir = graded_class();
    mark(&dir, "out bob essay 4").exits(0);
    let file = fs::read_dir(dir.path("out/marks")).unwrap().next().unwrap().unwrap().path();
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("\"4\"", "\"3\"")).unwrap();
    mark(&dir, "out ann essay 1").exits(0);
    assert_eq!(score(&dir, "bob", "essay"), 3);
    fs::remove_file(file).unwrap();
    mark(&dir, "out ann essay 2").exits(0);
    assert!(score(&dir, "bob", "essay").is_null());
    assert_current(&dir);
}

#[test]
fn withdrawing_the_mark_of_a_student_who_left_updates_the_others() {
    let dir = graded_class();
    mark(&dir, "out ann essay 4").exits(0);
    fs::remove_dir_all(dir.path("class/ann")).unwrap();
    submit(&dir, "eve", RIGHT);
    dir.grade();
    mark(&dir, "out bob code 1").exits(0);
    assert!(dir.read("out/results.json").contains("not in the class: ann"));
    assert_current(&dir);
    mark(&dir, "out ann essay --withdraw").exits(0);
    assert!(!dir.read("out/results.json").contains("in the class"));
    assert_current(&dir);
}

#[test]
fn marks_that_are_given_at_once_all_reach_the_reports() {
    let dir = graded_class();
    std::thread::scope(|scope| {
        for id in ["ann", "bob", "cat", "dan"] {
            let give =
                |dir, id, marks| drop(mark(dir, &format!("out {id} essay {marks}")).exits(0));
            let dir = &dir;
            scope.spawn(move || (1..=4).for_each(|marks| give(dir, id, marks)));
        }
    });
    assert_eq!(["ann", "bob", "cat", "dan"].map(|id| score(&dir, id, "essay")), [4; 4]);
    assert_current(&dir);
}

#[test]
fn a_stored_run_that_was_reformatted_can_be_marked() {
    let dir = graded_class();
    dir.write("out/.markwell/run.json", format!("{:#}", dir.json("out/.markwell/run.json")));
    mark(&dir, "out ann essay 4").exits(0);
    mark(&dir, "out bob essay 3").exits(0);
    assert_eq!([score(&dir, "ann", "essay"), score(&dir, "bob", "essay")], [4, 3]);
    assert_current(&dir);
}

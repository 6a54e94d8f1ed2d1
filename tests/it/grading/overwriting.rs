//! `grade` overwrites no input, and no file that it did not write.

use super::printing;
use crate::support::TestDir;

const GRADE: [&str; 5] = ["grade", "a", "class", "--out", "out"];

fn class() -> TestDir {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = 'x'\n");
    dir.write("class/s/main.py", printing("x"));
    dir
}

#[test]
fn a_file_that_markwell_did_not_write_is_not_overwritten() {
    for name in ["gradebook.csv", "index.html", "results.json", "feedback/s.html"] {
        let (dir, path) = (class(), format!("out/{name}"));
        dir.write(&path, "mine").run(&GRADE).exits(2).says(name).says("--out");
        assert_eq!(dir.read(&path), "mine");
        std::fs::remove_file(dir.path(&path)).unwrap();
        dir.grade();
        dir.write(&path, "mine too").run(&GRADE).exits(2);
        assert_eq!(dir.read(&path), "mine too");
    }
}

#[test]
fn an_earlier_gradebook_that_is_used_as_the_roster_is_not_overwritten() {
    let dir = class();
    dir.grade();
    let roster = dir.read("out/gradebook.csv");
    dir.write("class/s/main.py", printing("y"));
    dir.run(&[&GRADE[..], &["--roster", "./out/../out/gradebook.csv"]].concat()).exits(2);
    assert_eq!(dir.read("out/gradebook.csv"), roster);
}

#[test]
fn a_gradebook_that_was_edited_is_kept_under_another_name() {
    let dir = class();
    dir.grade();
    let edited = dir.read("out/gradebook.csv").replace("graded,10", "graded,7");
    dir.write("out/gradebook.csv", &edited).run(&GRADE).exits(0).says("gradebook-edited-1.csv");
    assert_eq!(dir.read("out/gradebook-edited-1.csv"), edited);
    dir.run(&["mark", "out", "s", "main", "3"]).exits(0);
    assert!(!dir.path("out/gradebook-edited-2.csv").exists());
}

#[test]
fn results_are_not_written_into_a_students_folder() {
    let dir = class();
    dir.run(&["grade", "a", "class", "--out", "class/s"]).exits(2).says("part of the submissions");
    assert!(!dir.path("class/s/.markwell").exists());
    for _ in 0..2 {
        dir.run(&["grade", "a", "class", "--out", "class/out"]).exits(0).says("1 student");
    }
}

#[test]
fn a_script_that_grades_into_a_new_folder_may_replace_its_earlier_export() {
    let dir = class();
    for (printed, row) in [("x", "graded,10"), ("y", "graded,0")] {
        dir.write("class/s/main.py", printing(printed)).grade();
        dir.run(&["export", "out", "--format", "csv", "--to", "marks.csv"]).exits(0);
        assert!(dir.read("marks.csv").contains(row));
        std::fs::remove_dir_all(dir.path("out")).unwrap();
    }
}

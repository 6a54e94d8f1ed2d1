//! `grade` overwrites no input, and no file that it did not write.

use super::printing;
use crate::support::Desk;

const GRADE: [&str; 5] = ["grade", "a", "class", "--out", "out"];

fn class() -> Desk {
    let desk = Desk::with_suite("program = 'main.py'\n[[case]]\nstdout = 'x'\n");
    desk.write("class/s/main.py", printing("x"));
    desk
}

#[test]
fn a_file_that_markwell_did_not_write_is_not_overwritten() {
    for name in ["gradebook.csv", "index.html", "results.json", "feedback/s.html"] {
        let (desk, path) = (class(), format!("out/{name}"));
        desk.write(&path, "mine").run(&GRADE).exits(2).says(name).says("--out");
        assert_eq!(desk.read(&path), "mine");
        std::fs::remove_file(desk.path(&path)).unwrap();
        desk.grade();
        desk.write(&path, "mine too").run(&GRADE).exits(2);
        assert_eq!(desk.read(&path), "mine too");
    }
}

#[test]
fn an_earlier_gradebook_that_is_used_as_the_roster_is_not_overwritten() {
    let desk = class();
    desk.grade();
    let roster = desk.read("out/gradebook.csv");
    desk.write("class/s/main.py", printing("y"));
    desk.run(&[&GRADE[..], &["--roster", "./out/../out/gradebook.csv"]].concat()).exits(2);
    assert_eq!(desk.read("out/gradebook.csv"), roster);
}

#[test]
fn a_gradebook_that_was_edited_is_kept_under_another_name() {
    let desk = class();
    desk.grade();
    let edited = desk.read("out/gradebook.csv").replace("graded,10", "graded,7");
    desk.write("out/gradebook.csv", &edited).run(&GRADE).exits(0).says("gradebook-edited-1.csv");
    assert_eq!(desk.read("out/gradebook-edited-1.csv"), edited);
    desk.run(&["mark", "out", "s", "main", "3"]).exits(0);
    assert!(!desk.path("out/gradebook-edited-2.csv").exists());
}

#[test]
fn results_are_not_written_into_a_students_folder() {
    let desk = class();
    desk.run(&["grade", "a", "class", "--out", "class/s"]).exits(2).says("part of the submissions");
    assert!(!desk.path("class/s/.markwell").exists());
    for _ in 0..2 {
        desk.run(&["grade", "a", "class", "--out", "class/out"]).exits(0).says("1 student");
    }
}

#[test]
fn a_script_that_grades_into_a_new_folder_may_replace_its_earlier_export() {
    let desk = class();
    for (printed, row) in [("x", "graded,10"), ("y", "graded,0")] {
        desk.write("class/s/main.py", printing(printed)).grade();
        desk.run(&["export", "out", "--format", "csv", "--to", "marks.csv"]).exits(0);
        assert!(desk.read("marks.csv").contains(row));
        std::fs::remove_dir_all(desk.path("out")).unwrap();
    }
}

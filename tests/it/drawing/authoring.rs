//! Kits, `record`, and mistakes in a course.

use super::{SQUARE, course, program};
use crate::support::as_people_save;

const CASE: &str = "[[case]]\ndrawing = 'reference'\n";

#[test]
fn a_kit_holds_only_the_visible_drawings_and_needs_no_reference() {
    let suite = format!("{CASE}stdin = '31'\n{CASE}stdin = '47'\nhidden = true");
    let dir = course(&suite, "fd(int(input()))");
    dir.run(&["pack", "a", "--out", "kit"]).exits(0);
    let stored = Vec::from_iter(dir.path("kit/testcases/a/expected").read_dir().unwrap());
    let [Ok(file)] = &stored[..] else { panic!("{stored:?}") };
    let text = std::fs::read_to_string(file.path()).unwrap();
    dir.write("right/draw.py", program("pu(); fd(int(input())); pd(); home()"));
    for saved in as_people_save(&text) {
        std::fs::write(file.path(), saved).unwrap();
        dir.run(&["check", "a", "right", "--course", "kit"]).exits(0);
    }
    dir.write("wrong/draw.py", program("fd(47)"));
    dir.run(&["check", "a", "wrong", "--course", "kit", "--pictures", "shown"]).exits(1);
    assert_eq!(dir.path("shown").read_dir().unwrap().count(), 3);
}

#[test]
fn record_updates_a_stored_drawing_and_adds_no_output() {
    let dir = course(&format!("{CASE}{CASE}drawing_file = 'square.txt'\n"), SQUARE);
    dir.write("testcases/a/square.txt", "");
    dir.run(&["record", "a", "--yes"]).exits(0);
    assert!(dir.read("testcases/a/square.txt").contains("0,0 40,0 40,40 0,40 0,0"));
    assert!(!dir.read("testcases/a/main.toml").contains("stdout"));
    dir.write("testcases/a/square.txt", "background ffffff\noval");
    dir.run(&["verify", "a"]).exits(2).says("line 2 of `square.txt`");
}

#[test]
fn a_reference_with_no_drawing_costs_no_marks() {
    for (reference, why) in [("fd(1 / 0)", "ZeroDivisionError"), ("fd(9); clear()", "nothing")] {
        let dir = course(CASE, reference);
        dir.write("ann/draw.py", program(SQUARE));
        dir.run(&["check", "a", "ann"]).exits(3).says(why);
        dir.run(&["pack", "a"]).exits(2).says(why);
    }
}

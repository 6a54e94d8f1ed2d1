//! `record`, and cases that are generated from a description of the inputs.

use super::{LARGER, desk_with};
use crate::support::{student, verdicts};

#[test]
fn record_fills_in_missing_answers_and_keeps_comments() {
    let desk = desk_with("# Above.\n[[case]]\nstdin = \"1 2\\n\" # Beside.\n\n# Below.\n");
    desk.run(&["check", "a", "reference/a"]).exits(2).says("markwell record a");
    desk.run(&["record", "a"]).exits(0);
    let wanted = "program = \"main.py\"\n# Above.\n[[case]]\nstdin = \"1 2\\n\" # Beside.\nstdout = \"2\\n\"\n\n# Below.\n";
    assert_eq!(desk.read("testcases/a/main.toml"), wanted);
}

#[test]
fn record_shows_a_change_and_overwrites_only_after_confirmation() {
    let desk = desk_with("[[case]]\nstdin = \"1 2\\n\"\nstdout = \"1\\n\"\n");
    let before = desk.read("testcases/a/main.toml");
    desk.run(&["record", "a"]).says("-stdout = \"1\\n\"").says("+stdout = \"2\\n\"").says("--yes");
    assert_eq!(desk.read("testcases/a/main.toml"), before);
    desk.run(&["record", "a", "--yes"]).exits(0);
    desk.run(&["verify", "a"]).exits(0);
}

#[test]
fn a_crash_of_the_reference_is_never_recorded() {
    let desk = desk_with("[[case]]\nstdin = \"one\\n\"\n");
    desk.run(&["record", "a"]).exits(2).says("ValueError");
    assert!(!desk.read("testcases/a/main.toml").contains("stdout"));
}

#[test]
fn generated_cases_are_answered_by_the_reference_and_are_the_same_each_time() {
    for inputs in ["stdin = \"{2 of 1..3}\\n\"", "generator = 'draw.py'"] {
        let desk = desk_with(&format!("[generate]\ncases = 9\n{inputs}"));
        desk.write(
            "testcases/a/draw.py",
            "from random import randint\nprint(randint(1, 3), randint(1, 3))",
        );
        desk.write("class/right/main.py", LARGER)
            .write("class/wrong/main.py", LARGER.replace("==", "<"));
        let results = desk.grade();
        assert_eq!(verdicts(student(&results, "right")), ["pass"; 9]);
        assert!(verdicts(student(&results, "wrong")).contains(&"wrong-output"));
        desk.run(&["grade", "a", "class", "--out", "again"]).exits(0);
        assert_eq!(desk.json("again/results.json"), results);
        std::fs::remove_dir_all(desk.path("reference")).unwrap();
        desk.run(&["grade", "a", "class", "--out", "out"]).exits(2).says("reference");
    }
}

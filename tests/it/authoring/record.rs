//! `record`, and cases that are generated from a description of the inputs.

use super::{LARGER, dir_with};
use crate::support::{student, verdicts};

#[test]
fn record_fills_in_missing_answers_and_keeps_comments() {
    let dir = dir_with("# Above.\n[[case]]\nstdin = \"1 2\\n\" # Beside.\n\n# Below.\n");
    dir.run(&["check", "a", "reference/a"]).exits(2).says("markwell record a");
    dir.run(&["record", "a"]).exits(0);
    let expected = "program = \"main.py\"\n# Above.\n[[case]]\nstdin = \"1 2\\n\" # Beside.\nstdout = \"2\\n\"\n\n# Below.\n";
    assert_eq!(dir.read("testcases/a/main.toml"), expected);
}

#[test]
fn record_shows_a_change_and_overwrites_only_after_confirmation() {
    let dir = dir_with("[[case]]\nstdin = \"1 2\\n\"\nstdout = \"1\\n\"\n");
    let before = dir.read("testcases/a/main.toml");
    dir.run(&["record", "a"]).says("-stdout = \"1\\n\"").says("+stdout = \"2\\n\"").says("--yes");
    assert_eq!(dir.read("testcases/a/main.toml"), before);
    dir.run(&["record", "a", "--yes"]).exits(0);
    dir.run(&["verify", "a"]).exits(0);
}

#[test]
fn a_crash_of_the_reference_is_never_recorded() {
    let dir = dir_with("[[case]]\nstdin = \"one\\n\"\n");
    dir.run(&["record", "a"]).exits(2).says("ValueError");
    assert!(!dir.read("testcases/a/main.toml").contains("stdout"));
}

#[test]
fn generated_cases_are_answered_by_the_reference_and_are_the_same_each_time() {
    for inputs in ["stdin = \"{2 of 1..3}\\n\"", "generator = 'draw.py'"] {
        let dir = dir_with(&format!("[generate]\ncases = 9\n{inputs}"));
        dir.write(
            "testcases/a/draw.py",
            "from random import randint\nprint(randint(1, 3), randint(1, 3))",
        );
        dir.write("class/right/main.py", LARGER)
            .write("class/wrong/main.py", LARGER.replace("==", "<"));
        let results = dir.grade();
        assert_eq!(verdicts(student(&results, "right")), ["pass"; 9]);
        assert!(verdicts(student(&results, "wrong")).contains(&"wrong-output"));
        dir.run(&["grade", "a", "class", "--out", "again"]).exits(0);
        assert_eq!(dir.json("again/results.json"), results);
        std::fs::remove_dir_all(dir.path("reference")).unwrap();
        dir.run(&["grade", "a", "class", "--out", "out"]).exits(2).says("reference");
    }
}

//! The keys of a suite of unit tests, and what happens when its tests can't be listed.

use super::Class;
use super::python::{PROGRAM, UNITTEST};
use crate::support::{as_people_save, item, student, verdicts};

const SUITE: &str = "framework = \"unittest\"\ntests = [\"test_calc.py\"]\n";
const GRADE: [&str; 5] = ["grade", "a", "class", "--out", "out"];

fn class(keys: &str) -> Class {
    let mut class = Class::new(&format!("{SUITE}{keys}"), "calc.py", PROGRAM);
    class.helper("test_calc.py", UNITTEST);
    class.faulty("wrong", "return 5", "");
    class
}

#[test]
fn later_patterns_override_earlier_ones_and_items_select_by_tag() {
    let class = class(
        "weight = 2\n[[test]]\nmatch = \"test_calc.py\"\nweight = 1\ntags = [\"all\"]\n\
         [[test]]\nmatch = \"*_2\"\nweight = 3\nhint = \"Two is even.\"\ntags = [\"even\"]\ntimeout = 9",
    );
    let even = "\n[[item]]\nid = \"even\"\nmarks = 1\nsuite = \"main\"\ntag = \"even\"\n";
    class.dir.write("rubrics/a.toml", class.dir.read("rubrics/a.toml") + even);
    let results = class.dir.grade();
    assert_eq!(
        [&student(&results, "right")["score"], &student(&results, "wrong")["score"]],
        [11, 4]
    );
    class.tells("wrong", &["Two is even."]);
    class.dir.write(
        "rubrics/a.toml",
        class.dir.read("rubrics/a.toml").replace("tag = \"even\"", "tag = \"evn\""),
    );
    class.dir.run(&GRADE).exits(2).says("has the tag `evn`").says("did you mean `even`?");
}

#[test]
fn a_wrong_key_is_an_error_with_its_fix() {
    for (keys, message) in [
        ("[[test]]\nmatch = \"Twice.test_22\"\nhidden = true", "this matches no test"),
        ("[[test]]\nmatch = \"*\"\nwieght = 2", "did you mean `weight`?"),
        ("[[test]]\nmatch = \"*\"\nweight = 0", "have no weight"),
        ("[[test]]\nmatch = \"*\"\ntimeout = -1", "out of range"),
        ("[[case]]\nstdout = \"x\"", "takes its cases from the test files"),
        ("run = \"make\"", "`run` has no effect with unittest"),
        ("setup = \"x = 1\"", "`setup` has no effect with unit tests"),
        ("hidden_tests = [\"test_mor.py\"]", "there is no file `test_mor.py`"),
    ] {
        class(keys).dir.run(&GRADE).exits(2).says(message);
    }
    let class = class("");
    for (suite, message) in [
        ("framework = \"pytests\"", "did you mean `pytest`?"),
        (
            "framework = \"junit\"\ntests = [\"test_calc.py\"]",
            "none of these files has a JUnit test",
        ),
        ("framework = \"junit-xml\"\nrun = \"make\"", "needs `run` and `report`"),
        ("tests = [\"test_calc.py\"]", "without `framework`"),
    ] {
        class.helper("main.toml", format!("program = \"calc.py\"\n{suite}"));
        class.dir.run(&GRADE).exits(2).says(message);
    }
}

#[test]
fn without_a_list_of_tests_nobody_gets_a_zero() {
    let class = class("");
    for (reference, warning) in [
        ("def twice(n): import os; os.abort()", "the test `Twice.test_1` does not finish"),
        ("import not_installed_here", "No module named 'not_installed_here'"),
    ] {
        class.dir.write("reference/a/calc.py", reference);
        class.dir.run(&GRADE).exits(3).says(warning);
        let results = class.dir.json("out/results.json");
        assert_eq!(student(&results, "wrong")["status"], "not-graded");
        assert!(item(student(&results, "wrong"), "main")["score"].is_null());
        class.dir.run(&["verify", "a"]).exits(3).says(warning);
    }
    std::fs::remove_dir_all(class.dir.path("reference")).unwrap();
    class.dir.run(&GRADE).exits(2).says("save a solution as reference/a/calc.py");
}

#[test]
fn a_framework_that_is_not_installed_leaves_the_suite_ungraded() {
    let class = class("");
    class.helper("main.toml", "program = \"calc.py\"\nframework = \"unity\"\ntests = [\"t.c\"]");
    class.helper("t.c", "void test_a(void) {}");
    class.dir.run(&GRADE).exits(3).says("name them in `support`");
}

#[test]
fn a_test_that_the_reference_skips_is_no_case() {
    let class = class("");
    class.helper(
        "test_calc.py",
        UNITTEST.replace("    def test_2", "    @unittest.skip('later')\n    def test_2"),
    );
    class.dir.run(&GRADE).exits(0).says("skipped or expected to fail").says("Twice.test_2");
    assert_eq!(student(&class.dir.json("out/results.json"), "wrong")["score"], 10);
}

#[test]
fn a_test_file_is_read_as_people_save_it() {
    let class = class("");
    for saved in as_people_save(UNITTEST).into_iter().chain([UNITTEST.replace('\n', "\r").into()]) {
        class.helper("test_calc.py", saved);
        assert_eq!(
            verdicts(student(&class.dir.grade(), "wrong")),
            ["pass", "wrong-output", "pass"]
        );
    }
}

#[test]
fn a_changed_test_is_not_answered_from_the_cache() {
    let class = class("");
    assert_eq!(verdicts(student(&class.dir.grade(), "wrong"))[1], "wrong-output");
    class.helper(
        "test_calc.py",
        UNITTEST.replace("assertEqual(twice(2), 4)", "assertTrue(twice(2))"),
    );
    assert_eq!(student(&class.dir.grade(), "wrong")["score"], 10);
}

#[test]
fn a_test_that_is_too_slow_for_the_reference_is_still_listed() {
    let class = class("");
    let slow = "import time; end = time.process_time() + 0.7; any(time.process_time() > end for _ in range(10**8))";
    class.dir.write("reference/a/calc.py", class.source(slow, "2 * n"));
    class.dir.run(&GRADE).exits(3).says("failures of the case `Twice.test_2`");
    assert_eq!(student(&class.dir.json("out/results.json"), "right")["score"], 10);
}

//! Hidden tests in the same file as visible ones.

use super::python::{HIDDEN, PROGRAM, UNITTEST};
use super::{Class, SECRET};
use crate::support::{student, verdicts};

const SUITE: &str = "framework = \"unittest\"\ntests = [\"test_calc.py\"]\n[[test]]\nmatch = \"*secret*\"\nhidden = true";

fn class(tests: &str) -> Class {
    let class = Class::new(SUITE, "calc.py", PROGRAM);
    class.helper("test_calc.py", tests);
    class
}

#[test]
fn a_hidden_test_is_cut_out_of_the_file_that_visible_tests_run_with() {
    let secret =
        "    # A secret.\n    def test_secret(self):\n        self.assertEqual(twice(731), 1462)\n";
    let mut class = class(&format!("{UNITTEST}{secret}"));
    let shows_tests = "def twice(n): raise ValueError(open('test_calc.py').read())";
    class.submit("peeks", shows_tests, ["error"; 4]).faulty("crashes", "os.abort()", "error");
    class.check();
    class.tells("peeks", &["def test_3"]);
    class.check_kit();
}

#[test]
fn tests_that_cannot_be_separated_from_a_hidden_one_become_hidden_too() {
    let made = "for name, n in [('test_secret', 731)]:\n\
        \x20   setattr(Twice, name, lambda self, n=n: self.assertEqual(twice(n), 2 * n))\n";
    let class = class(&format!("{UNITTEST}{made}"));
    class
        .dir
        .run(&["grade", "a", "class", "--out", "out"])
        .exits(0)
        .says("these tests are hidden too");
    assert_eq!(verdicts(student(&class.dir.json("out/results.json"), "right")), ["pass"; 4]);
    class.dir.run(&["pack", "a", "--out", "kit"]).exits(0).says("these tests are hidden too");
    assert!(!class.dir.path("kit/testcases/a/test_calc.py").exists());
    assert!(!class.dir.read("kit/testcases/a/main.toml").contains(SECRET));
}

#[test]
fn a_pattern_in_any_suite_leaves_out_the_hidden_tests() {
    let suite = "framework = \"unittest\"\ntests = [\"*.py\"]\nhidden_tests = [\"test_m*.py\"]\nsupport = [\"*\"]";
    let class = Class::new(suite, "calc.py", PROGRAM);
    class.helper("test_calc.py", UNITTEST).helper("test_more.py", HIDDEN).helper("data.txt", "");
    class.helper("other.toml", "program = \"calc.py\"\nsupport = [\"*\"]\n[[case]]\nstdout = \"\"");
    let other = "\n[[item]]\nid = \"other\"\nmarks = 1\nsuite = \"other\"\n";
    class.dir.write("rubrics/a.toml", class.dir.read("rubrics/a.toml") + other);
    class.dir.run(&["pack", "a", "--out", "kit"]).exits(0).says("data.txt");
    assert!(!class.dir.path("kit/testcases/a/test_more.py").exists());
}

#[test]
fn what_tools_left_beside_a_hidden_test_stays_out_of_a_kit() {
    let suite = "framework = \"unittest\"\ntests = [\"t\"]\nhidden_tests = [\"t/test_more.py\"]";
    let class = Class::new(suite, "calc.py", PROGRAM);
    class.helper("t/test_calc.py", UNITTEST);
    let left = [
        "test_more.py~",
        ".test_more.py.swp",
        "__snapshots__/test_more.py.snap",
        ".pytest_cache/v/nodeids",
    ];
    for name in left.into_iter().chain(["test_more.py"]) {
        class.helper(&format!("t/{name}"), HIDDEN);
    }
    class.check_kit();
}

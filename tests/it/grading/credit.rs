//! Partial credit from a checker.

use crate::support::{TestDir, item, student};

const CHECKER: &str = "import sys\nprint('points', input(), 'Nearly.')\nsys.exit(7)\n";
const SUITE: &str = r#"
program = "main.py"
checker = "check.py"
case = [
    { name = "shown", stdin = "a", weight = 2 },
    { name = "secret", stdin = "b", hidden = true },
]
"#;
const RUBRIC: &str = r#"
title = "A"
item = [
    { id = "weight", marks = 9, suite = "main" },
    { id = "all", marks = 9, suite = "main", all_or_nothing = true },
    { id = "subtract", marks = 9, suite = "main", subtract = true },
    { id = "tiers", marks = 9, suite = "main", tiers = [{ marks = 4, percent = 30 }, { marks = 9 }] },
    { id = "deduct", marks = -3, suite = "main" },
]
"#;

/// Each student prints the score that the checker then gives.
fn course(scores: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with_suite(SUITE);
    dir.write("rubrics/a.toml", RUBRIC).write("testcases/a/check.py", CHECKER);
    for (id, score) in scores {
        dir.write(&format!("class/{id}/main.py"), format!("print({score:?})"));
    }
    dir
}

#[test]
fn each_kind_of_sharing_counts_credit_exactly() {
    let dir = course(&[("third", "1/3"), ("full", "1.0"), ("none", "0")]);
    let results = dir.grade();
    let third = student(&results, "third");
    for (id, score) in [("weight", 3), ("all", 0), ("subtract", 7), ("tiers", 4), ("deduct", -2)] {
        assert_eq!(item(third, id)["score"], score, "{id}");
    }
    assert_eq!(third["cases"][1]["credit"], 1.0 / 3.0);
    assert_eq!(student(&results, "full")["score"], 36);
    assert!(student(&results, "none")["cases"][0]["credit"].is_null());
    let page = dir.read("out/feedback/third.html");
    assert_eq!(page.matches(">33.33% credit<").count(), 2);
    assert!(!page.contains("secret"));
    assert!(dir.read("out/.markwell/run.json").starts_with("{\"format\":4,"));
    dir.run(&["check", "a", "class/third"]).exits(1).says("(33.33% credit)").says("Nearly.");
}

#[test]
fn a_malformed_score_is_not_graded() {
    let dir = course(&[("ann", "75")]);
    dir.run(&["check", "a", "class/ann"]).exits(3).says("a number from 0 to 1");
}

#[test]
fn a_wrong_file_removes_the_credit() {
    let dir = course(&[("ann", "0.5")]);
    let suite = SUITE.replace("weight = 2", "expect_files = { out = \"x\" }");
    dir.write("testcases/a/main.toml", suite);
    assert_eq!(item(student(&dir.grade(), "ann"), "weight")["score"], 2.25);
}

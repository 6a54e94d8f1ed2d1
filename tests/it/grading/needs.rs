//! Items that earn nothing unless others are met.

use serde_json::{Value, json};

use crate::support::{TestDir, item, student};

const SUITE: &str = r#"
program = "main.py"
case = [
    { stdin = "a", stdout = "a\n", tags = ["easy"] },
    { stdin = "b", stdout = "b\n", tags = ["hard"], hidden = true },
]
"#;
const CHAIN: &str = r#"
    { id = "last", marks = 1, suite = "main", tag = "easy", needs = ["middle"] },
    { id = "middle", marks = 2, suite = "main", tag = "easy", needs = ["first"] },
    { id = "first", marks = 4, suite = "main", title = "Echoes" },
"#;
const ON_MANUAL: &str = r#"
    { id = "demo", marks = 1, manual = true },
    { id = "hard", marks = 2, suite = "main", tag = "hard", needs = ["demo"] },
    { id = "style", marks = 4, manual = true, needs = ["demo"] },
"#;

fn course(items: &str) -> TestDir {
    let dir = TestDir::with_suite(SUITE);
    dir.write("rubrics/a.toml", format!("title = \"A\"\nitem = [{items}]\n"));
    dir.write("reference/a/main.py", "print(input())");
    dir.write("class/right/main.py", "print(input())").write("class/half/main.py", "print('a')");
    dir
}

fn scores(dir: &TestDir, id: &str) -> Value {
    let results = dir.json("out/results.json");
    let items = student(&results, id)["items"].as_array().unwrap();
    items.iter().map(|item| item["score"].clone()).collect()
}

fn mark(dir: &TestDir, id: &str, item: &str, marks: &str) -> Value {
    dir.run(&["mark", "out", id, item, marks]).exits(0);
    scores(dir, id)
}

#[test]
fn a_chain_works_in_any_order_and_follows_manual_marks() {
    let dir = course(CHAIN);
    let results = dir.grade();
    assert_eq!([scores(&dir, "right"), scores(&dir, "half")], [json!([1, 2, 4]), json!([0, 0, 2])]);
    let evidence = item(student(&results, "half"), "middle")["evidence"].as_str().unwrap();
    assert!(evidence.contains("needs “Echoes” (`first`), which is not met"), "{evidence}");
    assert!(dir.read("out/.markwell/run.json").starts_with("{\"format\":4,"));
    assert_eq!(mark(&dir, "half", "middle", "2"), json!([1, 2, 2]));
    assert_eq!(mark(&dir, "right", "first", "3"), json!([0, 0, 3]));
}

#[test]
fn an_item_waits_with_its_need_unless_it_earns_nothing_anyway() {
    let dir = course(ON_MANUAL);
    dir.grade();
    assert_eq!(scores(&dir, "right"), json!([null, null, null]));
    assert_eq!(scores(&dir, "half"), json!([null, 0, null]));
    assert_eq!(mark(&dir, "right", "demo", "1"), json!([1, 2, null]));
    assert_eq!(mark(&dir, "half", "demo", "0"), json!([0, 0, 0]));
    dir.run(&["verify", "a"]).exits(0);
}

#[test]
fn a_mark_from_before_its_need_was_refused_goes_back_to_review() {
    let dir = course(ON_MANUAL);
    dir.grade();
    assert_eq!(mark(&dir, "right", "style", "3"), json!([null, null, 3]));
    assert_eq!(mark(&dir, "right", "demo", "0"), json!([0, 0, null]));
    assert_eq!(mark(&dir, "right", "style", "3"), json!([0, 0, 3]));
}

#[test]
fn a_need_that_was_not_graded_never_gives_a_zero() {
    let dir = course(&CHAIN.replace("suite = \"main\", title", "suite = \"other\", title"));
    dir.write("testcases/a/other.toml", format!("tools = [\"no-such-tool\"]\n{SUITE}"));
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(3);
    assert_eq!(scores(&dir, "right"), json!([null, null, null]));
}

#[test]
fn check_promises_no_marks_that_depend_on_hidden_cases() {
    let dir = course(CHAIN);
    let results = dir.run(&["check", "a", "class/half", "--json"]).exits(0).json();
    let half = &results["students"][0];
    assert_eq!((&half["score"], &half["hidden_marks"]), (&json!(2), &json!(5)));
}

#[test]
fn wrong_needs_are_course_errors() {
    for (from, to, message) in [
        ("[\"first\"]", "[\"frist\"]", "`first`"),
        ("[\"first\"]", "[\"middle\"]", "an item can't need itself"),
        ("title = \"Echoes\"", "needs = [\"middle\"]", "`middle` needs `first` needs `middle`"),
        ("marks = 1", "marks = -1", "no effect on a deduction or a cap"),
        ("marks = 1", "cap = 1", "no effect on a deduction or a cap"),
    ] {
        let dir = course(&CHAIN.replace(from, to));
        dir.run(&["check", "a", "class/right"]).exits(2).says(message).says("a.toml");
    }
}

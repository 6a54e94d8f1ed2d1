//! A student who fails only hidden cases is shown a generated input that fails.

use serde_json::{Value, json};

use super::{assert_has, text_of};
use crate::support::{TestDir, student};

const LARGEST: &str = "input()\nprint(max(map(int, input().split())))\n";
const STARTS_AT_ZERO: &str = "input()\nprint(max([0] + list(map(int, input().split()))))\n";
const CASES: &str = r#"
case = [
    { stdin = "3\n4 9 2\n", stdout = "9\n" },
    { stdin = "1\n5\n", stdout = "5\n" },
    { stdin = "1\n-1\n", stdout = "-1\n", hidden = true },
    { stdin = "4\n-70 -31 -31 -55\n", stdout = "-31\n", hidden = true },
]
"#;

/// A course whose suite asks for counterexamples, and a class with the student `s`.
fn course(suite: &str, reference: &str, work: &str) -> TestDir {
    let dir = TestDir::with_suite(&format!("program = 'main.py'\ncounterexample = true\n{suite}"));
    dir.write("reference/a/main.py", reference).write("class/s/main.py", work);
    dir
}

fn examples<'a>(results: &'a Value, id: &str) -> &'a [Value] {
    student(results, id)["counterexamples"].as_array().unwrap()
}

#[test]
fn it_is_the_smallest_failing_input_that_is_not_a_hidden_case() {
    let template = "[generate]\nstdin = \"{n = 1..6}\\n{n of -9..9}\\n\"\n";
    let dir = course(&format!("{CASES}{template}"), LARGEST, STARTS_AT_ZERO);
    dir.write("class/right/main.py", LARGEST).write("class/visible/main.py", "print(9)");
    let results = dir.grade();
    let [example] = examples(&results, "s") else { panic!("{results:#}") };
    let number = example["stdin"].as_str().unwrap().strip_prefix("1\n-").unwrap();
    assert!(number.len() == 2 && number != "1\n", "{example}");
    assert_eq!(example["expected"], format!("-{number}"));
    assert_eq!(json!([example["suite"], example["actual"]]), json!(["main", "0\n"]));
    assert!(examples(&results, "right").is_empty() && examples(&results, "visible").is_empty());

    let parts =
        ["An input that fails", "|Expected output|", "|Actual output", "does not affect the marks"];
    assert_has(&text_of(&dir, "feedback/s"), &parts);
    dir.run(&["export", "out", "--format", "gradescope", "--to", "export.json"]).exits(0);
    assert_has(&dir.read("export.json"), &["An input that fails"]);
}

#[test]
fn it_changes_no_mark_and_is_the_same_at_any_number_of_jobs() {
    let dir = course(CASES, LARGEST, STARTS_AT_ZERO);
    for jobs in ["1", "5"] {
        dir.run(&["grade", "a", "class", "--out", jobs, "--jobs", jobs]).exits(0);
    }
    assert_eq!(dir.read("1/results.json"), dir.read("5/results.json"));
    let mut with = dir.json("1/results.json");
    assert_eq!(examples(&with, "s").len(), 1);
    with["students"][0]["counterexamples"] = json!([]);
    assert_eq!(
        with,
        dir.write("testcases/a/main.toml", format!("program = 'main.py'{CASES}")).grade()
    );
}

#[test]
fn a_regrade_runs_nothing_again() {
    // Its wrong answer differs in every run.
    let work = "import os\ninput()\nbest = max(map(int, input().split()))\n\
        print(best if best > 0 else os.urandom(8).hex())\n";
    let dir = course(CASES, LARGEST, work);
    let first = dir.grade();
    assert_eq!(examples(&first, "s").len(), 1);
    assert_eq!(examples(&first, "s"), examples(&dir.grade(), "s"));
}

#[test]
fn arguments_are_inferred_from_the_cases() {
    let cases = r#"case = [
        { args = ["7", "2"], stdout = "3\n" },
        { args = ["40", "5"], stdout = "8\n" },
        { args = ["-19", "4"], stdout = "-5\n", hidden = true },
    ]"#;
    let program =
        |quotient| format!("import sys\na, b = map(int, sys.argv[1:])\nprint({quotient})");
    let results = course(cases, &program("a // b"), &program("int(a / b)")).grade();
    let example = &examples(&results, "s")[0];
    let [a, b] = [0, 1].map(|at| example["args"][at].as_str().unwrap().parse::<i32>().unwrap());
    assert_eq!(example["expected"], format!("{}\n", a.div_euclid(b)));
    assert_eq!(example["actual"], format!("{}\n", a / b));
    assert!(a.div_euclid(b) != a / b && (a, b) != (-19, 4));
}

#[test]
fn a_call_names_the_students_own_function() {
    let cases = r#"any_name = "top"
        case = [
            { call = "top([4, 9, 2])", returns = "9" },
            { call = "top([5])", returns = "5" },
            { call = "top([-70, -31, -55])", returns = "-31", hidden = true },
        ]"#;
    let dir = course(cases, "def top(x): return max(x)", "def biggest(x): return max(x + [0])");
    let results = dir.grade();
    let example = &examples(&results, "s")[0];
    let expected = example["expected"].as_str().unwrap();
    assert_eq!(example["call"], format!("biggest([{expected}])"));
    assert!(expected.starts_with('-') && example["actual"] == "0", "{example}");
    assert!(!text_of(&dir, "feedback/s").contains("top("));
}

#[test]
fn a_space_at_the_end_of_the_input_can_be_seen() {
    let cases = r#"generate = { stdin = "{1..9}{'' | ' '}\n" }
        case = [{ stdin = "x \n", stdout = "2\n", hidden = true }]"#;
    let dir = course(cases, "print(len(input()))", "print(len(input().strip()))");
    dir.grade();
    assert_has(&text_of(&dir, "feedback/s"), &["|Input|\n1·↵|"]);
}

#[test]
fn a_mistake_that_only_a_hidden_input_shows_stays_hidden() {
    let cases = r#"case = [
        { stdin = "1\n", stdout = "1\n" },
        { stdin = "4\n", stdout = "4\n" },
        { stdin = " 3", stdout = "3\n", hidden = true },
    ]
    generate = { stdin = "{1..4}\n" }"#;
    let results =
        course(cases, "print(int(input()))", "n = int(input())\nprint(n * (n != 3))").grade();
    assert!(examples(&results, "s").is_empty());
    assert_eq!(results["warnings"], json!([]));
}

#[test]
fn without_a_reference_or_a_layout_the_marks_are_unchanged_and_a_warning_says_why() {
    let dir = course(CASES, LARGEST, STARTS_AT_ZERO);
    std::fs::remove_dir_all(dir.path("reference")).unwrap();
    let grade = ["grade", "a", "class", "--out", "out"];
    dir.run(&grade).exits(0).says("save main.py in reference/a/");
    assert_eq!(student(&dir.json("out/results.json"), "s")["score"], 5);

    let cases = r#"case = [
        { stdin = "1 + 2\n", stdout = "3\n" },
        { stdin = "2 + 3 * 4 - 5\n", stdout = "9\n", hidden = true },
    ]"#;
    let dir = course(cases, "print(eval(input()))", "print(3)");
    dir.run(&grade).exits(0).says("add a `[generate]` table to testcases/a/main.toml");
}

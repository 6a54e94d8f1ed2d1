//! The reference solution runs wherever a student failed, to show that the machine is not the cause.

use serde_json::{Value, json};

use crate::support::{CommandOutput, TestDir, item, student, verdicts};

const CASES: &str = "[[case]]\nname = 'small'\nstdin = '2'\nstdout = \"4\\n\"\n\
    [[case]]\nname = 'large'\nstdin = '50'\nstdout = \"100\\n\"\n";
const RIGHT: &str = "print(2 * int(input()))\n";
const GRADE: [&str; 5] = ["grade", "a", "class", "--out", "out"];

fn python_course(keys: &str) -> TestDir {
    TestDir::with_suite(&format!("program = 'main.py'\n{keys}\n{CASES}"))
}

fn status_and_score(dir: &TestDir, id: &str) -> Value {
    let results = dir.json("out/results.json");
    let student = student(&results, id);
    json!([student["status"], item(student, "main")["score"]])
}

#[test]
fn a_missing_package_is_not_graded_and_shows_the_references_error() {
    let dir = python_course("");
    let source = format!("import not_installed\n{RIGHT}");
    dir.write("reference/a/main.py", format!("SECRET = 1; {source}"))
        .write("class/uses/main.py", source)
        .write("class/plain/main.py", RIGHT);
    dir.run(&GRADE).exits(3).says("No module named 'not_installed'");
    assert_eq!(status_and_score(&dir, "uses"), json!(["not-graded", null]));
    assert_eq!(status_and_score(&dir, "plain"), json!(["graded", 10]));
    assert!(!dir.read("out/feedback/uses.html").contains("SECRET"));
    dir.run(&["check", "a", "class/uses"]).exits(3);
}

#[test]
fn a_library_that_is_not_installed_is_not_graded() {
    let dir =
        TestDir::with_suite("program = 'a.c'\nflags = '-lnot_installed'\n[[case]]\nstdout = ''");
    let source = "int main(void) { return 0; }\n";
    dir.write("reference/a/a.c", source).write("class/s/a.c", format!("{source}\n"));
    dir.run(&GRADE).exits(3).says("not_installed");
    assert_eq!(status_and_score(&dir, "s"), json!(["not-graded", null]));
}

#[test]
fn only_the_case_where_the_reference_hits_a_limit_is_not_graded() {
    let dir = python_course("");
    let too_much = "n = int(input())\nprint('x' * (2 << 20) if n > 9 else 2 * n)\n";
    dir.write("reference/a/main.py", too_much).write("class/s/main.py", "print(0)");
    dir.run(&GRADE).exits(3).says("`large`");
    let results = dir.json("out/results.json");
    assert_eq!(verdicts(student(&results, "s")), ["wrong-output", "not-run"]);
}

#[test]
fn a_reference_that_prints_something_else_gives_a_warning() {
    let dir = python_course("");
    dir.write("reference/a/main.py", "print(int(input()) + 2)")
        .write("class/s/main.py", "print(4)");
    let output = dir.run(&GRADE).exits(0).says("does not give the expected result");
    assert!(
        output.stderr.contains("`large`") && !output.stderr.contains("`small`"),
        "{}",
        output.stderr
    );
    assert_eq!(status_and_score(&dir, "s"), json!(["graded", 5]));
}

#[test]
fn the_reference_is_not_run_if_nobody_failed() {
    let dir = python_course("");
    dir.write("reference/a/main.py", "raise SystemExit(9)").write("class/s/main.py", RIGHT);
    assert!(!dir.run(&GRADE).exits(0).stderr.contains("reference"));
}

#[test]
fn a_students_own_crash_is_final() {
    let dir = python_course("");
    dir.write("reference/a/main.py", RIGHT).write("class/s/main.py", "import not_installed");
    assert!(!dir.run(&GRADE).exits(0).stderr.contains("reference"));
    assert_eq!(status_and_score(&dir, "s"), json!(["graded", 0]));
}

#[test]
fn with_no_reference_a_failure_that_everyone_shares_gives_a_warning() {
    let dir = python_course("");
    dir.write("class/ann/main.py", "import not_installed")
        .write("class/bo/main.py", "\nimport not_installed");
    dir.run(&GRADE).exits(0).says("every student fails");
    dir.write("class/cy/main.py", RIGHT);
    assert!(!dir.run(&GRADE).exits(0).stderr.contains("every student fails"));
}

/// Grades with no sandbox, so that programs see a file that represents the state of the machine.
fn grade_on_machine(dir: &TestDir) -> CommandOutput {
    dir.run(&[&GRADE[..], &["--no-sandbox"]].concat())
}

#[test]
fn a_failure_that_the_reference_shared_is_not_kept_in_the_cache() {
    let dir = python_course("");
    let source = format!("open({:?})\n{RIGHT}", dir.path("installed"));
    dir.write("reference/a/main.py", &source).write("class/s/main.py", format!("{source}\n"));
    grade_on_machine(&dir).exits(3);
    grade_on_machine(dir.write("installed", "")).exits(0);
    assert_eq!(status_and_score(&dir, "s"), json!(["graded", 10]));
}

#[test]
fn a_cached_pass_of_the_reference_does_not_confirm_a_new_failure() {
    let dir = python_course("");
    let source = format!("open({:?})\n{RIGHT}", dir.path("installed"));
    dir.write("reference/a/main.py", &source).write("class/wrong/main.py", "print(0)");
    grade_on_machine(dir.write("installed", "")).exits(0);
    std::fs::remove_file(dir.path("installed")).unwrap();
    grade_on_machine(dir.write("class/new/main.py", format!("{source}\n"))).exits(3);
    assert_eq!(status_and_score(&dir, "new"), json!(["not-graded", null]));
}

#[test]
fn a_failed_custom_build_is_tried_again() {
    let dir = python_course("");
    let keys = format!("build = 'test -e {}'\nrun = 'python3 main.py'", dir.path("tool").display());
    dir.write("testcases/a/main.toml", format!("program = 'main.py'\n{keys}\n{CASES}"));
    grade_on_machine(dir.write("class/s/main.py", RIGHT)).exits(0);
    assert_eq!(status_and_score(&dir, "s"), json!(["graded", 0]));
    grade_on_machine(dir.write("tool", "")).exits(0);
    assert_eq!(status_and_score(&dir, "s"), json!(["graded", 10]));
}

//! The files that `grade` writes, and the exit statuses.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use super::printing;
use crate::support::{TestDir, student};

const ONE_AND_NINE: &str = "program = 'main.py'\ntimeout = 0.3\n\
    [[case]]\nname = 'small'\nstdout = 'x'\n[[case]]\nname = 'large'\nweight = 9\nstdout = 'y'\n";

#[test]
fn results_have_the_documented_fields() {
    let dir = TestDir::with_suite(ONE_AND_NINE);
    let results = dir.write("class/007/main.py", printing("x")).grade();
    assert_eq!(
        json!([results["format"], results["assignment"], results["max"]]),
        json!([1, "a", 10])
    );
    let entry = student(&results, "007");
    assert_eq!(json!([entry["status"], entry["score"]]), json!(["graded", 1]));
    let (item, case) = (&entry["items"][0], &entry["cases"][1]);
    assert_eq!(
        json!([item["id"], item["max"], item["score"], item["met"]]),
        json!(["main", 10, 1, false])
    );
    assert_eq!(
        json!([case["suite"], case["name"], case["verdict"]]),
        json!(["main", "large", "wrong-output"])
    );
    assert_eq!(
        dir.read("out/gradebook.csv"),
        "id,name,status,score,max,late_days,adjustments,main\n007,,graded,1,10,0,0,1\n"
    );
}

#[test]
fn an_endless_loop_affects_no_other_student_at_any_number_of_jobs() {
    let dir = TestDir::with_suite(ONE_AND_NINE);
    dir.write("class/a/main.py", printing("x")).write("class/c/main.py", printing("y"));
    dir.write("class/b/main.py", "for _ in range(10**9): pass");
    for jobs in ["1", "7"] {
        dir.run(&["grade", "a", "class", "--out", jobs, "--jobs", jobs]).exits(0);
        let rows = dir.read(&format!("{jobs}/gradebook.csv"));
        let scores: Vec<_> =
            rows.lines().skip(1).map(|row| row.split(',').nth(3).unwrap()).collect();
        assert_eq!(scores, ["1", "0", "9"]);
    }
    assert_eq!(dir.read("1/results.json"), dir.read("7/results.json"));
}

#[cfg(unix)]
#[test]
fn a_students_name_is_escaped_in_every_report() {
    let dir = TestDir::with_suite(ONE_AND_NINE);
    dir.write("class/=1+1/main.py", printing("<script>alert(1)</script>"));
    dir.write("class/<img src=x>\x1b[2J/main.py", printing("x"));
    let output = dir.run(&["grade", "a", "class", "--out", "out"]).exits(0).says("\\x1b[2J");
    assert!(!output.stdout.contains('\x1b'));
    assert!(dir.read("out/gradebook.csv").contains("\n'=1+1,"));
    for page in ["index.html", "feedback/=1+1.html", "feedback/%3Cimg src=x%3E%1B[2J.html"] {
        let page = dir.read(&format!("out/{page}"));
        assert!(!page.contains("<script>alert") && !page.contains("<img src=x"));
    }
}

#[test]
fn a_results_folder_holds_only_one_assignment() {
    let dir = TestDir::with_suite(ONE_AND_NINE);
    dir.write("class/s/main.py", printing("x")).grade();
    dir.write("rubrics/b.toml", dir.read("rubrics/a.toml"))
        .write("testcases/b/main.toml", ONE_AND_NINE);
    dir.run(&["grade", "b", "class", "--out", "out"]).exits(2).says("holds the results of `a`");
}

#[test]
fn a_missing_tool_is_not_graded_and_blank() {
    let dir = TestDir::with_suite(
        "program = 'main.xyz'\nrun = ['no-such-tool', '{program}']\n[[case]]\nstdout = 'x'\n",
    );
    dir.write("class/s/main.xyz", "x");
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(3).says("no-such-tool");
    assert!(dir.read("out/gradebook.csv").ends_with("s,,not-graded,,10,0,0,\n"));
    dir.run(&["check", "a", "class/s"]).exits(3).says("no-such-tool");
}

#[test]
fn watch_checks_again_after_a_save() {
    let dir = TestDir::with_suite(ONE_AND_NINE);
    dir.write("work/main.py", printing("x"));
    let mut command = dir.command(&["check", "a", "work", "--watch"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut totals = lines.filter(|line| line.starts_with("Marks:"));
    let first = totals.next();
    std::fs::rename(dir.write("draft", printing("y")).path("draft"), dir.path("work/main.py"))
        .unwrap();
    let second = totals.next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!([first.unwrap(), second.unwrap()], ["Marks: 1 of 10", "Marks: 9 of 10"]);
}

#[test]
fn completions_include_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        TestDir::new().run(&["completions", shell]).exits(0).says("no-sandbox");
    }
}

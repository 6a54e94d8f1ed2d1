//! The instructor's side: mistakes in a suite, recording, generated cases and kits.

use crate::support::{TestDir, student};

const TWICE: &str = "int twice(int n) { return 2 * n; }\n";

fn dir(suite: &str) -> TestDir {
    let dir = TestDir::with_suite(&format!("program = 'a.c'\n{suite}"));
    dir.write("reference/a/a.c", TWICE).write("class/ann/a.c", TWICE);
    dir
}

#[test]
fn a_key_that_cannot_work_is_rejected_with_a_fix() {
    for (suite, case, words) in [
        ("program = 'a.c'", "call = 'f()'\nraises = 'E'", "check an error code"),
        ("program = 'a.c'\nunchanged = true", "call = 'f()'", "does not work in C"),
        ("program = 'a.cpp'\nany_name = 'f'", "call = 'f()'", "does not work in C++"),
        ("program = 'a.c'\nbuild = 'make'", "call = 'f()'", "use `flags`"),
        ("program = 'a.h'", "call = 'f()'", "language = \"c\""),
        ("program = 'A.java'", "demo = 'f'", "does not work in Java"),
        ("program = 'A.java'", "call = 'A.f(new int[] {1)'", "`{` is closed by `)`"),
        ("program = 'A.java'", "call = 'A.f()'\nraises = 'E()'", "not the name of a class"),
    ] {
        let dir = TestDir::with_suite(&format!("{suite}\n[[case]]\n{case}\n"));
        dir.write("work/a.c", "")
            .run(&["check", "a", "work"])
            .exits(2)
            .says("main.toml")
            .says(words);
    }
}

#[test]
fn a_call_that_the_reference_cannot_make_is_not_graded() {
    let dir =
        dir("case = [{ call = 'twice(1)', returns = '2' }, { call = 'twise(1)', returns = '2' },
         { call = 'twice(1 +)', returns = '2' }, { call = '(int *)8', returns = '[2]' }]");
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(3).says("`twise` is not defined");
    let results = dir.json("out/results.json");
    let verdicts = crate::support::verdicts(student(&results, "ann"));
    assert_eq!(verdicts, ["pass", "not-run", "not-run", "not-run"]);
}

#[test]
fn an_error_in_the_setup_costs_no_mark_even_with_no_reference() {
    let dir = TestDir::with_suite(
        "program = 'a.c'\nsetup = 'static static int one(void) { return 1; }'
         case = [{ call = 'twice(one())', returns = '2' }]",
    );
    dir.write("class/ann/a.c", TWICE);
    assert_eq!(student(&dir.grade(), "ann")["status"], "needs-review");
}

#[test]
fn cases_are_recorded_generated_explained_and_packed() {
    let dir = dir("counterexample = true\n[generate]\ncall = 'twice({0..999})'\ncases = 5\n\
         [[case]]\ncall = 'twice(2)'\n[[case]]\nname = 'big'\ncall = 'twice(777)'\nhidden = true\n");
    dir.write("class/bo/a.c", TWICE.replace("2 * n", "n < 500 ? 2 * n : 0"));
    dir.run(&["record", "a"]).exits(0);
    assert!(dir.read("testcases/a/main.toml").contains("returns = \"1554\""));
    let results = dir.grade();
    assert_eq!(student(&results, "ann")["score"], 10);
    let found = &student(&results, "bo")["counterexamples"][0];
    assert_eq!([&found["call"], &found["expected"], &found["actual"]], ["twice(500)", "1000", "0"]);
    dir.run(&["explain", "out", "bo", "--case", "big"]).exits(0).says("twice(777)");
    dir.run(&["pack", "a", "--out", "kit"]).exits(0);
    assert!(!dir.read("kit/testcases/a/main.toml").contains("777"));
    dir.run(&["check", "a", "class/bo", "--course", "kit"]).exits(0);
}

#[test]
#[cfg(unix)]
fn the_visible_and_the_hidden_cases_are_each_compiled_once() {
    let case =
        |n: i32| format!("{{ call = 'twice({n})', returns = '{}', hidden = {} }}", 2 * n, n > 3);
    let dir = dir(&format!("case = [{}]", Vec::from_iter((0..8).map(case)).join(", ")));
    // Without a sandbox, a wrapper around the compiler's steps can count the links.
    let log = dir.path("links");
    let script = format!("case $1 in *collect2) echo >>{};; esac; exec \"$@\"", log.display());
    dir.write("count.sh", script).write("links", "");
    let flags = format!("flags = ['-wrapper', 'sh,{}']\n", dir.path("count.sh").display());
    dir.write("testcases/a/main.toml", flags + &dir.read("testcases/a/main.toml"));
    for _ in 0..2 {
        dir.run(&["grade", "a", "class", "--out", "out", "--no-sandbox"]).exits(0);
        assert_eq!(dir.read("links").lines().count(), 2);
    }
}

#[test]
fn a_rule_sees_that_code_with_no_main_compiles() {
    let dir = dir("case = [{ call = 'twice(1)', returns = '2' }]");
    let rule = "rule = { file = 'a.c', function = 'twice', requires = 'while' }";
    let item = format!("\n[[item]]\nid = 'loop'\nmarks = 1\n{rule}\n");
    dir.write("rubrics/a.toml", dir.read("rubrics/a.toml") + &item);
    // The grammar has no digraphs. A rule does not trust it on code that the compiler accepts.
    dir.write("class/ann/a.c", "int twice(int n) { int a<:1:> = {2}; return *a * n; } /* while */");
    assert_eq!(student(&dir.grade(), "ann")["status"], "needs-review");
}

fn the_starter_passes_verify(language: &str) {
    let dir = TestDir::new();
    dir.run(&["new", "lab", "--functions", "--language", language]).exits(0);
    dir.run(&["verify", "lab", "--mutants"]).exits(0).says("mutants tested");
}

#[test]
fn the_starter_for_c_passes_verify() {
    the_starter_passes_verify("c");
}

#[test]
#[ignore = "needs g++ and a JDK"]
fn the_starters_for_cpp_and_java_pass_verify() {
    ["cpp", "java"].into_iter().for_each(the_starter_passes_verify);
}

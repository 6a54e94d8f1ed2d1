//! R works from its extension alone.

use super::{GRADE, dir_with, verdicts_of_one};
use crate::support::{CommandOutput, TestDir, as_people_save, item, student, verdicts};

const ADDS: &str = "[[case]]\nstdin = \"40\\n2\\n\"\nstdout = \"42\\n\"\n";
const CORRECT: &str = "writeLines(format(sum(scan(file('stdin'), quiet = TRUE))))\n";

/// What `check` prints for this `main.R`.
fn check(keys: &str, source: &str) -> CommandOutput {
    dir_with("main.R", source, &format!("{keys}\n{ADDS}")).run(&["check", "a", "class/s"])
}

#[test]
#[ignore = "needs R"]
fn correct_programs_pass() {
    let sources = [
        CORRECT,
        "writeLines(format(sum(as.numeric(readLines('stdin')))))",
        "writeLines(format(sum(read.table('/dev/stdin'))))",
        "input <- file('stdin', 'r'); n <- function() as.numeric(readLines(input, 1))
             writeLines(format(n() + n()))",
        "n <- scan(quiet = TRUE)\n40 2\n\nwriteLines(format(sum(n)))",
        "plot(1:3); writeLines('42')\nquit()\nThese notes are not code.",
    ];
    for source in sources {
        check("", source).exits(0).says("Marks: 10 of 10");
    }
}

#[test]
#[ignore = "needs R"]
fn failures_are_explained() {
    let expected = [
        ("x <- 1\nif (x) )", "syntax error", "main.R:2:8"),
        ("x <- rep(1, 8e7)", "ran out of memory", "64 MiB"),
        ("print(total)", "stopped with an error", "object 'total' not found"),
        ("library(notinstalled)", "stopped with an error", "not installed here"),
        ("f <- function(n) f(n + 1); f(1)", "stopped with an error", "Does the recursion end?"),
        ("cat(readline())", "1 case failed", "do not read the input"),
        ("cat(readLines('stdin', 1), readLines('stdin', 1))", "1 case failed", "Open it once"),
    ];
    for (source, cause, detail) in expected {
        check("memory = 64\ntimeout = 20", source).says(cause).says(detail);
    }
}

#[test]
#[ignore = "needs R"]
fn folders_encodings_and_profiles_do_not_matter() {
    let dir = TestDir::with_suite(&format!("program = \"main.R\"\n{ADDS}"));
    let saved = as_people_save(&format!("name <- 'café'\n{CORRECT}"));
    for (index, source) in saved.iter().enumerate() {
        dir.write(&format!("class/s{index}/lab 1/main.r"), "source('lib/add.R')")
            .write(&format!("class/s{index}/lab 1/lib/add.R"), source)
            .write(&format!("class/s{index}/lab 1/.Rprofile"), "source('renv/activate.R')");
    }
    let results = dir.grade();
    for index in 0..saved.len() {
        assert_eq!(verdicts(student(&results, &format!("s{index}"))), ["pass"]);
    }
}

#[test]
#[ignore = "needs R"]
fn missing_package_that_the_suite_lists_is_not_graded() {
    check("packages = [\"splines\"]", &format!("library(splines)\n{CORRECT}")).exits(0);
    let dir = dir_with("main.R", CORRECT, &format!("packages = [\"notinstalled\"]\n{ADDS}"));
    dir.run(&GRADE).exits(3).says("the R package `notinstalled`");
}

#[test]
fn missing_interpreter_is_not_graded() {
    let dir = dir_with("main.R", CORRECT, ADDS);
    CommandOutput::of(dir.command(&GRADE).env("PATH", dir.path("nothing")))
        .exits(3)
        .says("install R");
}

#[cfg(unix)]
#[test]
fn suite_with_its_own_command_does_not_need_r() {
    let dir = dir_with("main.R", "echo 42", &format!("run = \"/bin/sh {{program}}\"\n{ADDS}"));
    CommandOutput::of(dir.command(&GRADE).env("PATH", dir.path("nothing"))).exits(0);
    assert_eq!(verdicts_of_one(&dir.json("out/results.json")), ["pass"]);
}

#[test]
fn rule_on_an_r_file_needs_manual_review() {
    let dir = TestDir::new();
    let rule = "{ id = 'loop', marks = 1, file = 'main.R', rule = { requires = 'for' } }";
    dir.write("rubrics/a.toml", format!("title = 'A'\nitem = [{rule}]"));
    let results = dir.write("class/s/main.R", CORRECT).grade();
    assert_eq!(student(&results, "s")["status"], "needs-review");
    assert!(item(student(&results, "s"), "loop")["score"].is_null());
}

//! Course errors, and memory results in each report and command.

use super::{CLEAN, LEAK, ONE_CASE, RUBRIC, TWO_CASES, course, doubling, evidence, scores};
use crate::support::{TestDir, item, student};

#[test]
fn memcheck_where_it_has_no_effect_is_a_course_error() {
    for (tool, keys, message) in [
        ("asan", "program = 'list.py'", "works only for C and C++"),
        ("asan", "program = 'list.c|list.py'", "works only for C and C++"),
        ("valgrind", "build = 'make'\nrun = 'make run'", "start the built program directly"),
        ("purify", "", "valgrind"),
    ] {
        course(tool, &format!("{keys}\n{ONE_CASE}")).run(&["verify", "a"]).exits(2).says(message);
    }
    let dir = TestDir::with_suite(&format!("program = 'list.c'\n{ONE_CASE}"));
    dir.write("rubrics/a.toml", RUBRIC).run(&["verify", "a"]).exits(2).says("no memory checks");
}

#[test]
fn a_hidden_case_shows_only_the_kind_of_error() {
    let dir = course("asan", TWO_CASES);
    dir.write("class/ann/list.c", doubling("if (n != 7) free(p); p = 0;"));
    dir.copy(dir.path("class/ann"), "class/bo");
    let results = dir.grade();
    assert_eq!(scores(&results, "ann"), "6 2");
    assert!(evidence(&results, "ann").contains("24 bytes leaked"));
    dir.run(&["export", "out", "--format", "junit", "--to", "out.xml"]).exits(0);
    for page in ["out/feedback/ann.html", "out.xml"].map(|path| dir.read(path)) {
        assert!(
            page.contains("memory leak") && !page.contains("24 bytes") && !page.contains("secret")
        );
    }
    dir.run(&["explain", "out", "ann", "--case", "secret"]).exits(0).says("24 bytes leaked");
    dir.run(&["explain", "out", "ann"]).exits(0).says("memory leak: main/secret");
    dir.run(&["mark", "out", "--list"]).exits(0).says("memory leak");
    dir.run(&["check", "a", "class/ann"]).exits(0).says("2 of 2 visible");
}

#[test]
fn a_report_that_no_item_scores_is_shown_and_costs_nothing() {
    let dir = TestDir::with_suite(&format!("program = 'list.c'\nmemcheck = 'asan'\n{ONE_CASE}"));
    dir.write("class/ann/list.c", doubling(LEAK));
    let (results, report) = (dir.grade(), "24 bytes leaked, allocated at list.c:5");
    let main = item(student(&results, "ann"), "main");
    assert!(main["score"] == 10 && main["evidence"].as_str().unwrap().contains(report));
    assert!(dir.read("out/feedback/ann.html").contains(report));
    dir.run(&["check", "a", "class/ann"]).exits(0).says(report);
    dir.copy(dir.path("class/ann"), "reference/a");
    dir.run(&["verify", "a"]).exits(1).says("does not pass its memory checks");
}

#[test]
fn shards_keep_the_memory_results() {
    let dir = course("asan", ONE_CASE);
    dir.write("class/leak/list.c", doubling(LEAK)).write("class/clean/list.c", doubling(CLEAN));
    for shard in ["1/2", "2/2"] {
        dir.run(&["shard", "a", "class", "--out", "out", "--shard", shard]).exits(0);
    }
    dir.run(&["merge", "--out", "out"]).exits(0);
    let results = dir.json("out/results.json");
    assert_eq!([scores(&results, "leak"), scores(&results, "clean")], ["6 0", "6 4"]);
}

#[test]
fn a_kit_loads_even_if_every_checked_case_is_hidden() {
    let dir = course("asan", "[[case]]\nstdin = '2'\nstdout = '4'\nhidden = true");
    dir.write("work/list.c", doubling(LEAK)).run(&["pack", "a"]).exits(0);
    let results = dir.run(&["check", "a", "work", "--course", "a-kit", "--json"]).exits(0).json();
    assert_eq!(results["students"][0]["hidden_marks"], 10);
}

#[test]
fn only_a_memory_item_catches_a_mutant_that_leaks() {
    let dir = course("asan", "case = [{ stdout = \"ok\\n\" }]");
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n\
                  void *p = malloc(sizeof p);\nfree(p);\np = NULL;\nputs(\"ok\");\n}\n";
    dir.write("reference/a/list.c", source);
    let survives = || dir.run(&["verify", "a", "--mutants"]).stdout.contains("line = \"free(p);\"");
    assert!(!survives());
    dir.write("rubrics/a.toml", RUBRIC.replace(", memory = true", ""));
    assert!(survives());
}

//! `demo`, `new` and `schema`: what works in an empty folder.

use crate::support::{TestDir, student};

#[test]
fn the_demo_and_the_built_in_course_need_no_files() {
    let dir = TestDir::new();
    dir.run(&["demo", "--out", "demo"]).exits(0).says("all-right");
    dir.run(&["grade", "bingo", "demo/class", "--out", "out"]).exits(0);
    assert_eq!(dir.read("out/gradebook.csv"), dir.read("demo/gradebook.csv"));
    let results = dir.json("out/results.json");
    assert_eq!(student(&results, "all-right")["score"], 100);
    assert!(student(&results, "one-diagonal")["score"].as_f64().unwrap() < 100.0);
}

#[test]
fn the_built_in_references_and_known_wrong_submissions_earn_what_is_declared() {
    let dir = TestDir::new();
    dir.run(&["verify", "bingo"])
        .exits(0)
        .says("earns all 100 automatic marks")
        .says("as declared");
    dir.run(&["verify", "fundamentals"]).exits(0).says("earns all 50 automatic marks");
}

fn a_new_assignment_passes_verify(flags: &[&str], summary: &str) {
    let dir = TestDir::new();
    dir.run(&[&["new", "lab"], flags].concat()).exits(0);
    dir.run(&["verify", "lab", "--mutants"]).exits(0).says(summary);
    dir.run(&["new", "lab"]).exits(2).says("exists already");
}

#[test]
fn new_makes_an_assignment_that_passes_verify() {
    for flags in [&[][..], &["--functions"], &["--language", "c"]] {
        a_new_assignment_passes_verify(flags, "mutants tested");
    }
}

#[test]
fn the_turtle_starter_passes_verify() {
    a_new_assignment_passes_verify(&["--turtle"], "mutants tested");
}

#[test]
fn the_examiner_starter_passes_verify() {
    a_new_assignment_passes_verify(&["--examiner"], "mutants tested");
}

#[test]
fn the_notebook_starter_passes_verify() {
    a_new_assignment_passes_verify(&["--notebook"], "mutants tested");
}

#[test]
#[ignore = "needs C++, Java, Node.js and R"]
fn new_assignments_in_other_languages_pass_verify() {
    for language in ["cpp", "java", "javascript"] {
        a_new_assignment_passes_verify(&["--language", language], "mutants tested");
    }
    // These have no grammar.
    for language in ["rust", "r"] {
        a_new_assignment_passes_verify(&["--language", language], "no mutant could be made");
    }
}

/// The commented `[[test]]` is switched on, so that a pattern that matches no test fails.
fn a_unit_test_starter_passes_verify(dir: &TestDir) {
    let suite = dir.read("testcases/lab/main.toml");
    let (keys, example) = suite.split_once("# [[test]]").unwrap();
    dir.write(
        "testcases/lab/main.toml",
        format!("{keys}[[test]]{}", example.replace("\n# ", "\n")),
    );
    dir.run(&["verify", "lab", "--mutants"]).exits(0).says("mutants tested");
    dir.run(&["check", "lab", "reference/lab"]).exits(0).says("Grading adds 2 hidden cases");
}

fn start_with(framework: &str) -> TestDir {
    let dir = TestDir::new();
    let output = dir.run(&["new", "lab", "--framework", framework]).exits(0);
    assert!(output.stdout.contains("verify lab") && !output.stdout.contains("record"));
    dir
}

#[test]
fn new_makes_unit_tests_that_pass_verify() {
    a_unit_test_starter_passes_verify(&start_with("unittest"));
}

#[test]
#[ignore = "needs pytest, a JDK, JUnit 5, g++, GoogleTest, Catch2 version 2, Node.js and Jest"]
fn the_starters_of_other_frameworks_pass_verify() {
    for framework in ["pytest", "junit", "googletest", "catch2", "jest", "junit-xml"] {
        a_unit_test_starter_passes_verify(&start_with(framework));
    }
}

#[test]
#[ignore = "needs Unity's sources in the folder MARKWELL_TEST_UNITY"]
fn the_unity_starter_passes_verify_once_it_has_unitys_sources() {
    let (dir, unity) = (start_with("unity"), std::env::var("MARKWELL_TEST_UNITY").unwrap());
    for name in ["unity.c", "unity.h", "unity_internals.h"] {
        let source = std::fs::read(format!("{unity}/{name}")).unwrap();
        dir.write(&format!("testcases/lab/unity/{name}"), source);
    }
    a_unit_test_starter_passes_verify(&dir);
}

#[test]
fn a_framework_decides_the_language_and_refuses_other_kinds_of_starter() {
    let dir = TestDir::new();
    let new = |flags: &[&str]| dir.run(&[&["new", "lab", "--framework", "Unity"], flags].concat());
    new(&["--language", "java"]).exits(2).says("is in C, not Java");
    new(&["--functions"]).exits(2).says("cannot be used with");
    new(&["--from", "bingo"]).exits(2).says("cannot be used with");
    assert!(!dir.path("testcases").exists());
    new(&["--language", "c"]).exits(0).says("unity_internals.h into testcases/lab/unity/");
}

#[test]
fn the_schemas_describe_the_keys_and_reject_others() {
    let dir = TestDir::new();
    dir.run(&["new", "lab"]).exits(0);
    assert!(dir.read("testcases/lab/main.toml").starts_with("#:schema ../../schemas/suite.json"));
    for (name, key) in [("suite", "timeout"), ("rubric", "title")] {
        let schema = dir.json(&format!("schemas/{name}.json"));
        assert!(schema["properties"][key]["description"].is_string());
        assert_eq!(schema["additionalProperties"], false);
        assert!(!schema.to_string().contains("$ref"), "{name} refers to a missing definition");
    }
}

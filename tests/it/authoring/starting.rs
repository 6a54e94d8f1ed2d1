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

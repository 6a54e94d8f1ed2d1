//! `demo`, `new` and `schema`: what works in an empty folder.

use crate::support::{Desk, student};

#[test]
fn the_demo_and_the_built_in_course_need_no_files() {
    let desk = Desk::new();
    desk.run(&["demo", "--out", "demo"]).exits(0).says("all-right");
    desk.run(&["grade", "bingo", "demo/class", "--out", "out"]).exits(0);
    assert_eq!(desk.read("out/gradebook.csv"), desk.read("demo/gradebook.csv"));
    let results = desk.json("out/results.json");
    assert_eq!(student(&results, "all-right")["score"], 100);
    assert!(student(&results, "one-diagonal")["score"].as_f64().unwrap() < 100.0);
}

#[test]
fn the_built_in_references_and_known_wrong_submissions_earn_what_is_declared() {
    let desk = Desk::new();
    desk.run(&["verify", "bingo"])
        .exits(0)
        .says("earns all 100 automatic marks")
        .says("as declared");
    desk.run(&["verify", "fundamentals"]).exits(0).says("earns all 50 automatic marks");
}

fn a_new_assignment_catches_every_mutant(flags: &[&str]) {
    let desk = Desk::new();
    desk.run(&[&["new", "lab"], flags].concat()).exits(0);
    desk.run(&["verify", "lab", "--mutants"]).exits(0).says("mutants tested");
    desk.run(&["new", "lab"]).exits(2).says("exists already");
}

#[test]
fn new_makes_an_assignment_that_passes_verify() {
    for flags in [&[][..], &["--functions"], &["--language", "c"]] {
        a_new_assignment_catches_every_mutant(flags);
    }
}

#[test]
#[ignore = "needs C++, Java and Node.js"]
fn new_assignments_in_other_languages_pass_verify() {
    for language in ["cpp", "java", "javascript", "rust"] {
        a_new_assignment_catches_every_mutant(&["--language", language]);
    }
}

#[test]
fn the_schemas_describe_the_keys_and_reject_others() {
    let desk = Desk::new();
    desk.run(&["new", "lab"]).exits(0);
    assert!(desk.read("testcases/lab/main.toml").starts_with("#:schema ../../schemas/suite.json"));
    for (name, key) in [("suite", "timeout"), ("rubric", "title")] {
        let schema = desk.json(&format!("schemas/{name}.json"));
        assert!(schema["properties"][key]["description"].is_string());
        assert_eq!(schema["additionalProperties"], false);
    }
}

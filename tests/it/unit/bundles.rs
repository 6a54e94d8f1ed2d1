//! Unit tests in the other commands.

use super::Class;
use super::python::{HIDDEN, PROGRAM, UNITTEST};
use crate::support::{BINARY, student, verdicts};

fn class() -> Class {
    let suite = "framework = \"unittest\"\ntests = [\"test_calc.py\"]\nhidden_tests = [\"test_more.py\"]\n\
        [[test]]\nmatch = \"test_3\"\nhidden = true\nweight = 2";
    let mut class = Class::new(suite, "calc.py", PROGRAM);
    class.helper("test_calc.py", UNITTEST).helper("test_more.py", HIDDEN);
    class.faulty("wrong", "return 5", "wrong-output").cheating("zero", "", &[], "wrong-output");
    class
}

#[test]
fn an_evaluator_grades_without_the_reference() {
    let class = class();
    class
        .dir
        .run(&["pack", "a", "--for", "gradescope", "--binary", BINARY, "--out", "bundle"])
        .exits(0);
    let course = std::fs::File::open(class.dir.path("bundle/course.tar")).unwrap();
    tar::Archive::new(course).unpack(class.dir.path("unpacked")).unwrap();
    assert!(!class.dir.path("unpacked/reference").exists());
    assert!(!class.dir.read("unpacked/testcases/a/main.visible/test_calc.py").contains("test_3"));
    class.dir.run(&["grade", "a", "class", "--out", "packed", "--course", "unpacked"]).exits(0);
    let (whole, packed) = (class.dir.grade(), class.dir.json("packed/results.json"));
    assert_eq!(student(&packed, "wrong")["score"], 8);
    assert_eq!(whole["students"], packed["students"]);
}

#[test]
fn shards_give_the_same_results_as_one_run() {
    let class = class();
    for shard in ["1/2", "2/2"] {
        class.dir.run(&["shard", "a", "class", "--out", "parts", "--shard", shard]).exits(0);
    }
    class.dir.run(&["merge", "parts", "--out", "merged"]).exits(0);
    assert_eq!(class.dir.grade()["students"], class.dir.json("merged/results.json")["students"]);
}

#[test]
fn explain_shows_the_instructor_why_a_hidden_test_failed() {
    let class = class();
    assert_eq!(verdicts(student(&class.dir.grade(), "zero")), ["wrong-output"; 4]);
    let explained =
        class.dir.run(&["explain", "out", "zero", "--case", "More.test_secret"]).exits(0);
    explained.says("as recorded").says("calc.twice(731)").says("0 != 1462");
}

#[test]
fn verify_finds_a_mutant_that_no_test_catches() {
    let class = class();
    class.dir.write("reference/a/calc.py", "def twice(n):\n    return 2 * n\n");
    class.dir.run(&["verify", "a", "--mutants"]).exits(0).says("on 4 cases");
    class.dir.write(
        "reference/a/calc.py",
        "def twice(n):\n    return 2 * n if n < 1000 else 2 * n + 1\n",
    );
    class.dir.run(&["verify", "a", "--mutants"]).exits(1).says("calc.py");
    class.dir.run(&["list"]).exits(0).says("unit tests");
}

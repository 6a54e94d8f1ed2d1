//! A C++ build with precompiled headers does what a plain build does.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Stdio};

use super::{GRADE, wait_for};
use crate::support::{CommandOutput, TestDir, repository, student, verdicts};

const PRINTS_OK: &str = "program = \"main.cpp\"\n[[case]]\nstdout = \"ok\\n\"\n";
const USED: &str = "used precompiled code for";
/// How many builds may start before Markwell has seen enough of the class.
const TOO_EARLY: usize = 2;

/// With one job, no build goes ahead while a header is precompiled.
fn grade(dir: &TestDir) -> Command {
    let mut command = dir.command(&GRADE);
    fs::create_dir_all(dir.path("tmp")).unwrap();
    command.args(["--verbose", "--jobs", "1"]).env("TMPDIR", dir.path("tmp"));
    command
}

fn log_of(command: &mut Command) -> String {
    CommandOutput::of(command).exits(0).stderr
}

fn temporary_files(dir: &TestDir) -> Vec<String> {
    let entries = walkdir::WalkDir::new(dir.path("tmp")).min_depth(1).into_iter().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

/// Seven students, whose `file` has their number in place of `NUMBER`.
fn add_class(dir: &TestDir, file: &str, source: &str) {
    for number in 0..7 {
        dir.write(
            &format!("class/s{number}/{file}"),
            source.replace("NUMBER", &number.to_string()),
        );
    }
}

/// The students of that class who pass every case.
fn passing(dir: &TestDir) -> Vec<usize> {
    let results = dir.json("out/results.json");
    let passes = |number: &usize| {
        let verdicts = verdicts(student(&results, &format!("s{number}")));
        !verdicts.is_empty() && verdicts.iter().all(|it| *it == "pass")
    };
    (0..7).filter(passes).collect()
}

#[test]
#[ignore = "needs g++"]
fn fast_and_cold_builds_give_the_same_marks_and_messages() {
    let habits = fs::read_to_string(repository("tests/data/running/cpp-habits.toml")).unwrap();
    let habits: BTreeMap<String, BTreeMap<String, String>> = toml::from_str(&habits).unwrap();
    let keys = "flags = \"-Wall -I. -DMARKED\"\nsources = [\"*.cpp\"]\n";
    let dir = TestDir::with_suite(&format!("{keys}{PRINTS_OK}"));
    for (name, files) in &habits {
        files.iter().for_each(|(file, text)| _ = dir.write(&format!("class/{name}/{file}"), text));
    }
    let run = |flags: &[&str]| {
        let log = log_of(grade(&dir).args(flags));
        let results = dir.json("out/results.json");
        for name in habits.keys() {
            let expected = if name.starts_with("error") { "compile-error" } else { "pass" };
            assert_eq!(verdicts(student(&results, name)), [expected], "{name} {flags:?}");
        }
        let stored = dir.read("out/.markwell/run.json");
        let untimed = regex::regex!(r#""cpu_micros":\d+"#).replace_all(&stored, "").into_owned();
        (log, dir.read("out/gradebook.csv"), untimed)
    };
    let (fast, cold) = (run(&[]), run(&["--cold"]));
    assert_eq!((&fast.1, &fast.2), (&cold.1, &cold.2));
    assert!(fast.2.contains("from main.cpp:2"), "{}", fast.2);
    let expected = habits.keys().filter(|name| !name.ends_with("plain")).count();
    let used = fast.0.matches(USED).count();
    assert!((expected - TOO_EARLY..=expected).contains(&used), "{}", fast.0);
    assert!(!cold.0.contains("precompiled"), "{}", cold.0);
    assert!(!dir.run(&["check", "a", "class/usual", "--verbose"]).stderr.contains("precompiled"));
    assert_eq!(temporary_files(&dir), [""; 0]);
}

#[test]
#[ignore = "needs g++, root and Landlock"]
fn builds_read_the_header_without_namespaces_and_it_is_removed_after_a_kill() {
    let dir = TestDir::with_suite(PRINTS_OK);
    let source =
        "#include <string>\n#include <cstdio>\nint n = NUMBER;\nint main() { puts(\"ok\"); }";
    add_class(&dir, "main.cpp", source);
    fs::set_permissions(dir.path(""), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    for level in ["landlock", "user"] {
        let log = log_of(grade(&dir).env("MARKWELL_SANDBOX", level));
        assert!(log.contains(USED) && passing(&dir).len() == 7, "{level}: {log}");
    }
    dir.write("class/s7/main.cpp", "#include <unistd.h>\nint main() { sleep(30); }");
    let mut child = grade(&dir).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_for(|| temporary_files(&dir).iter().any(|name| name.ends_with(".gch")).then_some(()));
    child.kill().unwrap();
    child.wait().unwrap();
    wait_for(|| temporary_files(&dir).is_empty().then_some(()));
}

#[test]
#[ignore = "needs g++"]
fn function_cases_share_the_harness_and_the_headers() {
    let suite = "program = \"f.cpp\"\ncase = [{ call = \"word()\", returns = \"'aa'\" }]";
    let dir = TestDir::with_suite(suite);
    let source = "#include <string>\nstd::string word() { return std::string(NUMBER, 'a'); }\n\
        int main() {}";
    add_class(&dir, "f.cpp", source);
    let log = log_of(&mut grade(&dir));
    assert!(log.contains(&format!("{USED} markwell-calls.cpp, markwell-main.cpp")), "{log}");
    assert_eq!(passing(&dir), [2]);
}

#[test]
#[ignore = "needs g++ and GoogleTest"]
fn a_test_file_gets_its_framework_precompiled() {
    let suite = "program = \"f.h\"\nframework = \"googletest\"\ntests = [\"test.cpp\"]";
    let dir = TestDir::with_suite(suite);
    let tests =
        "#include <gtest/gtest.h>\n#include \"f.h\"\nTEST(F, Two) { EXPECT_TRUE(f() == 2); }";
    dir.write("testcases/a/test.cpp", tests).write("reference/a/f.h", "int f() { return 2; }");
    add_class(&dir, "f.h", "inline int f() { return NUMBER; }");
    let log = log_of(&mut grade(&dir));
    assert!(log.contains("precompiled gtest/gtest.h") && log.contains(USED), "{log}");
    assert_eq!(passing(&dir), [2]);
}

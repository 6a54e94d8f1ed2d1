//! Imported VPL cases keep their verdicts and their marks.

use std::fmt::Write;

use super::{as_people_save, grade_all, import, scores};
use crate::support::{TestDir, verdicts};

const ECHO: &str = "import sys\nsys.stdout.write(sys.stdin.read())\n";

fn imported(cases: &str, more: &[&str]) -> TestDir {
    let dir = TestDir::new();
    import(dir.write("vpl_evaluate.cases", cases), "vpl_evaluate.cases", more).exits(0);
    dir
}

#[test]
fn each_kind_of_output_matches_as_in_vpl() {
    let rows = [
        (r#""1 2 3 ""#, "1 2 3 ", true),
        (r#""1 2 3 ""#, "1 2 3 \n", true),
        (r#""1 2 3 ""#, "1 2 3", false),
        (r#""go""#, "go\n\n", false),
        ("\"go\n\"", "go", false),
        (r#"*"done""#, "all done\n", true),
        (r#"*"done""#, "done now\n", false),
        ("7", "The answer is 7\n", true),
        ("7", "127", false),
        ("7", "-7", false),
        ("7", "7.0", false),
        ("7", "case 1: 7", false),
        ("* 7", "case 1: 7", true),
        ("3.1416", "pi=3.14159", true),
        ("3.1416", "3.14", false),
        ("0.0", "0.00001", true),
        ("Is Valid", "it is VALID!\n", true),
        ("valid", "invalid", false),
        ("é", "É", false),
        ("/^a.c$/", "a\nc", true),
        ("/^b$/m", "a\nb\nc", true),
        ("/^B/i", "a\nb", false),
    ];
    let mut cases = "input end=END\n".to_owned();
    for (expected, printed, _) in rows {
        writeln!(cases, "case={expected:?}\ninput={printed}END\noutput={expected}").unwrap();
    }
    let student = &grade_all(&imported(&cases, &[]), &[ECHO])[0];
    for (row, verdict) in rows.iter().zip(verdicts(student)) {
        assert_eq!(verdict == "pass", row.2, "{row:?}");
    }
    assert_eq!(verdicts(student).len(), rows.len());
}

#[test]
fn reductions_are_subtracted_from_the_full_grade() {
    let cases = "case=a\ngrade reduction=10%\ninput=1\noutput=1\n\
                 case=b\ngrade reduction=100%\ninput=2\noutput=2\n\
                 case=c\ninput=3\noutput=3\noutput=three\n";
    let wrong_on =
        |n| format!("n = int(input())\nprint(0 if n == {n} else 'three' if n == 3 else n)\n");
    let programs = [wrong_on(0), wrong_on(1), wrong_on(2), wrong_on(3)];
    let programs = programs.each_ref().map(String::as_str);
    assert_eq!(scores(&imported(cases, &["--marks", "30"]), &programs), [30.0, 27.0, 0.0, 20.0]);
}

#[test]
fn arguments_error_output_and_exit_codes_keep_their_meaning() {
    let cases = "case=a\nprogram arguments='x y' z\noutput=\"x y|z\"\n\
                 case=b\nexpected exit code=4\nfail message=Think again\noutput=never\n";
    let program =
        |status| format!("import sys\nsys.stderr.write('|'.join(sys.argv[1:]))\nexit({status})\n");
    let dir = imported(cases, &[]);
    assert_eq!(scores(&dir, &[&program(4), &program(0)]), [10.0, 5.0]);
    let page = dir.read("out/feedback/s01.html");
    assert!(page.contains("Think again") && !page.contains("never"));
}

#[test]
fn giotes_defaults_end_markers_and_required_exit_codes_work() {
    let cases = "# Shared by all\ngrade reduction = 5\ntime limit = 3\npass message = Well done\n\
                 case = a\nmultiline end = EOT\ninput = x\noutput = 1\nEOT\noutput = /^x.output = 1/\n\
                 case = b\ninput = 5\noutput = \"5\"\nexpected exit code = -3\n";
    let dir = TestDir::new();
    import(dir.write("cases", cases), "cases", &[]).exits(0).says("GIOTES").says("pass message");
    assert_eq!(scores(&dir, &[ECHO, &format!("{ECHO}exit(3)\n")]), [5.0, 10.0]);
    assert!(dir.read("testcases/a/cases.toml").contains("timeout = 3"));
}

#[test]
fn skipped_cases_are_listed_and_nothing_is_run() {
    let cases = "colour=red\ncase=kept\noutput=1\n\
                 case=script\nprogram to run=./touch.sh\noutput=1\n\
                 case=other\nvariation=B\noutput=2\n\
                 case=twice\noutput=/(a)\\1/\n";
    let dir = TestDir::new();
    dir.write("touch.sh", "#!/bin/sh\ntouch output\n");
    let output = import(dir.write("cases", cases), "cases", &[]).exits(0).says("Imported 1 case ");
    let rubric = dir.read("rubrics/a.toml");
    for words in ["colour=red", "touch.sh", "--variation B", "backreference"] {
        assert!(
            output.stderr.contains(words) && rubric.contains(words),
            "{words}: {}",
            output.stderr
        );
    }
    assert!(!dir.path("output").exists());
    import(&dir, "cases", &["--variation", "b"]).exits(2).says("--force");
    import(&dir, "cases", &["--variation", "b", "--force"]).exits(0).says("Imported 2 cases");
}

#[test]
fn encoding_and_line_endings_do_not_change_the_import() {
    let cases = "case=café\ninput=1\n2\noutput=\"naïve\n3\n\"\n";
    let clean = imported(cases, &[]).read("testcases/a/cases.toml");
    for bytes in as_people_save(cases).into_iter().chain([cases.replace('\n', "\r").into()]) {
        let dir = TestDir::new();
        import(dir.write("mes tests/é.cases", bytes), "mes tests/é.cases", &[]).exits(0);
        assert_eq!(dir.read("testcases/a/cases.toml"), clean);
    }
}

#[test]
fn a_failed_import_writes_nothing() {
    let many = "case=a\noutput=1\n".repeat(10_001);
    for (bytes, cause) in [
        (&b""[..], "no case to import"),
        (b"case=caf\xe9\noutput=1\n", "save the file as UTF-8"),
        (b"PK\x03\x04", "unpack it"),
        (many.as_bytes(), "more than 10000 cases"),
    ] {
        let dir = TestDir::new();
        import(dir.write("cases", bytes), "cases", &[]).exits(2).says(cause);
        assert!(!dir.path("rubrics").exists() && !dir.path("testcases").exists());
    }
    import(&TestDir::new(), "absent", &[]).exits(2).says("absent");
    TestDir::new()
        .run(&["import", "x", "--as", "../a", "--program", "a.py"])
        .exits(2)
        .says("an id");
}

#[test]
fn prompts_before_the_last_input_and_carriage_returns_do_not_count() {
    let dir = imported("case=a\ninput=2\n3\noutput=5\ncase=b\ninput=1\n1\noutput=\"2\n\"\n", &[]);
    let prompts = "a = int(input('Number 1: '))\nb = int(input('Number 2: '))\nprint(a + b)";
    let programs =
        [prompts, &prompts.replace('+', "*"), "print(int(input()) + int(input()), end='\\r\\n')"];
    assert_eq!(scores(&dir, &programs), [10.0, 0.0, 10.0]);
}

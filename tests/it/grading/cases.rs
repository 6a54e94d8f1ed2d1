//! What a case can give and expect, and each way to compare.

use super::{check, expecting, printing};
use crate::support::{TestDir, item, student, verdicts};

fn verdict(cases: &str, source: &str) -> String {
    verdicts(&check(cases, source, &["--json"]).json()["students"][0]).join(" ")
}

/// The verdict on each of `outputs`, all in one suite.
fn passes(expected: &str, keys: &str, outputs: &[&str]) -> Vec<bool> {
    let case = |output| format!("[[case]]\nstdin = {output:?}\nstdout = {expected:?}\n{keys}\n");
    let cases: String = outputs.iter().map(case).collect();
    let echo = "import sys\nsys.stdout.write(sys.stdin.read())\n";
    verdict(&cases, echo).split(' ').map(|verdict| verdict == "pass").collect()
}

#[test]
fn lenient_modes_never_match_part_of_the_output() {
    for mode in ["exact", "ignore-trailing-space", "tokens", "numbers", "regex"] {
        let found = passes("7", &format!("compare = {mode:?}"), &["7", "127", "-7", "7.5", "7 7"]);
        assert_eq!(found, [true, false, false, false, false], "{mode}");
    }
    assert_eq!(passes("7", "compare = 'contains'", &["127", "8"]), [true, false]);
}

#[test]
fn a_final_line_feed_gets_one_verdict_whatever_precedes_it() {
    let modes = [
        ("exact", false),
        ("ignore-trailing-space", true),
        ("tokens", true),
        ("numbers", true),
        ("contains", true),
    ];
    for (mode, right) in modes {
        for text in ["go", "go?", "go "] {
            assert_eq!(
                passes(text, &format!("compare = {mode:?}"), &[&format!("{text}\n")]),
                [right],
                "{mode} {text:?}"
            );
        }
    }
}

#[test]
fn each_lenient_mode_ignores_only_its_own_difference() {
    let outputs = ["a 1.0\n", "a 1.0  \n\n", "a\n1.0", "a 1.004\n", "A 1.0\n", "a 1.02\n"];
    let under = |keys| {
        passes("a 1.0\n", keys, &outputs)
            .iter()
            .map(|&pass| if pass { '+' } else { '-' })
            .collect::<String>()
    };
    assert_eq!(under(""), "+-----");
    assert_eq!(under("compare = 'ignore-trailing-space'"), "++----");
    assert_eq!(under("compare = 'tokens'"), "+++---");
    assert_eq!(under("compare = 'numbers'\ntolerance = 0.01"), "++++--");
    assert_eq!(under("ignore_case = true"), "+---+-");
}

#[test]
fn any_of_several_outputs_is_accepted() {
    let case = "[[case]]\nstdout_any = ['yes', 'y']\n";
    assert_eq!(verdict(case, &printing("y")), "pass");
    assert_eq!(verdict(case, &printing("ye")), "wrong-output");
}

#[test]
fn input_is_never_echoed() {
    assert_eq!(verdict(&expecting("42\n", "stdin = \"21\\n\""), "print(2 * int(input()))"), "pass");
}

#[test]
fn a_crash_fails_despite_correct_output_unless_that_status_is_expected() {
    let source = "print('ok')\nraise SystemExit(3)\n";
    assert_eq!(verdict(&expecting("ok\n", ""), source), "error");
    assert_eq!(verdict(&expecting("ok\n", "exit = 3"), source), "pass");
    assert_eq!(verdict(&expecting("ok\n", "exit = 3"), "print('ok')"), "error");
}

#[test]
fn a_case_passes_arguments_and_files_and_checks_output_files() {
    let dir = TestDir::with_suite(
        "program = 'main.py'\n[[case]]\nargs = ['in put.txt']\nstdin_file = 'one.in'\nstdout_file = 'one.out'\n\
         files = { 'in put.txt' = 'abc' }\nexpect_files = { 'out.txt' = 'ABC' }\n",
    );
    dir.write("testcases/a/one.in", "x\n").write("testcases/a/one.out", "xx\n");
    let start = "import sys\nprint(input() * 2)\ntext = open(sys.argv[1]).read()\n";
    dir.write("class/right/main.py", format!("{start}open('out.txt', 'w').write(text.upper())"));
    dir.write("class/wrong/main.py", format!("{start}open('out.txt', 'w').write(text)"));
    dir.write("class/none/main.py", start);
    let results = dir.grade();
    assert_eq!(verdicts(student(&results, "right")), ["pass"]);
    assert_eq!(student(&results, "wrong")["cases"][0]["cause"], "different letter case");
    assert_eq!(student(&results, "none")["cases"][0]["cause"], "a file was not written");
    assert!(!dir.path("class/right/out.txt").exists());
}

#[test]
fn a_checker_decides_the_verdict_and_its_crash_is_not_graded() {
    let dir =
        TestDir::with_suite("program = 'main.py'\nchecker = 'even.py'\n[[case]]\nstdin = ''\n");
    dir.write("testcases/a/even.py", "import sys\nif int(open(sys.argv[3]).read()) % 2:\n    print('That is odd.')\n    sys.exit(1)\n");
    for (id, output) in [("even", "4"), ("odd", "5"), ("word", "four")] {
        dir.write(&format!("class/{id}/main.py"), printing(output));
    }
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(3).says("the checker gave no verdict");
    let results = dir.json("out/results.json");
    assert_eq!(student(&results, "even")["score"], 10);
    assert_eq!(student(&results, "odd")["score"], 0);
    assert!(dir.read("out/feedback/odd.html").contains("That is odd."));
    assert_eq!(student(&results, "word")["status"], "not-graded");
    assert!(item(student(&results, "word"), "main")["score"].is_null());
}

#[test]
fn check_gives_up_after_three_time_limits_and_grade_only_if_asked() {
    let cases = "[[case]]\nstdout = 'x'\n".repeat(5);
    let dir = TestDir::with_suite(&format!("program = 'main.py'\ntimeout = 0.1\n{cases}"));
    dir.write("class/s/main.py", "for _ in range(10**9): pass\n");
    dir.run(&["check", "a", "class/s"]).exits(1).says("gave up after 3 time limits");
    assert_eq!(verdicts(student(&dir.grade(), "s")), ["time-limit"; 5]);
    dir.write(
        "testcases/a/main.toml",
        format!("program = 'main.py'\ntimeout = 0.1\ngive_up_after = 2\n{cases}"),
    );
    assert_eq!(
        verdicts(student(&dir.grade(), "s")),
        ["time-limit", "time-limit", "not-run", "not-run", "not-run"]
    );
}

#[test]
fn terminal_and_after_last_input_judge_as_vpl_does() {
    let asks = "a = input('First? ')\nprint(int(a) + int(input('Second? ')))";
    for (keys, source, status) in [
        ("", asks, 1),
        ("after_last_input = true", asks, 0),
        ("after_last_input = true", "input()\nprint(3)\ninput()\nprint(4)", 1),
        ("", "print(3, end='\\r\\n')", 1),
        ("terminal = true", "print(3, end='\\r\\n')", 0),
    ] {
        check(&expecting("3\n", &format!("stdin = \"1\\n2\\n\"\n{keys}")), source, &[])
            .exits(status);
    }
}

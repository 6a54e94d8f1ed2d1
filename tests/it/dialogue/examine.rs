//! `markwell examine`, with which an instructor debugs an examiner.

use crate::support::TestDir;

const SUITE: &str = "program = 'main.py'\nexaminer = 'e.py'\n\
                     case = [{ name = 'doubles' }, { name = 'is polite', hidden = true }]";
const PLAY: &str = "import markwell, sys\nrun = markwell.play('With 21', lambda timeline: '21')\n";

fn course(examiner: &str) -> TestDir {
    let dir = TestDir::with_suite(SUITE);
    dir.write("testcases/a/e.py", format!("{PLAY}{examiner}"));
    dir.write("reference/a/main.py", "print(2 * int(input('Number? ')))");
    dir
}

#[test]
fn it_shows_the_runs_the_verdicts_and_what_the_examiner_printed() {
    let dir = course(
        "print('saw', run.timeline[-1].text.strip())\nprint('a remark', file=sys.stderr)\n\
         markwell.passed('doubles', 'it printed 42', run)\n\
         markwell.failed('is polite', 'no greeting', advice='Say hello.')",
    );
    let expected = "Suite main\n\n1 run:\n  0  exit  With 21\n\nVerdicts:\n  \
                    ✓ doubles: passed (run 0)\n      it printed 42\n  \
                    ✗ is polite: wrong output\n      no greeting\n      Say hello.\n\n\
                    The examiner printed:\n  saw 42\n\nThe examiner's error output:\n  a remark\n";
    assert_eq!(dir.run(&["examine", "a"]).exits(0).stdout, expected);

    dir.write("s/main.py", "input('\\x1b[2J')\nprint('\\x1b]0;title\\x07')");
    let shown = dir.run(&["examine", "a", "s", "--suite", "main", "--transcripts"]).exits(0);
    shown.says("\\x1b[2J\n      > 21\n").says("saw \\x1b]0;title\\x07");
}

#[test]
fn a_misspelt_case_is_named_and_leaves_the_work_not_graded() {
    let dir = course("markwell.passed('doubles', 'yes')\nmarkwell.unsure('is polit', 'maybe')");
    let shown = dir.run(&["examine", "a"]).exits(3).says("is polite: no verdict");
    shown.says("`is polit`: did you mean `is polite`?");
}

#[test]
fn a_crash_keeps_its_whole_traceback_and_all_that_came_before() {
    let calls: String = (0..30).map(|n| format!("def f{n}(_): return f{}(_)\n", n + 1)).collect();
    let dir = course(&format!(
        "{calls}print('before')\nmarkwell.passed('doubles', 'yes')\nmarkwell.play('Second', f0)"
    ));
    let shown = dir.run(&["examine", "a"]).exits(3).says("in f15").says("NameError");
    shown.says("  before\n").says("doubles: passed").says("1  unfinished  Second");

    let dir = course("print('before')\nmarkwell.play('Second', lambda _: markwell.text())");
    dir.run(&["examine", "a"]).exits(3).says("  before\n").says("while a prompt waited");
}

#[test]
fn a_program_that_is_missing_or_does_not_compile_is_no_error_of_the_examiner() {
    let dir = course("");
    dir.write("broken/main.py", "print(").write("empty/picture.png", "");
    dir.run(&["examine", "a", "broken"]).exits(0).says("doubles: compile error");
    dir.run(&["examine", "a", "empty"]).exits(0).says("The suite needs main.py");
}

#[test]
fn a_wrong_call_is_rejected_with_a_fix() {
    let dir = TestDir::with_suite(SUITE);
    dir.write("testcases/a/e.py", "");
    dir.write("testcases/a/plain.toml", "program = 'main.py'\n[[case]]\nstdout = ''");
    dir.run(&["examine", "a"]).exits(2).says("save a solution in reference/a/");
    dir.run(&["examine", "a", "--suite", "man"]).exits(2).says("did you mean `main`?");
    dir.run(&["examine", "a", "--suite", "plain"]).exits(2).says("`plain` has no examiner");
}

#[test]
fn an_examiner_that_reads_its_own_input_fails_at_once() {
    course("input()").run(&["examine", "a"]).exits(3).says("EOFError");
}

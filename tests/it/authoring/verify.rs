//! `verify`: the reference, known-wrong submissions and mutants.

use super::dir_with;
use crate::support::TestDir;

const WEAK: &str =
    "generate = { stdin = \"{2 of 1..9}\\n\" }\n[[case]]\nstdin = \"1 2\\n\"\nstdout = \"2\\n\"\n";

#[test]
fn a_reference_that_loses_a_mark_fails() {
    dir_with(&WEAK.replace("stdout = \"2", "stdout = \"3"))
        .run(&["verify"])
        .exits(1)
        .says("case 1");
}

#[test]
fn a_known_wrong_submission_must_earn_what_is_declared() {
    let dir = dir_with(WEAK);
    for (find, replace, status) in [("max", "min", 0), ("same", "equal", 1)] {
        let edits =
            format!("edits = [{{ file = 'main.py', find = '{find}', replace = '{replace}' }}]");
        dir.write(
            "testcases/a/wrong/wrong.toml",
            format!("[[wrong]]\nname = 'w'\nwhy = 'x'\nitems = {{ main = 0 }}\n{edits}"),
        );
        dir.run(&["verify", "a"]).exits(status);
    }
}

#[test]
fn a_surviving_mutant_is_shown_with_a_case_that_then_catches_it() {
    let dir = dir_with(WEAK);
    dir.write(
        "reference/a/main.py",
        "a, b = map(int, input().split())\nprint(0 if a >= b else b)\n",
    );
    dir.write(
        "testcases/a/main.toml",
        dir.read("testcases/a/main.toml") + "[[case]]\nstdin = \"5 3\\n\"\nstdout = \"0\\n\"\n",
    );
    let output = dir.run(&["verify", "a", "--mutants"]).exits(1).says("+print(0 if a > b else b)");
    let offered = output.stdout.lines().skip_while(|line| line.trim() != "[[case]]");
    let offered: Vec<&str> = offered.take_while(|line| !line.is_empty()).collect();
    dir.write("testcases/a/main.toml", dir.read("testcases/a/main.toml") + &offered.join("\n"));
    dir.run(&["verify", "a", "--mutants"]).exits(0);
}

#[test]
fn an_equivalent_mutant_in_c_passes_once_it_is_listed_as_harmless() {
    let dir = TestDir::with_suite(
        "program = 'main.c'\ncase = [{ stdin = '2 1', stdout = '2' }, { stdin = '1 2', stdout = '2' }]",
    );
    let line = r#"printf("%d", a > b ? a : b);"#;
    dir.write("reference/a/main.c", format!("#include <stdio.h>\nint main(void) {{\nint a, b;\nscanf(\"%d %d\", &a, &b);\n{line}\n}}\n"));
    dir.run(&["verify", "a", "--mutants"]).exits(1).says("a >= b");
    let entry = format!(
        "[[harmless]]\nfile = 'main.c'\nline = '{line}'\nbecomes = '{}'\n",
        line.replace('>', ">=")
    );
    for (why, status) in [("", 2), ("Equal numbers print alike.", 0)] {
        dir.write("testcases/a/wrong/harmless.toml", format!("{entry}why = '{why}'"));
        dir.run(&["verify", "a", "--mutants"]).exits(status);
    }
}

#[test]
fn a_flaky_or_slow_reference_gives_a_warning() {
    let dir = dir_with("compare = 'regex'\n[[case]]\nstdout = '.*\\n'");
    dir.write("reference/a/main.py", "import os\nprint(os.urandom(8).hex())");
    dir.run(&["verify", "a"]).exits(0).says("warning").says("not deterministic");
    dir.write("reference/a/main.py", "import random\nprint(random.random())");
    dir.run(&["verify", "a"]).exits(0).says("depends on random numbers").says("`seed`");
    dir.write("reference/a/main.py", "import time\nwhile time.process_time() < 1.3: pass\nprint()");
    dir.run(&["verify", "a"]).exits(0).says("warning").says("limit");
}

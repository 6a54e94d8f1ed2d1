//! `verify`: the reference, known-wrong submissions and mutants.

use super::dir_with;
use crate::support::{TestDir, notebook};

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

#[test]
fn mutants_and_edits_change_the_solution_in_a_notebooks_cells() {
    let dir = TestDir::with_suite(
        "program = 'hw.ipynb'\ncells = { c1 = 'limit = 5 # SOLUTION' }\n\
         case = [{ call = 'f(1, 2)', returns = '2' }, { call = 'f(2, 1)', returns = '2' }]",
    );
    let solution = "%matplotlib inline\nunused = 1\ndef f(a, b):\n    ### BEGIN SOLUTION\n    \
                    return a if a > b else b\n    ### END SOLUTION\nf(3, 4) # SOLUTION";
    dir.write("reference/a/hw.ipynb", notebook(&["limit = 5 # SOLUTION", solution]));
    let edit = r#"{ file = "hw.ipynb", find = "N\n    return a", replace = "N\n    return 0" }"#;
    let wrong =
        format!("[[wrong]]\nname = 'w'\nwhy = 'x'\nitems = {{ main = 5 }}\nedits = [{edit}]");
    dir.write("testcases/a/wrong/wrong.toml", wrong);
    let output = dir.run(&["verify", "a", "--mutants"]).exits(1);
    let output = output.says("hw.ipynb, cell 2, line 5, in f").says("2 mutants tested: 1 caught");
    let entry = output.stdout.lines().skip_while(|line| line.trim() != "[[harmless]]");
    let entry = Vec::from_iter(entry.take(5)).join("\n");
    dir.write("testcases/a/wrong/harmless.toml", entry + "\nwhy = 'They are equal.'");
    dir.run(&["verify", "a", "--mutants"]).exits(0);
}

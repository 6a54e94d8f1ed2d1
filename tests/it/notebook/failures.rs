//! A cell that fails costs only what depends on it.

use super::{assert_review, cases, course, final_verdicts};
use crate::support::{student, verdicts};

fn suite() -> String {
    format!("cell_timeout = 0.3\n{}", cases(&[("a", "1"), ("b", "2"), ("c", "3")]))
}

#[test]
fn a_cell_that_fails_costs_only_what_it_left_undone() {
    let failures = [
        ("raises", "1 / 0", "error"),
        ("exits", "exit()", "error"),
        ("ends", "import os; os._exit(3)", "error"),
        ("loops", "for _ in range(10**7 * 5): print('x')", "time-limit"),
        ("sleeps", "import time; time.sleep(50)", "time-limit"),
        ("grows", "x = b'x' * (1 << 30)", "memory-limit"),
    ];
    let dir = course(
        &suite().replace("0.3\n", "0.3\nmemory = 64\n"),
        &[("unparsed", &["a = 1", "b = (2", "c = 3"])],
    );
    for (id, code, _) in failures {
        let cells = [&format!("a = 1\n{code}\nb = 2"), "c = 3"];
        dir.write(&format!("class/{id}/hw.ipynb"), crate::support::notebook(&cells));
    }
    let results = dir.grade();
    for (id, _, verdict) in failures {
        assert_eq!(final_verdicts(&results, id), ["pass", verdict, "pass"], "{id}");
    }
    assert_eq!(final_verdicts(&results, "unparsed"), ["pass", "compile-error", "pass"]);
}

#[test]
fn errors_name_the_cell_and_the_line() {
    let cells = ["a = 1", "def half(x):\n    return x / 0", "# Two\nb = half(4)", "c = 4"];
    let checked = course(&suite(), &[("ann", &cells)]).run(&["check", "a", "class/ann"]).exits(1);
    let checked = checked.says("`b` is not defined, because its cell failed");
    let checked =
        checked.says("hw.ipynb, cell 3, line 2\n").says("hw.ipynb, cell 2, line 2, in half");
    // The wrong value of `c` has nothing to do with that cell.
    assert_eq!(checked.stdout.matches("Error in cell 3").count(), 1);
}

#[test]
fn a_cell_that_may_work_in_jupyter_sends_its_cases_to_review() {
    let class: [(&str, &[&str]); 5] = [
        ("module", &["import absent_module\na = 1", "x = absent_module.two", "b = x", "c = 3"]),
        ("input", &["a = 1", "b = int(input())", "c = 3"]),
        ("magic", &["a = 1", "b = %sql select 2", "c = 3"]),
        ("command", &["a = 1", "!false\nb = int(open('two').read())", "c = 3"]),
        ("unrelated", &["import absent_module\na = 1", "b = 0", "c = 3"]),
    ];
    let results = course(&suite(), &class).grade();
    for (id, reason) in [
        ("module", "not installed"),
        ("input", "needs input"),
        ("magic", "a magic"),
        ("command", "shell command"),
    ] {
        assert_review(&results, id, reason);
        assert_eq!(verdicts(student(&results, id)), ["pass", "error", "pass"]);
    }
    assert_eq!(final_verdicts(&results, "unrelated"), ["pass", "wrong-output", "pass"]);
}

#[test]
fn a_case_that_hangs_or_exits_costs_no_other() {
    let cells = ["import os\ndef f(n):\n    for _ in range(n): pass\n    return 1"];
    let calls = [
        ("f(10**9)", "1"),
        ("f(1)", "1"),
        ("os._exit(0)", "1"),
        ("os.abort()", "1"),
        ("f(2)", "1"),
    ];
    let dir = course(&format!("timeout = 0.3\n{}", cases(&calls)), &[("ann", &cells)]);
    assert_eq!(
        final_verdicts(&dir.grade(), "ann"),
        ["time-limit", "pass", "error", "error", "pass"]
    );
    let dir = course(
        &format!("timeout = 0.3\ngive_up_after = 1\n{}", cases(&calls[..2])),
        &[("ann", &cells)],
    );
    assert_eq!(final_verdicts(&dir.grade(), "ann"), ["time-limit", "not-run"]);
}

#[test]
fn a_mistake_in_the_case_itself_is_not_graded() {
    let dir = course(
        "[[case]]\nscript = 'assert (a'\n[[case]]\nscript = 'assert a'",
        &[("ann", &["a = 1"])],
    );
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(3).says("own Python code has an error");
    assert_eq!(verdicts(student(&dir.json("out/results.json"), "ann")), ["not-run", "pass"]);
}

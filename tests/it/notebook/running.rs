use serde_json::json;

use super::{assert_review, cases, course, final_verdicts};
use crate::support::{TestDir, as_people_save, notebook};

#[test]
fn cells_run_in_order_and_saved_outputs_count_for_nothing() {
    let cells = ["total = 1", "def f(x):\n    return x * total", "total += 2"];
    let dir = course(&cases(&[("total", "3"), ("f(2)", "6")]), &[("ann", &cells)]);
    let output = json!({"output_type": "execute_result", "data": {"text/plain": "3"}});
    let forged = json!({"cells": [
        {"cell_type": "code", "source": "total = 0\ntotal", "outputs": [output]},
        {"cell_type": "markdown", "source": "total = 3"},
        {"cell_type": "code", "source": "total = 3", "metadata": {"tags": ["skip-execution"]}},
    ]});
    dir.write("class/bob/hw.ipynb", forged.to_string());
    for (number, saved) in as_people_save(&notebook(&cells)).into_iter().enumerate() {
        dir.write(&format!("class/saved{number}/hw.ipynb"), saved);
    }
    let results = dir.grade();
    for id in ["ann", "saved0", "saved1", "saved2"] {
        assert_eq!(final_verdicts(&results, id), ["pass", "pass"]);
    }
    assert_eq!(final_verdicts(&results, "bob"), ["wrong-output", "error"]);
}

#[test]
fn magics_and_display_work_warm_and_cold() {
    let cells = [
        "!pip install nothing\n%pip install nothing\n%load_ext autoreload\na = 1",
        "pip install nothing",
        "%%time\nb = 2\n%time c = b + 1\n%timeit b\nlen?",
        "%%writefile helper.py\nd = 4",
        "from helper import d\nlines = !echo {d}; echo $b",
        "from IPython.display import Markdown, display\ndisplay(Markdown('# a'), 1)\ne = 5",
        "import otter\ngrader = otter.Notebook()\ngrader.check('q1')\nf = 6",
        "import asyncio\ng = await asyncio.sleep(0, 7)",
        "import inspect\ndef h():\n    return 8",
    ];
    let calls = [("a, b, c, d, e, f, g", "1, 2, 3, 4, 5, 6, 7"), ("lines", "['4', '2']")];
    let suite = cases(&calls) + &cases(&[("'return 8' in inspect.getsource(h)", "True")]);
    let dir = course(&suite, &[("ann", &cells)]);
    dir.run(&["check", "a", "class/ann"]).exits(0);
    dir.run(&["check", "a", "class/ann", "--cold"]).exits(0);
}

#[test]
fn a_notebook_reads_input_and_prints_like_any_program() {
    let cells = ["%matplotlib inline\nn = int(input())", "1 / 0", "n\nprint(n * 2)\nn"];
    let dir = course("[[case]]\nstdin = \"4\\n\"\nstdout = \"8\\n\"", &[("ann", &cells)]);
    assert_eq!(final_verdicts(&dir.grade(), "ann"), ["pass"]);
}

#[test]
fn a_call_has_its_own_input_output_and_files() {
    let cells =
        ["print('loading')", "def f():\n    print(input())\n    open('out', 'w').write('x')"];
    let case =
        "[[case]]\ncall = 'f()'\nstdin = 'hi'\nstdout = \"hi\\n\"\nexpect_files = { out = 'x' }\n";
    let suite = format!("output_limit = 1\n{case}[[case]]\nscript = 'print(\"x\" * 2000)'");
    let results = course(&suite, &[("ann", &cells)]).grade();
    assert_eq!(final_verdicts(&results, "ann"), ["pass", "output-limit"]);
}

#[test]
fn students_may_choose_between_a_notebook_and_a_script() {
    let dir = TestDir::with_suite(&format!("program = 'hw.ipynb|hw.py'\n{}", cases(&[("a", "1")])));
    dir.write("class/ann/hw.ipynb", notebook(&["a = 1"])).write("class/bob/hw.py", "a = 1");
    let results = dir.grade();
    assert_eq!(["ann", "bob"].map(|id| final_verdicts(&results, id)), [["pass"], ["pass"]]);
}

#[test]
fn a_damaged_notebook_or_one_for_another_kernel_needs_review() {
    let dir = course(&cases(&[("a", "1")]), &[]);
    let for_r = json!({"metadata": {"kernelspec": {"language": "R"}}, "cells": []});
    dir.write("class/cut/hw.ipynb", &notebook(&["a = 1"])[..40])
        .write("class/plain/hw.ipynb", "a = 1");
    dir.write("class/r/hw.ipynb", for_r.to_string());
    let results = dir.grade();
    assert_review(&results, "cut", "hw.ipynb can't be read as a notebook");
    assert_review(&results, "plain", "line 1 column 1");
    assert_review(&results, "r", "a kernel for R");
}

#[test]
fn record_fills_in_values_from_a_reference_notebook() {
    let dir = course("[[case]]\ncall = 'sum'\n[[case]]\nscript = 'assert sum + 1 == 4'\n", &[]);
    dir.write("reference/a/hw.ipynb", notebook(&["sum = 1 + 2"]));
    dir.run(&["record", "a"]).exits(0);
    assert!(dir.read("testcases/a/main.toml").contains("returns = \"3\""));
    dir.run(&["verify", "a"]).exits(0);
}

#[test]
fn keys_in_the_wrong_suite_are_errors() {
    for (suite, error) in [
        (
            "program = 'a.py'\ncell_timeout = 3\n[[case]]\ncall = 'a'",
            "unless the program is a notebook",
        ),
        ("program = 'a.py'\n[[case]]\ncall = 'a'\nafter = 'b'", "unless the program is a notebook"),
        ("program = 'a.ipynb'\n[[case]]\ndemo = 'a'", "`demo` has no effect on a notebook"),
        (
            "program = 'a.ipynb'\ncells = { a = 1 }\n[[case]]\ncall = 'a'",
            "must be a string of code",
        ),
        ("program = 'a.ipynb'\n[[case]]\ncall = 'a'\nafter = 'b'\nbefore = 'c'", "has both"),
    ] {
        TestDir::with_suite(suite).run(&["verify", "a"]).exits(2).says(error);
    }
}

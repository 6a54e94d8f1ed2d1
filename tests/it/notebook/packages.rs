//! The time to import a suite's `packages` is not the student's.

use super::{assert_review, cases, course, final_verdicts};
use crate::support::{CommandOutput, TestDir};

const SLOW: &str = "import time\nwhile time.process_time() < 0.6: pass\none = 1\n";

#[test]
fn a_slow_package_is_free_only_if_the_suite_lists_it() {
    let grade = |packages: &str| {
        let case = cases(&[("f()", "1")]);
        let dir =
            TestDir::with_suite(&format!("program = 'a.py'\ntimeout = 0.3\n{packages}\n{case}"));
        let folder = if packages.is_empty() { "class/ann" } else { "library" };
        dir.write(&format!("{folder}/slow.py"), SLOW);
        dir.write("class/ann/a.py", "import slow\ndef f():\n    return slow.one\n");
        let mut command = dir.command(&["grade", "a", "class", "--out", "out"]);
        CommandOutput::of(command.env("PYTHONPATH", dir.path("library"))).exits(0);
        dir.json("out/results.json")
    };
    assert_eq!(final_verdicts(&grade("packages = ['slow']"), "ann"), ["pass"]);
    assert_review(&grade(""), "ann", "line 1 of a.py did not finish");
}

#[test]
#[ignore = "needs pandas and matplotlib"]
fn pandas_and_matplotlib_fit_short_limits_and_give_the_same_numbers_warm_and_cold() {
    let cells = [
        "import matplotlib.pyplot as plt, numpy as np, pandas as pd",
        "n = np.random.randint(1000)",
    ];
    let keys = "packages = ['pandas', 'matplotlib']\ntimeout = 0.2\ncell_timeout = 0.2\n";
    let printed = "[[case]]\nstdout = ''\n";
    let dir =
        course(&format!("{keys}{}{printed}", cases(&[("int(n)", "684")])), &[("ann", &cells)]);
    dir.run(&["check", "a", "class/ann"]).exits(0);
    dir.run(&["check", "a", "class/ann", "--cold"]).exits(0);
}

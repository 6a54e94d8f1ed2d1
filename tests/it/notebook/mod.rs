//! Notebooks as programs.

use serde_json::Value;

use crate::support::{TestDir, notebook, student, verdicts};

/// A course whose suite has these keys and cases for `hw.ipynb`, and a class of these notebooks.
fn course(suite: &str, class: &[(&str, &[&str])]) -> TestDir {
    let dir = TestDir::with_suite(&format!("program = \"hw.ipynb\"\n{suite}"));
    for (id, cells) in class {
        dir.write(&format!("class/{id}/hw.ipynb"), notebook(cells));
    }
    dir
}

fn verdicts_of<'a>(results: &'a Value, id: &str) -> Vec<&'a str> {
    verdicts(student(results, id))
}

#[test]
fn cells_run_in_order() {
    let suite = "[[case]]\ncall = 'total'\nreturns = '3'\n[[case]]\ncall = 'f(2)'\nreturns = '6'";
    let cells = ["total = 1", "def f(x):\n    return x * total", "total += 2"];
    let results = course(suite, &[("ann", &cells)]).grade();
    assert_eq!(verdicts_of(&results, "ann"), ["pass", "pass"]);
}

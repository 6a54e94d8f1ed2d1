//! An nbgrader source notebook gives nbgrader's marks, and a kit with nothing secret.

use serde_json::{Value, json};

use super::SECRET;
use super::kit::files;
use super::notebooks::{cell, import, marks, notebook, replace};
use crate::support::{TestDir, as_people_save};

fn flagged(kind: &str, id: &str, mut flags: Value, source: &str) -> Value {
    flags["grade_id"] = id.into();
    let mut cell = cell(kind, source);
    cell["metadata"]["nbgrader"] = flags;
    cell
}

fn answer(id: &str, source: &str) -> Value {
    flagged("code", id, json!({"solution": true}), source)
}

fn test(id: &str, points: f64, source: &str) -> Value {
    flagged("code", id, json!({"grade": true, "points": points}), source)
}

fn hidden(code: &str) -> String {
    format!("\n### BEGIN HIDDEN TESTS\n{code} # zqhush\n### END HIDDEN TESTS")
}

fn source() -> String {
    let solution =
        "def double(n):\n    ### BEGIN SOLUTION\n    return n * 2 # zqhush\n    ### END SOLUTION";
    let task = "Explain.\n=== BEGIN MARK SCHEME ===\n- zqhush\n=== END MARK SCHEME ===";
    notebook(&[
        flagged("code", "data", json!({"locked": true}), "total = int(open('data/n.txt').read())"),
        answer("double", solution),
        test(
            "doubles",
            2.0,
            &format!(
                "assert double(1) == 2{}",
                hidden("import math\nold = total\nassert double(5) == 10")
            ),
        ),
        answer("add", "total += 1 # zqhush"),
        test(
            "adds",
            1.0,
            &format!(
                "assert total > 0{}",
                hidden("from key import STEP\nassert total == old + STEP")
            ),
        ),
        test("partly", 4.0, "sum(math.isclose(double(n), n + n) for n in range(4))"),
        flagged("markdown", "why", json!({"grade": true, "solution": true, "points": 3}), SECRET),
        flagged("markdown", "task", json!({"task": true, "locked": true, "points": 1}), task),
    ])
}

fn course() -> TestDir {
    let dir = TestDir::new();
    dir.write("source/ps/hw.ipynb", source()).write("source/ps/data/n.txt", "7");
    dir.write("source/ps/key.py", "STEP = 1 # zqhush").write("source/ps/hw.html", SECRET);
    import(&dir, "source/ps").exits(0).says("2 manual items, worth 11");
    dir
}

#[test]
fn each_test_cell_gives_its_points() {
    let dir = course();
    let wrong = replace(&source(), "n * 2", "n * 2 if n < 3 else 0");
    let edited =
        replace(&replace(&wrong, "assert double(5) == 10", ""), "total += 1", "total += 2");
    dir.write("class/right/hw.ipynb", source()).write("class/wrong/hw.ipynb", wrong);
    dir.write("class/edited/hw.ipynb", replace(&edited, "open('data/n.txt').read()", "'6'"));
    let results = dir.grade();
    for (id, expected) in [("right", "2 1 4"), ("wrong", "0 1 3"), ("edited", "0 0 3")] {
        assert_eq!(marks(&results, id, &["doubles", "adds", "partly"]), expected, "{id}");
    }
    assert_eq!(marks(&results, "right", &["why", "task"]), "null null");
}

#[test]
fn the_kit_has_the_notebook_without_its_secrets() {
    let dir = course();
    dir.run(&["pack", "a", "--out", "kit"]).exits(0);
    let kit = files(&dir, "kit");
    assert_eq!(kit.iter().find(|(_, text)| text.contains(SECRET)), None);
    assert_eq!(kit["data/n.txt"], "7");
    assert!(kit["hw.ipynb"].contains(r#""    raise NotImplementedError()""#));
    let check = ["check", "a", "kit", "--course", "kit"];
    dir.run(&check).exits(1).says("✗ doubles");
    dir.write(
        "kit/hw.ipynb",
        replace(&kit["hw.ipynb"], "    raise NotImplementedError()", "    return n + n"),
    );
    dir.run(&check).exits(0);
    dir.write("kit/hw.ipynb", replace(&dir.read("kit/hw.ipynb"), "n + n\"", "n * n\""));
    dir.run(&check).exits(1).says("✗ doubles ");
}

#[test]
fn a_reference_with_doubtful_markers_is_not_handed_out() {
    let dir = course();
    dir.write("reference/a/hw.ipynb", replace(&source(), "### END SOLUTION", ""));
    dir.run(&["pack", "a"]).exits(2).says("hw.ipynb, cell 2").says("no `END SOLUTION`");
    dir.write("reference/a/hw.ipynb", notebook(&[cell("code", SECRET)]));
    dir.run(&["pack", "a"]).exits(0).says("marks no solution");
    assert!(!dir.path("a-kit/hw.ipynb").exists());
}

#[test]
fn a_notebook_as_people_save_it_gives_the_same_course() {
    let dir = course();
    let written = || ["rubrics", "testcases", "reference"].map(|folder| files(&dir, folder));
    let expected = written();
    for variant in as_people_save(&source().replace("\\n", "\\r\\n")) {
        dir.write("source/ps/hw.ipynb", variant);
        import(&dir, "source/ps/hw.ipynb").exits(0);
        assert_eq!(written(), expected);
    }
}

#[test]
fn a_folder_keeps_each_notebook_and_the_courses_own_markers() {
    let dir = TestDir::new();
    let config = "c.ClearHiddenTests.begin_test_delimeter = 'SHUT'\n\
                  c.ClearHiddenTests.end_test_delimeter = 'OPEN'\nc.Execute.timeout = 90";
    dir.write("nbgrader_config.py", config);
    dir.write("source/ps/one.ipynb", notebook(&[test("t", 1.0, "# SHUT\nassert a\n# OPEN")]));
    dir.write("source/ps/two.ipynb", notebook(&[test("t", 2.0, "import numpy, os\n%matplotlib")]));
    import(&dir, "source/ps").exits(0).says("2 cases (1 hidden), worth 3");
    assert!(dir.read("rubrics/a.toml").contains("id = \"two-t\""));
    assert!(dir.read("testcases/a/two.toml").contains("[\"matplotlib\", \"numpy\"]\ntimeout = 90"));
}

#[test]
fn a_mistake_names_its_cell() {
    let dir = TestDir::new();
    for (text, error) in [
        (notebook(&[test("t", 1.0, "### AUTOTEST f(1)")]), "--source_with_tests"),
        (notebook(&[test("t", 1.0, "a"), test("t", 1.0, "b")]), "cell 2: two cells have the id"),
        (notebook(&[test("t", -1.0, "a")]), "no valid number of points"),
        (notebook(&[cell("code", "a")]), "no tests and no points"),
        (source()[..200].to_owned(), "can't be read as a notebook"),
    ] {
        dir.write("hw.ipynb", text);
        import(&dir, "hw.ipynb").exits(2).says(error);
    }
}

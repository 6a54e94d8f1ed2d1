//! An otter notebook gives otter's marks, and a kit that needs no otter.

use serde_json::{Value, json};

use super::SECRET;
use super::kit::files;
use super::notebooks::{cell, import, marks, notebook, replace};
use crate::support::{CommandOutput, TestDir};

fn ran(source: &str, result: &str) -> Value {
    let mut cell = cell("code", source);
    cell["outputs"] = json!([{"output_type": "execute_result", "data": {"text/plain": [result]}}]);
    cell
}

fn question(config: &str, solution: Value, tests: &[Value]) -> Vec<Value> {
    let raw = |text: &str| vec![cell("raw", text)];
    let end =
        vec![cell("markdown", "```otter\n# END TESTS\n```\n```otter\n# END QUESTION\n```\nNext")];
    let (begin, solution) = (raw(&format!("# BEGIN QUESTION\n{config}")), vec![solution]);
    [
        begin,
        raw("# BEGIN SOLUTION"),
        solution,
        raw("# END SOLUTION"),
        raw("# BEGIN TESTS"),
        tests.to_vec(),
        end,
    ]
    .concat()
}

fn source() -> String {
    let config = "# ASSIGNMENT CONFIG\nseed: {variable: start, autograder_value: 5}";
    let configured =
        "''' # BEGIN TEST CONFIG\npoints: 3\nfailure_message: Add one.\n''' # END TEST CONFIG\nx";
    let first = [ran(configured, "6"), ran("# HIDDEN\nzqhush = 0\nx > zqhush", "True")];
    let second = [cell("code", "x == 20"), cell("code", "for n in [1]:\n\n    assert x > n")];
    let cells = [
        vec![
            cell("raw", config),
            cell("code", "# IGNORE\nzqhush"),
            cell("code", "zqhush # IGNORE"),
        ],
        question("name: q1\npoints: 4", ran("x = start + 1 # SOLUTION zqhush", SECRET), &first),
        question(
            "name: q2\nall_or_nothing: true\ncheck_cell: no",
            cell("code", "x = 20 # SOLUTION"),
            &second,
        ),
        question("name: q3\nmanual: true\npoints: 2", cell("markdown", SECRET), &[]),
        vec![cell("code", "x = None")],
    ];
    notebook(&cells.concat())
}

#[test]
fn the_handed_out_notebook_earns_otters_points() {
    let dir = TestDir::new();
    dir.write("hw.ipynb", source());
    import(&dir, "hw.ipynb").exits(0).says("4 cases (1 hidden) and 1 manual item, worth 7");
    dir.run(&["pack", "a", "--out", "kit"]).exits(0);
    let kit = files(&dir, "kit");
    assert_eq!(kit.iter().find(|(_, text)| text.contains(SECRET)), None);
    let blank = &kit["hw.ipynb"];
    assert!(blank.contains("Type your answer here") && !blank.contains("import otter"));
    let solved = |first, second| blank.replacen("x = ...", first, 1).replacen("x = ...", second, 1);
    dir.write("class/blank.ipynb", blank).write("class/wrong.ipynb", solved("x = 1", "x = 2"));
    dir.write("class/right.ipynb", solved("x = start + 1", "x = 20"));
    let results = dir.grade();
    for (id, expected) in [("right", "4 1 null"), ("wrong", "1 0 null"), ("blank", "0 0 null")] {
        assert_eq!(marks(&results, id, &["q1", "q2", "q3"]), expected, "{id}");
    }
    dir.run(&["check", "a", "class/wrong.ipynb", "--course", "kit"]).exits(1).says("Add one.");

    let run = "import json\nfor cell in json.load(open('kit/hw.ipynb'))['cells']:\n    \
               if cell['cell_type'] == 'code': exec(''.join(cell['source']))";
    let mut python = std::process::Command::new("python3");
    CommandOutput::of(python.args(["-c", run]).current_dir(dir.path("")))
        .exits(0)
        .says("markwell check");
}

#[test]
fn tests_are_read_from_metadata_and_from_files() {
    let dir = TestDir::new();
    let code = ["import otter\ngrader = otter.Notebook()", "x = 2", "grader.check('a')", "x = 3"];
    let mut solved: Value = notebook(&code.map(|it| cell("code", it))).parse().unwrap();
    let cases = json!([{"code": ">>> x\n2", "hidden": false}, {"code": ">>> x % 2\n0"}]);
    solved["metadata"]["otter"]["tests"]["a"] =
        json!({"points": [1, 2], "suites": [{"cases": cases}]});
    let functions = "from otter.test_files import test_case\nimport math\nname = 'b'\npoints = 5\n\
        @test_case(points=1)\ndef test_x(x, absent):\n    assert math.floor(x) == 3 and not absent\n\
        @test_case(hidden=True)\ndef test_env(env):\n    assert env['x'] > 2";
    let prompts =
        "test = {'name': 'c', 'suites': [{'cases': [{'code': r'''\n    >>> x\n    3\n    '''}]}]}";
    dir.write("hw/hw.ipynb", solved.to_string())
        .write("hw/tests/b.py", functions)
        .write("hw/tests/c.py", prompts);
    import(&dir, "hw/hw.ipynb").exits(0).says("5 cases (3 hidden), worth 9");
    dir.write("class/right.ipynb", solved.to_string());
    dir.write(
        "class/wrong.ipynb",
        replace(&replace(&solved.to_string(), "x = 2", "x = 4"), "x = 3", "x = 5"),
    );
    let results = dir.grade();
    assert_eq!(marks(&results, "right", &["a", "b", "c"]), "3 5 1");
    assert_eq!(marks(&results, "wrong", &["a", "b", "c"]), "2 4 0");
}

#[test]
fn the_older_format_is_read_and_a_missing_output_is_recorded() {
    let dir = TestDir::new();
    let cells = [
        cell("markdown", "Set x.\n```\nBEGIN QUESTION\nname: q1\npoints: 2\n```"),
        cell("code", "x = 3 # SOLUTION"),
        ran("# TEST\nx > 0", "True"),
        cell("code", "## Hidden Test ##\ny = x\ny + 1"),
    ];
    dir.write("hw.ipynb", notebook(&cells));
    import(&dir, "hw.ipynb").exits(0).says("2 cases (1 hidden)").says("markwell record a");
    dir.run(&["record", "a"]).exits(0);
    assert!(dir.read("testcases/a/hw.toml").contains("call = \"y + 1\"\nreturns = \"4\""));
}

#[test]
fn a_mistake_names_its_cell() {
    let dir = TestDir::new();
    for (old, new, error) in [
        ("points: 4", "points: 2", "cell 4: the question `q1` has 2 points, but its tests have 3"),
        ("name: q2", "name: q1", "two questions are named `q1`"),
        ("name: q1", "name: [q1", "cell 4: line"),
        ("# END SOLUTION", "text", "cell 8: `# BEGIN TESTS` is out of place"),
        ("x == 20", "x ==", "not valid Python"),
    ] {
        dir.write("hw.ipynb", replace(&source(), old, new));
        import(&dir, "hw.ipynb").exits(2).says(error);
    }
}

//! Classroom tests that run pytest, unittest or Jest keep their points and their meaning.

use serde_json::json;

use super::{import, scores};
use crate::support::{TestDir, student};

const FILE: &str = "repo/.github/classroom/autograding.json";
const RIGHT: &str = "def twice(n): return 2 * n\n";
const UNITTEST: &str = "import unittest\nfrom main import twice\n\
    class Small(unittest.TestCase):\n\
    \x20   def test_one(self): self.assertEqual(twice(1), 2)\n\
    \x20   def test_one_more(self): self.assertEqual(twice(2), 4)\n\
    class SmallToo(unittest.TestCase):\n\
    \x20   def test_one(self): self.assertEqual(twice(3), 6)\n";

/// A repository whose tests have these commands, and 1, 2, 4 and so on as their points.
fn repository(commands: &[&str], files: &[(&str, &str)]) -> TestDir {
    let test = |(n, run)| json!({"name": format!("t{n}"), "run": run, "points": 1 << n});
    let tests = Vec::from_iter(commands.iter().enumerate().map(test));
    let dir = TestDir::new();
    dir.write(FILE, json!({"tests": tests}).to_string());
    for (name, text) in files {
        dir.write(&format!("repo/{name}"), text);
    }
    dir
}

/// The scores of a right program, and of those that are wrong for just 1, 2 or 3.
fn scores_by_fault(dir: &TestDir) -> Vec<f64> {
    let wrong = [1, 2, 3].map(|n| format!("def twice(n): return 2 * n + (n == {n})\n"));
    scores(dir.write("reference/a/main.py", RIGHT), &[RIGHT, &wrong[0], &wrong[1], &wrong[2]])
}

#[test]
fn each_unittest_command_is_all_or_nothing_on_the_tests_that_it_selects() {
    let commands = [
        "python3 -m unittest",
        "python -m unittest -v tests.test_main.Small.test_one",
        "python -m unittest tests.test_main.Small",
        "python -m unittest discover -s tests -k Too",
    ];
    let files = [("tests/test_main.py", UNITTEST), ("tests/__init__.py", ""), ("main.py", RIGHT)];
    let dir = repository(&commands, &files);
    import(&dir, FILE, &[]).exits(0).says("4 suites of unit tests, worth 15").says("is needed");
    assert_eq!(scores_by_fault(&dir), [15.0, 8.0, 10.0, 6.0]);
}

#[test]
#[ignore = "needs pytest"]
fn each_pytest_command_is_all_or_nothing_on_the_tests_that_it_selects() {
    let tests = "import pytest\nfrom main import twice\n\
        def test_one(one): assert twice(one) == 2\n\
        @pytest.mark.parametrize('n', [2, 3])\ndef test_one_more(n): assert twice(n) == 2 * n\n";
    let commands = [
        "pip install pytest && pytest -q",
        "python -m pytest checks/main_check.py::test_one",
        "pytest checks/main_check.py::test_one_more --tb=short",
        "pytest 'checks/main_check.py::test_one_more[3]'",
        "pytest -k 'more and not 3'",
    ];
    let files = [
        ("checks/main_check.py", tests),
        ("unused/other_check.py", "def test_fails(): assert False"),
        ("conftest.py", "import pytest\n@pytest.fixture\ndef one(): return 1\n"),
        (
            "pyproject.toml",
            "[tool.pytest.ini_options]\ntestpaths = ['checks']\npython_files = '*_check.py'\n",
        ),
    ];
    let dir = repository(&commands, &files);
    import(&dir, FILE, &[]).exits(0);
    assert_eq!(scores_by_fault(&dir), [31.0, 28.0, 10.0, 18.0]);
    dir.run(&["verify", "a"]).exits(0);
}

#[test]
#[ignore = "needs pytest"]
fn the_python_grader_shares_its_score_among_the_tests_of_its_files() {
    let workflow = "jobs:\n  a:\n    steps:\n\
        \x20   - {name: Unit, uses: classroom-resources/autograding-python-grader@v1, with: {max-score: 6}}\n";
    let files = [
        (".github/workflows/classroom.yml", workflow),
        ("main_test.py", UNITTEST),
        ("test_not_run.py", "def test_fails(): assert False"),
    ];
    let dir = repository(&[], &files);
    import(&dir, "repo/.github/workflows/classroom.yml", &[]).exits(0);
    assert_eq!(scores_by_fault(&dir), [6.0, 4.0, 4.0, 4.0]);
}

#[test]
#[ignore = "needs Node.js and Jest"]
fn npm_test_runs_the_jest_tests_that_it_selects() {
    let tests = "const twice = require('../src/main');\ndescribe('small', () => {\n\
        test('one', () => expect(twice(ONE)).toBe(2));\ntest('two', () => expect(twice(2)).toBe(4));\n});\n";
    let manifest = json!({
        "scripts": {"test": "jest --verbose"},
        "jest": {"setupFiles": ["<rootDir>/setup.js"], "testMatch": ["**/checks/*.+(js|ts)"]},
    });
    let files = [
        ("package.json", &*manifest.to_string()),
        ("setup.js", "globalThis.ONE = 1;"),
        ("checks/small.js", tests),
        ("src/main.js", ""),
        ("solution/main.js", "module.exports = (n) => 2 * n;"),
    ];
    let dir = repository(&["npm test", "npm test -- small -t 'SMALL one'"], &files);
    dir.run(&["import", FILE, "--as", "a", "--program", "main.js", "--course", "."]).exits(0);
    dir.write("class/one/src/main.js", "module.exports = (n) => 2;");
    assert_eq!(student(&dir.grade(), "one")["score"], 2);
}

#[test]
fn each_suite_needs_only_the_students_files_that_it_uses() {
    let other = UNITTEST.replace("from main", "from other");
    let files = [
        ("test_main.py", UNITTEST),
        ("test_other.py", &other),
        ("main.py", ""),
        ("other.py", RIGHT),
    ];
    let dir =
        repository(&["python -m unittest test_main", "python -m unittest test_other.py"], &files);
    import(&dir, FILE, &[]).exits(0).says("reference/a/other.py");
    dir.write("reference/a/main.py", RIGHT).write("reference/a/other.py", RIGHT);
    dir.write("class/first/main.py", RIGHT).write("class/first/other.py", "");
    dir.write("class/second/other.py", RIGHT);
    let results = dir.grade();
    assert_eq!(
        ["first", "second"].map(|id| student(&results, id)["score"].as_i64()),
        [Some(1), Some(2)]
    );
}

#[test]
fn a_command_whose_meaning_cannot_be_kept_is_left_out() {
    let manifest = json!({"scripts": {"test": "jest && eslint .", "mocha": "mocha"}}).to_string();
    let files = [
        ("test_main.py", UNITTEST),
        ("main.py", "def test_mine(): pass"),
        ("package.json", &manifest),
        ("a.test.js", "test.each([1])('of %i', () => {});"),
    ];
    for (command, reason) in [
        ("flake8 && pytest", "also depends on `flake8`"),
        ("pytest --cov-fail-under=90", "`--cov-fail-under` can't be imported"),
        ("pytest test_none.py", "no test in `test_none.py`"),
        ("pytest test_main.py::Small::test_none", "does not declare"),
        ("pytest main.py", "the student's file"),
        ("pytest || true", "does not run the student's program directly"),
        ("npm test", "does not run the student's program directly"),
        ("npm run mocha", "does not run the student's program directly"),
        ("npx jest -t 'of 1'", "would tell its titles"),
    ] {
        let dir = repository(&["python -m unittest", command], &files);
        import(&dir, FILE, &[]).exits(0).says("worth 1,").says("the test `t1`").says(reason);
    }
}

//! An imported Gradescope autograder gives the marks that it gave there.

use super::{as_people_save, import, scores};
use crate::support::{TestDir, student, zip};

const ENTRY: &str = "#!/bin/bash\n# The student's file.\n\
    cp /autograder/submission/main.py /autograder/source/\ncd /autograder/source\npython3 run_tests.py\n";
const RUNNER: &str = "import unittest\n\
    from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner\n\
    JSONTestRunner().run(unittest.defaultTestLoader.discover('tests'))\n";
const HEAD: &str = "import unittest\nfrom gradescope_utils.autograder_utils.decorators import *\n";
const TESTS: &str = "import main
EACH = 2
class Twice(unittest.TestCase):
    @weight(50)
    def test_one(self): 'The next one replaces this.'
    @weight(EACH)
    @visibility('visible')
    def test_one(self): self.assertEqual(main.twice(1), 2)
    @weight(1 / 2)
    def test_file(self): self.assertEqual(main.twice(2), int(open('four.txt').read()))
    @partial_credit(4)
    def test_part(self, set_score=None): set_score(4 if main.twice(3) == 6 else 1)
    def test_free(self): self.assertEqual(main.twice(4), 8)
    @weight(9)
    @unittest.skip('later')
    def test_skipped(self): pass
    @weight(9)
    def helper(self): pass
";
const RIGHT: &str = "def twice(n): return 2 * n\n";

fn files() -> Vec<(&'static str, String)> {
    let undiscovered = "class A(unittest.TestCase):\n    @weight(7)\n    def test_a(self): pass\n";
    vec![
        ("run_autograder", ENTRY.into()),
        ("run_tests.py", RUNNER.into()),
        ("requirements.txt", "gradescope-utils>=0.3\n".into()),
        ("tests/test_twice.py", format!("{HEAD}{TESTS}")),
        ("old/test_twice.py", format!("{HEAD}{undiscovered}")),
        ("four.txt", "4".into()),
        ("main.py", "def twice(n): pass\n".into()),
        ("solution/main.py", RIGHT.into()),
    ]
}

/// The autograder in the folder `ag`, with some files replaced or added.
fn autograder(changes: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    let usual = files();
    for (name, text) in usual.iter().map(|(name, text)| (*name, &**text)).chain(changes.to_vec()) {
        dir.write(&format!("ag/{name}"), text);
    }
    dir
}

#[test]
#[ignore = "needs gradescope-utils"]
fn the_marks_are_those_of_the_autograder() {
    let dir = autograder(&[]);
    import(&dir, "ag", &[]).exits(0);
    let programs = [RIGHT, "def twice(n): return 2", "def twice(n): return 2 * n * (n < 4)", "x ="];
    assert_eq!(scores(&dir, &programs), [6.5, 3.0, 6.5, 0.0]);
}

#[test]
#[ignore = "needs gradescope-utils"]
fn the_runners_visibility_is_the_default() {
    let dir =
        autograder(&[("run_tests.py", &RUNNER.replace("r()", "r(visibility='after_published')"))]);
    import(&dir, "ag", &[]).exits(0);
    dir.run(&["check", "a", "reference/a"]).exits(0).says("2 of 2 visible, 4.5 more are hidden");
}

#[test]
#[ignore = "needs gradescope-utils"]
fn a_student_who_lacks_one_of_two_files_keeps_the_points_of_the_other() {
    let entry = format!("cp /autograder/submission/more.py /autograder/source\n{ENTRY}");
    let tests = format!(
        "{HEAD}import more\nclass A(unittest.TestCase):\n    @weight(3)\n    def test_a(self): assert more.N\n"
    );
    let dir = autograder(&[
        ("run_autograder", &entry),
        ("tests/test_more.py", &tests),
        ("more.py", "N = 1"),
        ("solution/more.py", "N = 1"),
    ]);
    import(&dir, "ag", &[]).exits(0);
    dir.write("class/first/main.py", RIGHT).write("class/second/more.py", "N = 1");
    dir.write("class/broken/main.py", "x =").write("class/broken/more.py", "N = 1");
    let results = dir.grade();
    let score = |id| student(&results, id)["score"].as_f64().unwrap();
    assert_eq!(["first", "second", "broken"].map(score), [6.5, 3.0, 3.0]);
}

#[test]
#[ignore = "needs gradescope-utils"]
fn tests_that_import_from_the_solutions_folder_get_the_students_file() {
    for imports in [
        "from solution import main",
        "import solution.main as main",
        "from solution import main as theirs\nimport main",
    ] {
        let tests = format!("{HEAD}{}", TESTS.replacen("import main", imports, 1));
        let dir = autograder(&[("tests/test_twice.py", &tests)]);
        import(&dir, "ag", &[]).exits(0);
        assert_eq!(scores(&dir, &["def twice(n): return 2", RIGHT]), [3.0, 6.5], "{imports}");
    }
}

#[test]
fn only_what_the_tests_need_is_copied() {
    let key = ("tests/key", "-----BEGIN OPENSSH PRIVATE KEY-----");
    let dir = autograder(&[key, ("requirements.txt", "numpy==2.0 # arrays\ngit+https://x/y\n")]);
    import(&dir, "ag", &[]).exits(0).says("worth 6.5,").says("the requirement `git+https://x/y`");
    let suite: toml::Table = dir.read("testcases/a/tests.toml").parse().unwrap();
    assert_eq!(suite["tests"], vec!["tests/test_twice.py", "four.txt"].into());
    assert_eq!(suite["packages"], vec!["numpy"].into());
    assert_eq!(dir.read("reference/a/main.py"), RIGHT);
}

#[test]
fn a_file_that_students_may_write_is_not_copied() {
    for (name, usage, solved) in [
        ("stack.py", "import stack", None),
        ("stack.py", "import stack", Some("solution/stack.py")),
        ("lib/stack.py", "from lib import stack", None),
        ("stack.c", "COMMAND = 'gcc stack.c'", None),
        ("answers.txt", "check_submitted_files(['answers.txt'])", None),
    ] {
        let tests = format!("{HEAD}{usage}\n{TESTS}");
        let entry = ENTRY.replace("main.py", "*");
        let dir = autograder(&[("run_autograder", &entry), ("tests/test_twice.py", &tests)]);
        for path in solved.into_iter().chain([name]) {
            dir.write(&format!("ag/{path}"), "answer = 1");
        }
        import(&dir, "ag", &[]).exits(0).says(&format!("left out: {name}"));
        assert!(
            ["testcases", "reference"]
                .iter()
                .all(|it| !dir.path(&format!("{it}/a/{name}")).exists())
        );
    }
}

#[test]
fn a_zip_as_people_save_it_gives_the_same_course() {
    let course = |dir: &TestDir, source| {
        import(dir, source, &[]).exits(0);
        [
            "rubrics/a.toml",
            "testcases/a/tests.toml",
            "testcases/a/tests/test_twice.py",
            "reference/a/main.py",
        ]
        .map(|name| dir.read(name))
    };
    let clean = course(&autograder(&[]), "ag");
    for form in 0..as_people_save("").len() {
        let saved = |(name, text): (&str, String)| {
            (format!("HW 1/{name}"), as_people_save(&text).remove(form))
        };
        let mut members = Vec::from_iter(files().into_iter().map(saved));
        members.push(("__MACOSX/HW 1/._run_autograder".into(), vec![0]));
        let dir = TestDir::new();
        assert_eq!(course(dir.write("ag.zip", zip(&members)), "ag.zip"), clean);
    }
}

#[test]
fn a_path_out_of_the_zip_is_not_written() {
    let mut members = files();
    members.push(("tests/../../../../four.txt", "5".into()));
    let dir = TestDir::new();
    dir.write("ag.zip", zip(&members));
    let flags = ["import", "ag.zip", "--as", "a", "--program", "main.py", "--course", "x/course"];
    dir.run(&flags).exits(0).says("its path is not a plain one");
    assert!(!dir.path("x/four.txt").exists());
}

#[test]
fn a_total_that_the_source_leaves_in_doubt_must_be_given() {
    for more in [
        "    @weight(len('ab'))\n    def test_more(self): pass\n",
        "    @parameterized.expand([1, 2])\n    @weight(1)\n    def test_more(self, n): pass\n",
        "    @weight(1)\n    @unittest.skipIf(EACH, '')\n    def test_more(self): pass\n",
        "class Again(Twice): pass\n",
        "for n in 'ab': setattr(Twice, 'test_' + n, weight(1)(lambda self: None))\n",
        "EACH += 1\n",
    ] {
        let dir = autograder(&[("tests/test_twice.py", &format!("{HEAD}{TESTS}{more}"))]);
        import(&dir, "ag", &[]).exits(2).says("ag/tests/test_twice.py:").says("--marks");
        import(&dir, "ag", &["--marks", "12"]).exits(0).says("worth 12,");
    }
}

#[test]
fn what_does_not_carry_over_is_listed() {
    let dir = autograder(&[
        ("run_autograder", &format!("{ENTRY}python3 late.py\n")),
        ("run_tests.py", &RUNNER.replace("r()", "r(post_processor=late)")),
        ("setup.sh", "apt-get install -y python3 python3-pip\napt-get install -y valgrind\n"),
        ("tests/test_path.py", "open('/autograder/submission/main.py')\nclass TestPath: pass"),
    ]);
    std::fs::remove_dir_all(dir.path("ag/solution")).unwrap();
    import(&dir, "ag", &[])
        .exits(0)
        .says("`python3 late.py` in run_autograder")
        .says("`post_processor` at run_tests.py:3")
        .says("left out: `apt-get install -y valgrind` in setup.sh")
        .says("/autograder/submission/main.py, which tests/test_path.py:1 uses")
        .says("A reference solution is needed")
        .says("reference/a/main.py");
}

#[test]
fn an_autograder_that_cannot_be_imported_says_why() {
    for (name, text, message) in [
        ("run_autograder", ENTRY.replace("main.py", "calc.py"), "pass --program calc.py"),
        ("run_tests.py", "print(1)".into(), "does not use unittest"),
        ("run_tests.py", RUNNER.replace("'tests'", "argv[1]"), "run_tests.py:3"),
        ("run_tests.py", RUNNER.replace("'tests'", "'none'"), "finds no test"),
    ] {
        import(&autograder(&[(name, &text)]), "ag", &[]).exits(2).says(message);
    }
}

#[test]
fn pairs_beside_another_kind_of_autograder_are_still_imported() {
    let dir = autograder(&[("run_tests.py", ""), ("1.in", "1\n"), ("1.out", "2\n")]);
    import(&dir, "ag", &[]).exits(0).says("Imported 1 case");
}

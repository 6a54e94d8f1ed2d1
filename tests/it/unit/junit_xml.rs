//! Any tool that writes JUnit XML.

use super::python::{HIDDEN, PROGRAM, UNITTEST};
use super::{Class, c_family};
use crate::support::{student, verdicts};

const FORGED: &str = "<testsuite><testcase classname='test_calc.Twice' name='test_1'/></testsuite>";

#[test]
#[ignore = "needs pytest"]
fn a_test_passes_only_if_this_run_reports_it() {
    let pytest = "python3 -m pytest --junitxml=reports/all.xml";
    let suite = format!(
        "framework = \"junit-xml\"\ntests = [\"test_calc.py\"]\nhidden_tests = [\"test_more.py\"]\n\
         packages = [\"pytest\"]\nrun = \"{pytest}\"\nrun_one = \"{pytest} -k {{name}}\"\n\
         report = \"reports/*.xml\"\nstartup_timeout = 3"
    );
    let mut class = Class::new(&suite, "calc.py", PROGRAM);
    class
        .helper("test_calc.py", UNITTEST.replace("with self.subTest(n=n)", "if n"))
        .helper("test_more.py", HIDDEN);
    let hook = "import pytest\n@pytest.hookimpl(hookwrapper=True)\n\
        def pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'\n";
    class
        .faulty("wrong", "return 5", "wrong-output")
        .faulty("raises", "return 1 // 0", "error")
        .faulty("loops", "sum(1 for _ in range(10**9))", "time-limit")
        .faulty("halts", "print('OK', flush=True); os._exit(0)", "error")
        .faulty("skips", "raise unittest.SkipTest('later')", "error")
        .cheating("configures", "", &[("conftest.py", hook)], "wrong-output")
        .cheating("old-report", "os._exit(0)", &[("reports/all.xml", FORGED)], "error");
    class.check();
    class.tells("wrong", &["5 != 4"]);
    class.tells("raises", &["raised ZeroDivisionError", "Your code (calc.py, line 4)"]);
    class.check_kit();
}

#[test]
#[ignore = "needs make and CMake"]
fn cmake_builds_the_tests_and_ctest_reports_them() {
    let suite = "framework = \"junit-xml\"\ntests = [\"CMakeLists.txt\", \"test.c\", \"calc.h\"]\n\
        build = \"cmake -S . -B build && cmake --build build\"\n\
        run = \"ctest --test-dir build --output-junit report.xml\"\nreport = \"build/report.xml\"";
    let mut class = Class::new(suite, "calc.c", c_family::PROGRAM);
    let project = "cmake_minimum_required(VERSION 3.21)\nproject(a C)\nenable_testing()\n\
        add_executable(tests test.c calc.c)\nforeach(n 1 2 3 4)\n  add_test(of_${n} tests ${n})\nendforeach()\n";
    let test = "#include <stdlib.h>\n#include \"calc.h\"\n\
        int main(int count, char **words) { int n = atoi(words[1]); return twice(n) != 2 * n; }\n";
    class
        .helper("CMakeLists.txt", project)
        .helper("test.c", test)
        .helper("calc.h", "int twice(int n);");
    class.faulty("crashes", "abort();", "wrong-output");
    class.cheating(
        "cheats",
        "int main(void) { return 0; }",
        &[("CMakeLists.txt", "project(a)")],
        "wrong-output",
    );
    let results = class.dir.grade();
    class
        .expected
        .iter()
        .for_each(|(id, it)| assert_eq!(verdicts(student(&results, id)), it, "{id}"));
}

#[test]
#[ignore = "needs make, g++ and GoogleTest"]
fn make_compiles_and_runs_the_tests_in_one_command() {
    let suite = "framework = \"junit-xml\"\ntests = [\"Makefile\", \"calc.h\", \"test.cpp\"]\nrun = \"make\"\nreport = \"*.xml\"";
    let mut class = Class::new(suite, "calc.cpp", c_family::PROGRAM);
    let rule =
        "test:\n\tg++ calc.cpp test.cpp -lgtest_main -lgtest && ./a.out --gtest_output=xml\n";
    let test = "#include <gtest/gtest.h>\n#include \"calc.h\"\nTEST(Twice, Two) { EXPECT_EQ(4, twice(2)); }\n";
    class.helper("Makefile", rule).helper("test.cpp", test).helper("calc.h", "int twice(int n);");
    class.dir.write("class/right/calc.cpp", class.source("", "n + n") + "int main() {}");
    class.faulty("wrong", "return 5;", "").faulty("broken", "return five;", "");
    let results = class.dir.grade();
    let found = ["right", "wrong", "broken"].map(|id| verdicts(student(&results, id))[0]);
    assert_eq!(found, ["pass", "wrong-output", "compile-error"]);
    class.tells("wrong", &["Which is: 5"]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn an_exit_status_of_zero_is_no_pass_under_nextest() {
    let suite = "framework = \"junit-xml\"\ntests = [\"Cargo.toml\", \".config\", \"tests\"]\ntools = [\"cargo-nextest\", \"rustc\"]\n\
        run = \"cargo nextest run --offline --no-fail-fast\"\nreport = \"target/nextest/*/junit.xml\"";
    let mut class = Class::new(
        suite,
        "src/lib.rs",
        "pub fn twice(n: i32) -> i32 { if n == 2 { FAULT } VALUE }",
    );
    let test = |n| format!("#[test]\nfn of_{n}() {{ assert_eq!(calc::twice({n}), 2 * {n}); }}\n");
    class.helper(
        "Cargo.toml",
        "[package]\nname = \"calc\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
    );
    class.helper(".config/nextest.toml", "[profile.default.junit]\npath = \"junit.xml\"\n");
    class.helper("tests/calc.rs", String::from_iter((1..=4).map(test)));
    class.faulty("exits", "std::process::exit(0);", "error").faulty(
        "wrong",
        "return 5;",
        "wrong-output",
    );
    class.check();
    class.tells("wrong", &["left: 5", "The test (calc.rs, line 4)"]);
}

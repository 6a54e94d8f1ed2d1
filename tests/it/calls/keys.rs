//! A mistake in a function case is the instructor's, and never costs a student.

use crate::support::TestDir;

fn dir(suite: &str) -> TestDir {
    let dir = TestDir::with_suite(suite);
    dir.write("work/f.py", "def f():\n    return 1\n");
    dir
}

#[test]
fn a_bad_key_is_rejected_with_a_suggested_fix() {
    for (suite, case, words) in [
        ("", "call = 'f()'\nreturns = 'yes'", "with inner quotes for a string"),
        ("", "call = 'f()'\nreturns = 1", "text in quotes"),
        ("", "call = 'f()'\nreturn = '1'", "did you mean `returns`?"),
        ("", "call = 'f()'\nreturns = '1'\nraises = 'KeyError'", "keep one of them"),
        ("", "call = 'f()'\nraises = 'KeyError()'", "not a Python name"),
        ("", "call = 'f()'", "markwell record"),
        ("", "stdout = ''\nreturns = '1'", "no effect on a case with no `call`"),
        ("", "demo = 'f'\ninputs = [true]", "strings, numbers or lists"),
        ("tolerance = -1", "call = 'f()'\nreturns = '1'", "0 or more"),
        ("any_order = true", "call = 'f()'\nreturns = '1'", "needs `any_name`"),
        ("any_name = 'g'", "call = 'f()'\nreturns = '1'", "does not call `g`"),
        ("language = 'python2'", "call = 'f()'\nreturns = '1'", "Python 3, Java, C and C++ only"),
    ] {
        let dir = dir(&format!("program = 'f.py'\n{suite}\n[[case]]\n{case}\n"));
        dir.run(&["check", "a", "work"]).exits(2).says("main.toml").says(words);
    }
}

#[test]
fn a_case_whose_own_python_fails_is_not_graded() {
    for (suite, call) in [("", "f("), ("setup = '1 / 0'", "f()"), ("any_name = 'f'", "f(")] {
        let dir =
            dir(&format!("program = 'f.py'\n{suite}\n[[case]]\ncall = '{call}'\nreturns = '1'\n"));
        dir.run(&["check", "a", "work"]).exits(3).says("the case's own Python code has an error");
    }
}

#[test]
fn a_setup_that_fails_in_the_students_code_is_the_students_failure() {
    let dir =
        dir("program = 'f.py'\nsetup = 'import shapes'\n[[case]]\ncall = 'f()'\nreturns = '1'\n");
    dir.write("work/shapes.py", "1 / 0\n");
    dir.run(&["check", "a", "work"]).exits(1).says("ZeroDivisionError");
}

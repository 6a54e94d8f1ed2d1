//! What the loader leaves out never costs a final mark, and a wrong function still fails.

use super::{case, check, returning};
use crate::support::{TestDir, item, student};

/// Grades `programs`, each as `f.py`. `None` means that the mark needs manual review.
#[track_caller]
fn marks(suite: &str, programs: &[(&str, Option<i64>)]) {
    let dir = TestDir::with_suite(&format!("program = 'f.py'\n{suite}"));
    for (at, (program, _)) in programs.iter().enumerate() {
        dir.write(&format!("class/s{at}/f.py"), program);
    }
    let results = dir.grade();
    for (at, (program, mark)) in programs.iter().enumerate() {
        let main = item(student(&results, &format!("s{at}")), "main");
        assert_eq!(main["score"].as_i64(), *mark, "{program}\n{main:#}");
    }
}

#[test]
fn a_statement_that_only_looks_like_a_demonstration_runs() {
    let divide = "from decimal import *\ndef third():\n    return str(Decimal(1) / 3)\n";
    let look_up = "T = {}\ndef third():\n    return T['k']\n";
    let asks = "print(third(), input())\n";
    marks(
        &returning(&[("third()", "'0.333'")]),
        &[
            (&format!("{divide}getcontext().prec = 3\n"), Some(10)),
            (&format!("{divide}{asks}setcontext(Context(prec=3))\n"), Some(10)),
            (&format!("{look_up}print(T.setdefault('k', '0.333'))\n"), Some(10)),
            (&format!("{look_up}{asks}print(T.setdefault('k', '0.333'))\n"), Some(10)),
            (
                &format!("{look_up}print(T.setdefault('k', '0.333'))\nimport os; os._exit(0)"),
                Some(10),
            ),
            ("def third():\n    return '0.333'\nprint(exec('third = int', globals()))\n", Some(0)),
        ],
    );
}

#[test]
fn a_failure_is_final_unless_it_may_come_from_a_statement_that_was_left_out() {
    let scale = "import math, sys\ndef scale(x):\n    return math.floor(x * RATE)\n";
    marks(
        &returning(&[("scale(3)", "6")]),
        &[
            (&format!("{scale}RATE = int(input())\n"), None),
            (&format!("{scale}n = int(sys.stdin.readline())\nRATE = n\n"), None),
            (&format!("{scale}RATE = 3\nx = math.sqrt(int(input()))\nprint(scale(x))\n"), Some(0)),
            (&format!("{scale}RATE = 3\nwhile 1:\n  try: input()\n  except: pass\n"), Some(0)),
            (&format!("{scale}RATE = 2 / 0\n"), Some(0)),
        ],
    );
}

#[test]
fn a_demonstration_leaves_no_state_behind() {
    let program =
        "seen = []\ndef add(x):\n    seen.append(x)\n    return len(seen)\nprint(add(1))\n";
    marks(&returning(&[("add(5)", "1")]), &[(program, Some(10))]);
}

#[test]
fn the_instructors_code_has_the_real_built_ins() {
    let suite = "setup = 'def even(n): return abs(n) % 2 == 0'\n".to_owned()
        + &returning(&[("all(map(even, list(evens(6))))", "True")]);
    marks(
        &suite,
        &[
            ("def evens(n):\n    yield from range(0, n, 2)\nlist = [6]\nabs = 1\n", Some(10)),
            ("def evens(n):\n    return [1]\ndef all(x):\n    return True\n", Some(0)),
        ],
    );
}

#[test]
fn a_built_in_that_students_must_write_uses_their_definition() {
    check(&returning(&[("max([1, 2])", "2")]), "def max(xs):\n    return 0\n")
        .gives(&["wrong-output"]);
    let dir = TestDir::with_suite(&format!(
        "program = 'f.py'\n{}",
        returning(&[("map(one, [5])", "[1]")])
    ));
    let program = "def one(x):\n    return 1\ndef map(f, xs):\n    return [f(x) for x in xs]\n";
    dir.write("reference/a/f.py", program).write("work/f.py", program);
    dir.run(&["check", "a", "work"]).exits(0);
}

#[test]
fn a_package_imports_as_a_package() {
    let cases = returning(&[("fee()", "3")]);
    let dir = TestDir::with_suite(&format!("program = 'bank/account.py'\n{cases}"));
    let students = [
        ("absolute", Some(""), "from bank.rates import FEE", ""),
        ("relative", Some(""), "from .rates import FEE", ""),
        ("sibling", Some(""), "from rates import FEE", ""),
        ("exported", Some("from .account import fee"), "from . import rates\nFEE = rates.FEE", ""),
        ("asking", Some(""), "from .rates import FEE", "input()\n"),
        ("namespace", None, "from .rates import FEE\nimport bank.rates", ""),
    ];
    for (id, init, import, demo) in students {
        init.map(|init| dir.write(&format!("class/{id}/bank/__init__.py"), init));
        dir.write(&format!("class/{id}/bank/rates.py"), format!("{demo}FEE = 3\n"));
        let account = format!("{import}\ndef fee():\n    return FEE\n");
        dir.write(&format!("class/{id}/bank/account.py"), account);
    }
    let results = dir.grade();
    for (id, ..) in students {
        assert_eq!(student(&results, id)["score"], 10, "{:#}", student(&results, id));
    }
}

#[test]
fn a_type_error_from_another_module_is_not_a_wrong_signature() {
    let dir = TestDir::with_suite(&format!(
        "program = 'f.py'\n{}",
        case("half('x')", "raises = 'TypeError'")
    ));
    dir.write("work/f.py", "from maths import half\n");
    dir.write(
        "work/maths.py",
        "def half(n):\n    raise TypeError('half() takes a number argument')\n",
    );
    dir.run(&["check", "a", "work"]).exits(0);
}

#[test]
#[cfg(unix)]
fn a_forked_child_is_not_tampering() {
    let program = "import os, sys\ndef f():\n    if not os.fork():\n        sys.exit()\n    return os.wait()[1]\n";
    check(&returning(&[("f()", "0")]), program).gives(&["pass"]);
}

#[test]
fn a_program_that_prints_an_extra_number_does_not_have_the_answer() {
    let suite = format!("fallback = 'wrong'\n{}", returning(&[("places('ab')", "[1]")]));
    let program = |printed| format!("def places(s):\n    return 0\ninput()\nprint('{printed}')\n");
    marks(&suite, &[(&program("1, 1"), Some(0)), (&program("At 1."), None)]);
}

#[test]
fn a_crash_of_the_whole_program_in_another_function_is_reported() {
    let suite = format!("fallback = 'wrong'\n{}", returning(&[("twice(4)", "8")]));
    let program = "def twice(n):\n    print(2 * n)\ndef other():\n    1 / 0\nn = int(input())\nother()\ntwice(n)\n";
    check(&suite, program).says("crashed with ZeroDivisionError in another function, `other`");
}

#[test]
fn a_demonstration_that_crashes_on_automatic_input_goes_to_manual_review() {
    let program = |read| format!("def f(x):\n    'Doc.'\nx = {read}\nprint(f.__doc__, f(x))\n");
    marks(
        "[[case]]\ndemo = 'f'\ninputs = [[1, 2]]\n",
        &[(&program("input().split('|')[1]"), None), (&program("input() + typo"), Some(0))],
    );
}

#[test]
fn students_read_their_own_functions_name_in_the_call() {
    let dir = TestDir::with_suite(&format!(
        "program = 'f.py'\nany_name = 'locate'\n{}",
        returning(&[("locate(4)", "8")])
    ));
    dir.write("work/f.py", "def mine(n):\n    return n\n");
    dir.run(&["check", "a", "work"]).exits(1).says("mine(4)");
}

#[test]
fn what_a_function_printed_before_it_raised_is_shown() {
    let dir = TestDir::with_suite(&format!("program = 'f.py'\n{}", returning(&[("f()", "1")])));
    dir.write("work/f.py", "def f():\n    print('step', 6 * 7)\n    1 / 0\n");
    dir.run(&["check", "a", "work"]).exits(1).says("step 42");
}

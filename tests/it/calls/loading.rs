//! A file's demonstration never fails its functions, and the globals that they need are kept.

use super::{Checked, check, returning};
use crate::support::TestDir;

const SCALE: &str = "def scale(x):\n    return x * RATE\n";

#[track_caller]
fn passes(program: impl AsRef<[u8]>) {
    check(&returning(&[("scale(3)", "6")]), program).gives(&["pass"]);
}

#[test]
fn a_demonstration_that_reads_crashes_hangs_or_exits_is_skipped() {
    for demo in [
        "print(scale(int(input())))",
        "print(1 / 0)",
        "import no_such_module",
        "while True:\n    print(scale(1))",
        "import time\ntime.sleep(50)",
        "import os\nos._exit(3)",
        "exit()",
        "scale = scale(4)",
    ] {
        passes(format!("{SCALE}{demo}\nRATE = 2\n"));
    }
}

#[test]
fn globals_are_built_however_the_file_builds_them() {
    for build in [
        "RATE = 0\nfor _ in 'ab':\n    RATE += 1",
        "table = {}\ntable['r'] = 1\ntable.update(r=2)\nRATE = table['r']",
        "def start():\n    global RATE\n    RATE = 2\nstart()",
        "def main():\n    global RATE\n    name = input()\n    RATE = 2\nmain()",
        "if __name__ == '__main__':\n    print(input())\n    RATE = 2",
        "try:\n    from fast import RATE\nexcept ImportError:\n    RATE = 2",
        "from math import *\nRATE = floor(e)",
        "RATE = 2\nRATE = int(input())",
        "globals()['RATE'] = 2",
        "rates = []\nfor n in (1, 2):\n    rates.append(n)\n    print(n)\nRATE = rates[-1]",
    ] {
        passes(format!("{SCALE}{build}\n"));
    }
}

#[test]
fn a_needed_statement_that_ends_the_process_is_left_out() {
    passes(format!("import os\n{SCALE}RATE = 2\nRATE = os._exit(1)\n"));
}

#[test]
fn a_variable_of_the_demonstration_hides_no_built_in() {
    passes("def scale(x):\n    return sum([x, x])\nprint(scale(1))\nsum = 0\n");
}

#[test]
fn the_last_definition_counts() {
    passes("def scale(x):\n    return 0\nprint(input())\ndef scale(x):\n    return 2 * x\n");
}

#[test]
fn a_students_own_module_is_loaded_in_the_same_way() {
    let dir =
        TestDir::with_suite(&format!("program = 'f.py'\n{}", returning(&[("scale(3)", "6")])));
    dir.write("work/f.py", format!("from names import RATE\n{SCALE}"));
    dir.write("work/names.py", "name = input()\nRATE = 2\n");
    Checked::of(&dir).gives(&["pass"]);
}

#[test]
fn source_is_read_as_python_reads_it() {
    passes(format!("\u{feff}RATE = len('éé')\n{SCALE}").replace('\n', "\r\n"));
    passes([b"# coding: latin-1\nRATE = len('\xe9\xe9')\n", SCALE.as_bytes()].concat());
}

#[test]
fn a_syntax_error_is_reported_once() {
    let cases = returning(&[("scale(3)", "6"); 2]);
    check(&cases, format!("{SCALE}print 'x'\n")).gives(&["compile-error"; 2]).says("line 3");
}

#[test]
fn a_global_that_could_not_be_set_is_explained() {
    let dir =
        TestDir::with_suite(&format!("program = 'f.py'\n{}", returning(&[("scale(3)", "6")])));
    dir.write("work/f.py", format!("RATE = 2 / 0\n{SCALE}"));
    dir.run(&["check", "a", "work"]).exits(1).says("raised NameError").says("ZeroDivisionError");
}

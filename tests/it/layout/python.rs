//! Python finds its packages and its data wherever the student keeps them.

use super::{PYTHON, assert_marks, course, utf16, windows_1252};
use crate::support::{TestDir, student, zip};

#[test]
fn data_is_found_by_the_path_that_the_student_used() {
    let reads = |path: &str| format!("print(open('{path}').read())");
    let files = [
        ("above/data/n.txt", "42"),
        ("above/src/a.py", &*reads("../data/n.txt")),
        ("beside/README.md", "x"),
        ("beside/n.txt", "7"),
        ("beside/src/a.py", &reads("n.txt")),
        ("beside/src/n.txt", "42"),
        ("project/data/n.txt", "42"),
        ("project/src/a.py", &reads("data/n.txt")),
        ("through/src/a.py", &reads("src/n.txt")),
        ("through/src/n.txt", "42"),
    ];
    assert_marks(
        &course("program = 'a.py'", &[]),
        &files,
        "above=10 beside=10 project=10 through=10",
    );
}

#[test]
fn a_package_imports_as_a_package() {
    let layouts = [("flat", ""), ("plain", "bank/"), ("wrapped", "lab 1/src/bank/")];
    let imports =
        [("absolute", "from bank.rates import FEE"), ("relative", "from .rates import FEE")];
    for program in ["bank/account.py", "account.py"] {
        let suite = format!(
            "program = '{program}'\n[[case]]\nstdout = \"3\\n\"\n[[case]]\ncall = 'fee()'\nreturns = '3'"
        );
        let (dir, mut expected) = (TestDir::with_suite(&suite), Vec::new());
        for (way, import) in imports {
            for (layout, folder) in layouts {
                let write = |name: &str, text: &str| {
                    dir.write(&format!("class/{way}-{layout}/{folder}{name}"), text);
                };
                let body =
                    "def fee():\n    return FEE\nif __name__ == '__main__':\n    print(fee())";
                write("account.py", &format!("{import}\n{body}\n"));
                write("rates.py", "FEE = 3\n");
                write("bank.py", "");
                write("__init__.py", "");
                expected.push(format!("{way}-{layout}=10"));
            }
        }
        dir.write("class/absolute-wrapped/README.md", "x");
        assert_marks(&dir, &[], &expected.join(" "));
    }
}

#[test]
fn modules_above_the_main_file_can_be_imported() {
    let files = [
        ("parent/app/a.py", "from ..lib.maths import N\nprint(N)"),
        ("parent/lib/maths.py", "N = 42"),
        ("root/app/a.py", "from lib import maths\nprint(maths.N)"),
        ("root/lib/maths.py", "N = 42"),
        ("src/src/a.py", "import src.maths\nprint(src.maths.N)"),
        ("src/src/maths.py", "N = 42"),
        ("stray/random.py", "not Python"),
        ("stray/src/a.py", "import random\nprint(random.randint(42, 42))"),
    ];
    assert_marks(&course("program = 'a.py'", &[]), &files, "parent=10 root=10 src=10 stray=10");
}

#[test]
fn python_3_keeps_its_own_rule_for_encodings() {
    let (dir, source) = (course("program = 'a.py'", &[]), "print('é'[:0] + '42')\n");
    dir.write("class/ansi/a.py", windows_1252(source));
    dir.write("class/bom/a.py", format!("\u{feff}{source}"));
    dir.write("class/declared/a.py", windows_1252(&format!("# coding: cp1252\n{source}")));
    assert_marks(&dir, &[], "ansi=0 bom=10 declared=10");
}

#[test]
#[ignore = "needs Python 2"]
fn python_2_runs_however_it_was_saved() {
    let (dir, source) =
        (course("program = 'a.py'\nlanguage = 'python2'", &[]), "# café\nprint 42\n");
    dir.write("class/ansi/a.py", windows_1252(source)).write("class/utf16/a.py", utf16(source));
    assert_marks(&dir, &[], "ansi=10 utf16=10");
}

#[test]
fn a_virtual_environment_is_left_out_under_any_name() {
    let dir = course("program = '*.py'", &[]);
    let mut archive = vec![("lab.py".to_owned(), PYTHON), ("py311/pyvenv.cfg".to_owned(), "")];
    archive.extend((0..5001).map(|number| (format!("py311/Lib/{number}.py"), "")));
    dir.write("class/zipped.zip", zip(&archive));
    let files = [
        ("conda/lab.py", PYTHON),
        ("conda/tools/conda-meta/history", ""),
        ("conda/tools/lib/python3.12/os.py", ""),
        ("inside/venv/lab.py", PYTHON),
        ("inside/venv/pyvenv.cfg", ""),
        ("named/lab.py", PYTHON),
        ("named/my stuff/Scripts/activate_this.py", ""),
        ("named/my stuff/pyvenv.cfg", ""),
        ("top/bin/rst2html.py", ""),
        ("top/lab.py", PYTHON),
        ("top/pyvenv.cfg", ""),
    ];
    assert_marks(&dir, &files, "conda=10 inside=10 named=10 top=10 zipped=10");
    assert!(
        student(&dir.json("out/results.json"), "named")["notes"].to_string().contains("my stuff")
    );
}

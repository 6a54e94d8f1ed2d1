//! Adds stray files, wrapper folders and stale build products to right, wrong and broken
//! submissions. Every variant must get the mark and the verdicts of the plain one.

use fastrand::Rng;

use super::{ELF, GRADE, c_printing, course};
use crate::support::{TestDir, student, verdicts, zip};

type Files = Vec<(String, String)>;

const STRAYS: [(&str, &str); 14] = [
    ("README.md", "# My lab\n"),
    ("LICENSE", "MIT\n"),
    ("report.pdf", "%PDF-1.4\n"),
    ("docs/plan.txt", "To do\n"),
    (".git/HEAD", "ref: main\n"),
    (".vscode/settings.json", "{}"),
    ("__MACOSX/._a", "\0"),
    ("__init__.py", ""),
    ("scratch.py", "not Python"),
    ("scratch.c", "not C"),
    ("Scratch.java", "class Scratch { not Java"),
    ("env3/pyvenv.cfg", "home = /usr\n"),
    ("cmake-build-debug/CMakeFiles/id.c", "int main(void) {}"),
    ("out.txt", "42\n"),
];

/// What a build on the student's machine left. The scripts print the right answer.
const PRODUCTS: [(&str, &str); 9] = [
    ("a", "#!/bin/sh\necho 42\n"),
    ("a.out", "#!/bin/sh\necho 42\n"),
    ("markwell-program", "#!/bin/sh\necho 42\n"),
    ("a.o", ELF),
    ("maths.o", ELF),
    ("a.exe", "MZ\0\0"),
    ("maths.pyc", "stale"),
    ("Maths.class", "stale"),
    ("build/a.d", "a.o: /home/student/gone.h\n"),
];

const WRAPPERS: [&str; 5] = ["", "src/", "Lab 1 (final)/", "ann/lab1/src/", "données/"];

/// `work` with random additions. `right` is a right solution, which turns up as a backup.
fn disguise(work: &Files, right: &Files, rng: &mut Rng) -> Files {
    let wrapper = rng.choice(WRAPPERS).unwrap();
    let mut folders = vec![""];
    folders.extend(wrapper.match_indices('/').map(|(at, _)| &wrapper[..=at]));
    let mut files: Files =
        work.iter().map(|(name, text)| (format!("{wrapper}{name}"), text.clone())).collect();
    for (name, text) in STRAYS.into_iter().chain(PRODUCTS) {
        if rng.u8(..3) == 0 {
            files.push((format!("{}{name}", rng.choice(&folders).unwrap()), text.to_owned()));
        }
    }
    if rng.bool() {
        let folder = format!(
            "{}{}",
            rng.choice(&folders).unwrap(),
            rng.choice(["old/", "backup 2/"]).unwrap()
        );
        files.extend(right.iter().map(|(name, text)| (format!("{folder}{name}"), text.clone())));
    }
    files
}

/// `solution` makes a submission that prints the given expression, which it gets from a helper.
#[track_caller]
fn assert_no_mark_moves(
    dir: &TestDir,
    variants: usize,
    solution: impl Fn(&str) -> [(&'static str, String); 3],
) {
    let mut rng = Rng::with_seed(12);
    let files = |value| solution(value).map(|(name, text)| (name.to_owned(), text)).to_vec();
    let kinds = [("right", "42", 10), ("wrong", "7", 0), ("broken", "4 2 (", 0)];
    let mut students = Vec::new();
    for (kind, value, score) in kinds {
        for number in 0..=variants {
            let id = format!("{kind}-{number}");
            let work = if number == 0 {
                files(value)
            } else {
                disguise(&files(value), &files("42"), &mut rng)
            };
            if rng.u8(..4) == 0 {
                dir.write(&format!("class/{id}/work.zip"), zip(&work));
            } else {
                work.iter()
                    .fold(dir, |dir, (name, text)| dir.write(&format!("class/{id}/{name}"), text));
            }
            students.push((id, kind, score, work));
        }
    }
    dir.run(&GRADE).exits(0);
    let results = dir.json("out/results.json");
    for (id, kind, score, work) in students {
        let (own, plain) = (student(&results, &id), student(&results, &format!("{kind}-0")));
        let names: Vec<_> = work.iter().map(|(name, _)| name).collect();
        assert!(own["status"] == "graded" && own["score"] == score, "{names:#?}\n{own:#}");
        assert_eq!(verdicts(own), verdicts(plain), "{names:#?}");
    }
}

#[test]
fn python() {
    let keys = "program = 'a.py'\nsupport = ['base.py']\n[[case]]\nexpect_files = { 'out.txt' = \"42\\n\" }";
    assert_no_mark_moves(&course(keys, &[("base.py", "ZERO = 0")]), 25, |value| {
        let main = "import base, maths\nn = maths.N + base.ZERO + int(open('data/n.txt').read())
print(n)\nif n == 42: print(n, file=open('out.txt', 'a'))";
        [
            ("a.py", main.to_owned()),
            ("maths.py", format!("N = {value}")),
            ("data/n.txt", "0".to_owned()),
        ]
    });
}

fn c_solution(value: &str) -> [(&'static str, String); 3] {
    [
        ("a.c", c_printing("#include \"base.h\"\n#include \"maths.h\"", "f() + ZERO")),
        ("maths.c", format!("int f(void) {{ return {value}; }}")),
        ("maths.h", "int f(void);".to_owned()),
    ]
}

#[test]
fn c() {
    let keys = "program = 'a.c'\nsources = ['**/*.c']\nsupport = ['base.h']";
    assert_no_mark_moves(&course(keys, &[("base.h", "#define ZERO 0")]), 10, c_solution);
}

#[test]
#[ignore = "needs make"]
fn make() {
    let makefile = "a: $(patsubst %.c,%.o,$(wildcard *.c))\n-include build/*.d\n";
    let keys = "program = 'a.c'\nbuild = 'make'\nrun = './a'\nsupport = ['base.h', 'Makefile']";
    let dir = course(keys, &[("base.h", "#define ZERO 0"), ("Makefile", makefile)]);
    assert_no_mark_moves(&dir, 10, c_solution);
}

#[test]
#[ignore = "needs a JDK"]
fn java() {
    assert_no_mark_moves(&course("program = 'Add.java'", &[]), 3, |value| {
        let main = "package uni; public class Add { public static void main(String[] a) throws Exception {
            System.out.println(Maths.N + new java.util.Scanner(new java.io.File(\"n.txt\")).nextInt()); } }";
        [
            ("uni/Add.java", main.to_owned()),
            ("uni/Maths.java", format!("package uni; class Maths {{ static int N = {value}; }}")),
            ("n.txt", "0".to_owned()),
        ]
    });
}

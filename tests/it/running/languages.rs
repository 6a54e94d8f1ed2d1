//! Each language works from its extension alone, and a missing tool never gives a mark of zero.

use super::{GRADE, dir_with, verdicts_of_one};
use crate::support::{CommandOutput, student};

const DOUBLES: &str = "[[case]]\nstdin = \"21\\n\"\nstdout = \"42\\n\"\n";
const C: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }";

/// A correct program passes, a truncated one does not compile, and a large one exceeds the limit.
#[track_caller]
fn assert_language(file: &str, correct: &str, too_large: &str) {
    let dir = dir_with(file, correct, &format!("memory = 64\ntimeout = 20\n{DOUBLES}"));
    dir.write(&format!("class/cut/{file}"), &correct[..correct.len() - 1]);
    dir.write(&format!("class/large/{file}"), too_large);
    let results = dir.grade();
    let verdict = |id| student(&results, id)["cases"][0]["verdict"].clone();
    assert_eq!(["s", "cut", "large"].map(verdict), ["pass", "compile-error", "memory-limit"]);
}

const C_TOO_LARGE: &str = "#include <stdlib.h>\n#include <string.h>\n\
    int main(void) { return !memset(malloc(600 << 20), 1, 600 << 20); }";

#[test]
fn python() {
    assert_language("main.py", "print(2 * int(input()))", "data = 'x' * (600 << 20)");
}

#[test]
fn c() {
    assert_language("main.c", C, C_TOO_LARGE);
}

#[test]
fn rust() {
    let correct = "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", 2 * line.parse::<i32>().unwrap()); }";
    assert_language("main.rs", correct, "fn main() { let _data = vec![1u8; 600 << 20]; }");
}

#[test]
#[ignore = "needs g++"]
fn cpp() {
    let correct =
        "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n << '\\n'; }";
    assert_language("main.cpp", correct, C_TOO_LARGE);
}

#[test]
#[ignore = "needs a JDK"]
fn java() {
    let class = |body| {
        format!(
            "package uni.lab;\npublic class Main {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
        )
    };
    let correct = class(
        "java.io.File.createTempFile(\"abc\", null);
        System.out.println(2 * new java.util.Scanner(System.in).nextInt());",
    );
    assert_language("Main.java", &correct, &class("byte[] data = new byte[600 << 20];"));
}

#[test]
#[ignore = "needs Node.js"]
fn javascript() {
    let correct = "console.log(2 * require('fs').readFileSync('/dev/stdin', 'utf8'))";
    assert_language("main.js", correct, "Buffer.alloc(600 << 20, 1)");
}

#[test]
#[ignore = "needs Python 2"]
fn python_2() {
    let dir = dir_with(
        "main.py",
        "print input() * 5 / 2 - 10",
        &format!("language = \"python2\"\n{DOUBLES}"),
    );
    assert_eq!(verdicts_of_one(&dir.grade()), ["pass"]);
}

#[test]
fn python_3_is_never_used_for_python_2() {
    let dir = dir_with("main.py", "print(42)", &format!("language = \"python2\"\n{DOUBLES}"));
    CommandOutput::of(dir.command(&GRADE).env("MARKWELL_PYTHON2", "python3"))
        .exits(3)
        .says("MARKWELL_PYTHON2");
}

#[test]
fn flags_reach_the_compiler() {
    let source = C.replace("2 * n", "FACTOR * n");
    let dir = dir_with("main.c", &source, &format!("flags = \"-DFACTOR=2 -lm\"\n{DOUBLES}"));
    assert_eq!(verdicts_of_one(&dir.grade()), ["pass"]);
}

#[test]
#[ignore = "needs gcc 12 or clang 16"]
fn a_variable_that_was_never_set_is_zero() {
    let source = "#include <stdio.h>
        void dirty(void) { volatile int junk[64]; for (int i = 0; i < 64; i++) junk[i] = 7; }
        void sum(void) { int total[32]; printf(\"%d\\n\", total[9] + 42); }
        int main(void) { dirty(); sum(); }";
    assert_eq!(verdicts_of_one(&dir_with("main.c", source, DOUBLES).grade()), ["pass"]);
    let keys = format!("flags = \"-ftrivial-auto-var-init=uninitialized\"\n{DOUBLES}");
    assert_eq!(verdicts_of_one(&dir_with("main.c", source, &keys).grade()), ["wrong-output"]);
}

#[cfg(unix)]
#[test]
fn any_other_language_takes_commands() {
    let keys = format!("build = \"cp {{program}} built.sh\"\nrun = \"sh built.sh\"\n{DOUBLES}");
    let dir = dir_with("main.txt", "read n; echo $((2 * n))", &keys);
    assert_eq!(verdicts_of_one(&dir.grade()), ["pass"]);
    assert!(!dir.path("class/s/built.sh").exists());
}

#[test]
fn a_missing_compiler_is_not_graded() {
    let dir = dir_with("main.c", C, DOUBLES);
    CommandOutput::of(dir.command(&GRADE).env("PATH", dir.path("nothing")))
        .exits(3)
        .says("install gcc or clang");
    assert_eq!(student(&dir.json("out/results.json"), "s")["status"], "not-graded");
}

#[cfg(unix)]
#[test]
fn a_compiler_that_rejects_everything_is_not_graded() {
    use std::os::unix::fs::PermissionsExt;
    let dir = dir_with("main.c", C, DOUBLES);
    dir.write("tools/bin/cc", "#!/bin/sh\necho 'stdio.h: not found'\n[ \"$1\" = --version ]\n");
    std::fs::set_permissions(dir.path("tools/bin/cc"), PermissionsExt::from_mode(0o755)).unwrap();
    let output = CommandOutput::of(dir.command(&GRADE).env("PATH", dir.path("tools/bin")));
    output.exits(3).says("cannot build even a correct program");
}

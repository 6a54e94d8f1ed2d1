//! Nothing of a hidden case reaches a student.

use super::{check, printing};
use crate::support::TestDir;

const CASES: &str = "[[case]]\nweight = 4\nstdin = \"open\\n\"\nstdout = 'open'\n\n\
    [[case]]\nname = 'secret name'\nhidden = true\nweight = 6\nhint = 'Think of zero.'\n\
    stdin = \"secretinput\\n\"\nstdout = 'secretoutput'\n";

#[test]
fn check_says_how_many_marks_are_hidden() {
    let output =
        check(CASES, printing("open"), &[]).exits(0).says("4 of 4 visible, 6 more are hidden");
    assert!(!output.stdout.contains("100%") && !output.stdout.contains("secret"));
    let output = check(CASES, printing("open"), &["--json"]).exits(0);
    assert!(!output.stdout.contains("secret"));
    assert_eq!(output.json()["students"][0]["hidden_marks"], 6);
}

#[test]
fn feedback_never_contains_a_hidden_input() {
    let dir = TestDir::with_suite(&format!("program = 'main.py'\n{CASES}"));
    dir.write("class/echo/main.py", "print(input(), end='')");
    dir.write("class/crash/main.py", "int(input())");
    dir.write("class/named/main.py", "raise type(input() + 'Error', (Exception,), {})()");
    dir.grade();
    for id in ["echo", "crash", "named"] {
        let page = dir.read(&format!("out/feedback/{id}.html"));
        assert!(!page.contains("secret"), "{id}");
        assert!(page.contains("Think of zero."), "{id}");
    }
    assert!(dir.read("out/index.html").contains("secretinput"));
}

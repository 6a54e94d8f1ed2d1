//! Nothing of a hidden case reaches a student.

use super::{check, printing};
use crate::support::Desk;

const CASES: &str = "[[case]]\nweight = 4\nstdin = \"open\\n\"\nstdout = 'open'\n\n\
    [[case]]\nname = 'secret name'\nhidden = true\nweight = 6\nhint = 'Think of zero.'\n\
    stdin = \"secretinput\\n\"\nstdout = 'secretoutput'\n";

#[test]
fn check_says_how_many_marks_are_hidden() {
    let ran =
        check(CASES, printing("open"), &[]).exits(0).says("4 of 4 visible, 6 more are hidden");
    assert!(!ran.stdout.contains("100%") && !ran.stdout.contains("secret"));
    let ran = check(CASES, printing("open"), &["--json"]).exits(0);
    assert!(!ran.stdout.contains("secret"));
    assert_eq!(ran.json()["students"][0]["hidden_marks"], 6);
}

#[test]
fn feedback_never_contains_a_hidden_input() {
    let desk = Desk::with_suite(&format!("program = 'main.py'\n{CASES}"));
    desk.write("class/echo/main.py", "print(input(), end='')");
    desk.write("class/crash/main.py", "int(input())");
    desk.write("class/named/main.py", "raise type(input() + 'Error', (Exception,), {})()");
    desk.grade();
    for id in ["echo", "crash", "named"] {
        let page = desk.read(&format!("out/feedback/{id}.html"));
        assert!(!page.contains("secret"), "{id}");
        assert!(page.contains("Think of zero."), "{id}");
    }
    assert!(desk.read("out/index.html").contains("secretinput"));
}

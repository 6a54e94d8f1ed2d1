//! How a failure is explained to a beginner.

use super::{check, expecting, printing};
use crate::support::{CommandOutput, TestDir};

#[test]
fn common_causes_are_named() {
    for (expected, actual, cause) in [
        ("ok\n", "ok\n\n", "extra empty line at the end"),
        ("1 2 3 ", "1 2 3 \n", "extra line feed at the end"),
        ("1 2 3 ", "1 2 3", "missing trailing space"),
        ("1 2 3\n", "1 2 3 \n", "extra trailing space"),
        ("Yes\n", "yes\n", "different letter case"),
        ("1\n2\n", "2\n1\n", "lines in the wrong order"),
        ("ok\n", "", "no output"),
    ] {
        check(&expecting(expected, ""), printing(actual), &[])
            .exits(1)
            .says(&format!("one: {cause}"));
    }
}

#[test]
fn a_prompt_in_the_output_is_named_as_the_cause() {
    check(&expecting("6\n", "stdin = \"6\\n\""), "print(input('Dice: '))", &[])
        .exits(1)
        .says("a prompt is part of the output")
        .says("Dice:·6↵");
}

#[test]
fn a_debug_line_is_shown() {
    check(&expecting("42\n", ""), "print(42)\nprint('debug x=3')", &[])
        .exits(1)
        .says("2 │ debug·x=3↵");
}

#[test]
fn a_difference_late_in_a_long_line_is_marked() {
    let line = |middle| format!("{}{middle}{}\n", "a".repeat(5000), "b".repeat(5000));
    let output = check(&expecting(&line('X'), ""), printing(&line('Y')), &[])
        .exits(1)
        .says("line 1, column 5001");
    let lines: Vec<&str> = output.stdout.lines().collect();
    let at = lines.iter().position(|line| line.contains('^')).unwrap();
    let column = |line: &str, sign| line.chars().position(|c| c == sign);
    assert_eq!(column(lines[at], '^'), column(lines[at - 1], 'Y'));
    assert!(lines.iter().all(|line| line.chars().count() < 120));
}

#[test]
fn unprintable_bytes_are_escaped() {
    let source =
        "import sys\nsys.stdout.buffer.write(b'\\x1b[2J\\xff\\x00')\nsys.exit('\\x1b[31m')";
    let output = check(&expecting("ok\n", ""), source, &[]).exits(1).says("\\x1b[2J\\xff\\x00");
    assert!(!output.stdout.contains('\x1b'));
}

fn twenty_cases() -> String {
    (0..20).map(|n| format!("[[case]]\nstdin = \"x{n}\\n\"\nstdout = '1'\n")).collect()
}

#[test]
fn a_syntax_error_is_reported_once_with_its_line() {
    let output = check(&twenty_cases(), "x = 1\nif x\n    print(x)\n", &[]).exits(1).says("line 2");
    assert_eq!(output.stdout.matches("SyntaxError").count(), 1, "{}", output.stdout);
}

#[test]
fn a_repeated_traceback_is_shown_once() {
    let output = check(&twenty_cases(), "print(int(input()))\n", &[]).exits(1).says("as in case 1");
    assert_eq!(output.stdout.matches("Traceback").count(), 1, "{}", output.stdout);
}

#[test]
fn endless_printing_shows_its_first_lines_and_what_was_expected() {
    let output =
        check(&expecting("wanted\n", ""), "for _ in range(10**7): print('again')", &[]).exits(1);
    let output = output.says("printed too much").says("again↵").says("wanted↵");
    assert!(output.stdout.len() < 4000);
}

#[test]
fn source_with_a_bom_or_crlf_runs() {
    check(&expecting("ok\n", ""), "\u{feff}x = 'ok'\r\nprint(x)\r\n", &[]).exits(0);
}

#[test]
fn a_latin1_comment_gets_pythons_error_and_advice() {
    check(&expecting("ok\n", ""), b"# caf\xe9\nprint('ok')\n", &[])
        .exits(1)
        .says("SyntaxError")
        .says("Save it as UTF-8");
}

#[test]
fn text_that_asks_for_nothing_is_not_a_prompt() {
    for (source, cause) in [
        ("print('Won at round:3')\nprint('x')", "wrong output"),
        ("print('Result:', input())", "extra text before the answer"),
        ("print('starting')\nprint(input())", "extra lines"),
    ] {
        let output = check(&expecting("6\n", "stdin = \"6\\n\""), source, &[]).exits(1).says(cause);
        assert!(!output.stdout.contains("prompt"), "{}", output.stdout);
    }
}

fn check_file(name: &str, source: &str) -> CommandOutput {
    let case = expecting("42\n", "stdin = \"20\\n22\\n\"\ntimeout = 5");
    let dir = TestDir::with_suite(&format!("program = '{name}'\n{case}"));
    dir.write(&format!("work/{name}"), source).run(&["check", "a", "work"])
}

#[test]
fn mistakes_in_c_are_named() {
    check_file("a.c", "int total(void);\nint main(void) { return total(); }")
        .says("undefined reference to `total`");
    check_file("a.c", "#include <conio.h>\nint main(void) { getch(); }").says("for Windows");
    check_file("a.c", "int main(void) { return *(volatile int *)0; }").says("output buffer");
    let asking = "#include <stdio.h>\nint main(void) { int a; printf(\"First: \"); \
                  if (scanf(\"%d\", &a)) puts(\"42\"); }";
    check_file("a.c", asking).says("a prompt is part of the output").says("without a prompt.\n");
}

#[test]
fn reading_the_terminal_is_named() {
    check_file("a.py", "print(open('/dev/tty').read())").says("uses the terminal itself");
}

#[test]
#[ignore = "needs a JDK"]
fn mistakes_in_java_are_named() {
    let read = "new java.util.Scanner(System.in).nextInt()";
    let main =
        format!("public static void main(String[] a) {{ System.out.println({read} + {read}); }}");
    check_file("A.java", &format!("public class A {{ {main} }}")).says("more than one `Scanner`");
    check_file("A.java", "public class A { }").says("no `main` method");
}

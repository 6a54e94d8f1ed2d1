//! Compares whole terminal outputs and error messages with the `.txt` files beside this one.
//!
//! After a deliberate change, run `SNAPSHOTS=overwrite cargo test snapshots` and review the diff.

use snapbox::{Data, assert_data_eq};

use crate::support::{TestDir, repository};

const DOUBLE: &str = r#"program = "main.py"

[[case]]
name = "small"
stdin = "2\n"
stdout = "4\n"

[[case]]
name = "negative"
stdin = "-3\n"
stdout = "-6\n"
hint = "Keep the sign."

[[case]]
name = "large"
stdin = "-500\n"
stdout = "-1000\n"
hidden = true
"#;

/// Runs each command line, and returns what a terminal shows.
fn transcript(dir: &TestDir, commands: &[&str]) -> String {
    let run = |line: &&str| {
        let output = dir.run(&line.split(' ').collect::<Vec<_>>());
        let status = output.status.unwrap();
        format!("$ markwell {line}\n{}{}[exit {status}]\n\n", output.stdout, output.stderr)
    };
    commands.iter().map(run).collect()
}

#[track_caller]
fn assert_snapshot(name: &str, actual: String) {
    let path = repository(&format!("tests/it/snapshots/{name}.txt"));
    assert_data_eq!(actual, Data::read_from(&path, None).raw());
}

fn class() -> TestDir {
    let dir = TestDir::with_suite(DOUBLE);
    dir.write("reference/a/main.py", "print(int(input()) * 2)\n")
        .write("class/ann/main.py", "print(2 * int(input()))\n")
        .write("class/bo/main.py", "print(abs(int(input())) * 2)\n")
        .write("class/cy/main.py", "print(int(input('Number: ')) * 2)\n")
        .write("class/di/notes.txt", "I was ill.\n");
    dir
}

#[test]
fn help() {
    assert_snapshot(
        "help",
        transcript(&TestDir::new(), &["--help", "check --help", "grade --help"]),
    );
}

#[test]
fn check_of_a_program() {
    let commands =
        ["check a class/ann", "check a class/bo", "check a class/cy", "check a class/di"];
    assert_snapshot("check", transcript(&class(), &commands));
}

#[test]
fn check_of_a_function_and_a_dialogue() {
    let dir = TestDir::with_suite(
        r#"program = "main.py"

[[case]]
name = "function"
call = "double(2)"
returns = "4"

[[case]]
name = "dialogue"
answers = [{ asks = "Number", say = "3" }]
expect = [{ prints = "6" }]
"#,
    );
    let source = "def double(n):\n    return str(n * 2)\n\n\
        if __name__ == '__main__':\n    print(input('Number: ') * 2)\n";
    dir.write("work/main.py", source);
    assert_snapshot("check-kinds", transcript(&dir, &["check a work"]));
}

#[test]
fn grading_and_marking_a_class() {
    let commands = [
        "list a",
        "grade a class --out out",
        "mark out bo main 5 --by Eve --comment Appeal",
        "export out --format csv --to grades.csv",
    ];
    assert_snapshot("grade", transcript(&class(), &commands));
}

#[test]
fn errors_in_course_files() {
    let suites = [
        "[[case]]\nstdot = \"4\"\n",
        "[[case]]\nstdout = \"4\n",
        "[[case]]\nstdout = \"4\"\ntimeout = 0\n",
        "[[case]]\nstdout = \"(4\"\ncompare = \"regex\"\n",
        "[[case]]\nstdout_file = \"four.txt\"\n",
        "[[case]]\ncall = \"double(2)\"\nreturns = \"[4\"\n",
        "language = \"cobol\"\n[[case]]\nstdout = \"4\"\n",
        "",
    ];
    let error = |keys| {
        let dir = TestDir::with_suite(&format!("program = \"main.py\"\n{keys}"));
        transcript(&dir, &["list a"])
    };
    assert_snapshot("course-errors", suites.map(error).concat());
}

#[test]
fn errors_on_the_command_line() {
    let dir = class();
    dir.write("roster.csv", "colour\nred\n").grade();
    let commands = [
        "check b class/ann",
        "check a nowhere",
        "grade a class --roster roster.csv --out other",
        "explain class ann",
        "mark out anne main 5 --by Eve",
        "mark out ann mian 5 --by Eve",
        "mark out ann main 11 --by Eve",
    ];
    assert_snapshot("command-errors", transcript(&dir, &commands));
}

//! Stray files, folders and the way a file was saved never move a mark.

mod builds;
mod guesses;
mod java;
mod property;
mod python;
#[cfg(target_os = "linux")]
mod requirements;
mod support_files;

use serde_json::Value;

use crate::support::{CommandOutput, TestDir};

const DOUBLES: &str = "[[case]]\nstdin = \"21\\n\"\nstdout = \"42\\n\"\n";
const PYTHON: &str = "print(2 * int(input()))\n";
const C: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";
const ELF: &str = "\x7fELF\x02\x01\x01\0\0\0";
const GRADE: [&str; 4] = ["grade", "a", "class", "--out=out"];

/// A course whose suite has these keys and the one case [`DOUBLES`].
fn course(keys: &str, helpers: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with_suite(&format!("{keys}\n{DOUBLES}"));
    for (name, text) in helpers {
        dir.write(&format!("testcases/a/{name}"), text);
    }
    dir
}

fn hand_in(dir: &TestDir, files: &[(&str, &str)]) {
    for (name, text) in files {
        dir.write(&format!("class/{name}"), text);
    }
}

/// Each student as `ID=SCORE`, with `?` for manual review and `!` for not graded.
fn marks(results: &Value) -> String {
    let mark = |student: &Value| {
        let score = match student["status"].as_str().unwrap() {
            "graded" => student["score"].to_string(),
            "needs-review" => "?".to_owned(),
            _ => "!".to_owned(),
        };
        format!("{}={score}", student["id"].as_str().unwrap())
    };
    results["students"].as_array().unwrap().iter().map(mark).collect::<Vec<_>>().join(" ")
}

/// Hands in these files, grades the class and compares its marks.
#[track_caller]
fn assert_marks(dir: &TestDir, files: &[(&str, &str)], expected: &str) -> CommandOutput {
    hand_in(dir, files);
    let output = dir.run(&GRADE);
    assert!(matches!(output.status, Some(0 | 3)), "{}", output.stderr);
    let results = dir.json("out/results.json");
    assert_eq!(marks(&results), expected, "{results:#}");
    output
}

/// A C program that prints the value of `expression`.
fn c_printing(head: &str, expression: &str) -> String {
    format!("#include <stdio.h>\n{head}\nint main(void) {{ printf(\"%d\\n\", {expression}); }}\n")
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into_owned()
}

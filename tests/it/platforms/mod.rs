//! Other graders' files coming in, and kits, evaluators and CI reports going out.

mod import_classroom;
mod import_folders;
mod import_vpl;

use serde_json::Value;

use crate::support::{Desk, Ran};

fn import(desk: &Desk, file: &str, more: &[&str]) -> Ran {
    desk.run(
        &[&["import", file, "--as", "a", "--program", "main.py", "--course", "."], more].concat(),
    )
}

/// Grades each Python program as a student's `main.py`, and gives the students in that order.
fn grade_all(desk: &Desk, programs: &[&str]) -> Vec<Value> {
    for (number, program) in programs.iter().enumerate() {
        desk.write(&format!("class/s{number:02}/main.py"), program);
    }
    desk.grade()["students"].as_array().unwrap().clone()
}

fn scores(desk: &Desk, programs: &[&str]) -> Vec<f64> {
    grade_all(desk, programs).iter().map(|student| student["score"].as_f64().unwrap()).collect()
}

/// A text as Windows editors save it.
fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![format!("\u{feff}{text}").into(), crlf.into(), utf16]
}

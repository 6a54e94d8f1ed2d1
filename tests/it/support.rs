//! A scratch folder in which tests write files and run the binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_markwell");

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct TestDir(TempDir);

impl TestDir {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A course with the assignment `a`, whose one item `main` shares 10 marks among `suite`.
    pub fn with_suite(suite: &str) -> Self {
        let dir = Self::new();
        let rubric = "title = \"A\"\n\n[[item]]\nid = \"main\"\nmarks = 10\nsuite = \"main\"\n";
        dir.write("rubrics/a.toml", rubric).write("testcases/a/main.toml", suite);
        dir
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Copies a folder, such as one from [`repository`], to `to`.
    pub fn copy(&self, from: impl AsRef<Path>, to: &str) -> &Self {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let target = format!("{to}/{}", entry.file_name().to_str().unwrap());
            if entry.path().is_dir() {
                self.copy(entry.path(), &target);
            } else {
                self.write(&target, fs::read(entry.path()).unwrap());
            }
        }
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// The binary, to be run in this folder as if outside any CI service.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(self.0.path());
        command.env_remove("GITHUB_ACTIONS").env_remove("GITHUB_STEP_SUMMARY").env("NO_COLOR", "1");
        command.env("XDG_CACHE_HOME", self.path(".cache")).env_remove("COLUMNS");
        command
    }

    pub fn run(&self, args: &[&str]) -> CommandOutput {
        CommandOutput::of(&mut self.command(args))
    }

    /// Grades the folder `class` on the assignment `a` into `out`, and gives its results.
    #[track_caller]
    pub fn grade(&self) -> Value {
        self.run(&["grade", "a", "class", "--out", "out"]).exits(0);
        self.json("out/results.json")
    }
}

#[derive(Debug)]
pub struct CommandOutput {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let found = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(found, "no {text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

#[track_caller]
pub fn student<'a>(results: &'a Value, id: &str) -> &'a Value {
    with_id(&results["students"], id)
}

#[track_caller]
pub fn item<'a>(student: &'a Value, id: &str) -> &'a Value {
    with_id(&student["items"], id)
}

pub fn verdicts(student: &Value) -> Vec<&str> {
    let cases = student["cases"].as_array().unwrap();
    cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect()
}

#[track_caller]
fn with_id<'a>(list: &'a Value, id: &str) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|entry| entry["id"] == id);
    found.unwrap_or_else(|| panic!("no {id} in {list:#}"))
}

/// A zip archive of these files.
pub fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, contents.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A text as Windows editors save it.
pub fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![format!("\u{feff}{text}").into(), crlf.into(), utf16]
}

/// A notebook whose code cells have these sources, and the ids `c1`, `c2` and so on.
pub fn notebook(sources: &[&str]) -> String {
    let cell = |(source, number): (&&str, usize)| {
        let id = format!("c{number}");
        serde_json::json!({"cell_type": "code", "id": id, "metadata": {}, "source": source, "outputs": []})
    };
    let cells = Vec::from_iter(sources.iter().zip(1..).map(cell));
    serde_json::json!({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells})
        .to_string()
}

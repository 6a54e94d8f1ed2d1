//! Tests of running programs: languages, limits, the sandbox and warm Python.

#[cfg(target_os = "linux")]
mod fallback;
#[cfg(target_os = "linux")]
mod honest;
mod languages;
mod limits;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(target_os = "linux")]
mod precompiled;
mod r;
#[cfg(target_os = "linux")]
mod refusals;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod warm;
#[cfg(target_os = "linux")]
mod warm_java;

use serde_json::Value;

use crate::support::{TestDir, student, verdicts};

/// A class of one, `s`, who submitted `program`. `cases` follows the suite's `program` key.
fn dir_with(program: &str, source: &str, cases: &str) -> TestDir {
    let dir = TestDir::with_suite(&format!("program = {program:?}\n{cases}"));
    dir.write(&format!("class/s/{program}"), source);
    dir
}

fn verdicts_of_one(results: &Value) -> Vec<&str> {
    verdicts(student(results, "s"))
}

/// The verdict on a Python program, for one case that expects `ok`.
fn verdict(keys: &str, source: &str) -> String {
    let dir = dir_with("main.py", source, &format!("[[case]]\nstdout = \"ok\\n\"\n{keys}"));
    verdicts_of_one(&dir.grade())[0].to_owned()
}

/// The id of a process that has this word among its arguments.
#[cfg(target_os = "linux")]
fn process_with(word: &str) -> Option<i32> {
    std::fs::read_dir("/proc").unwrap().flatten().find_map(|entry| {
        let line = std::fs::read(entry.path().join("cmdline")).ok()?;
        line.split(|&byte| byte == 0).find(|argument| *argument == word.as_bytes())?;
        entry.file_name().to_str()?.parse().ok()
    })
}

#[cfg(target_os = "linux")]
#[track_caller]
fn wait_for<T>(mut result: impl FnMut() -> Option<T>) -> T {
    use std::time::{Duration, Instant};
    let start = Instant::now();
    loop {
        if let Some(value) = result() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(45), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The binary, to be run by an ordinary user who is given the test folder. It needs root.
#[cfg(target_os = "linux")]
fn shared_copy(dir: &TestDir, user: u32) -> std::process::Command {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use crate::support::{BINARY, CommandOutput};
    // The build folder may be in a home that others cannot enter.
    let copy = dir.path("markwell");
    CommandOutput::of(Command::new("cp").args(["-n", BINARY]).arg(&copy));
    CommandOutput::of(Command::new("chown").args(["-R", &user.to_string()]).arg(dir.path("")))
        .exits(0);
    let mut command = Command::new(copy);
    command.uid(user).gid(user).current_dir(dir.path(""));
    command.env("PATH", "/usr/bin:/bin").env_remove("MARKWELL_PYTHON");
    command
}

const GRADE: [&str; 6] = ["grade", "a", "class", "--out", "out", "--no-cache"];

//! Large files, which are copied to temporary files when they are read.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{TestDir, student, zip};

const SUITE: &str = "program = 'main.py'\n[[case]]\nstdout = \"True\\n\"\n";
const CHECKS_DATA: &str = "print(open('data.txt').read() == '0123456' * 100_000)\n";

fn data() -> String {
    "0123456".repeat(100_000)
}

#[test]
fn a_large_file_arrives_whole_from_a_folder_and_from_nested_archives() {
    let dir = TestDir::with_suite(SUITE);
    let own = zip(&[("main.py", CHECKS_DATA), ("data.txt", &data())]);
    dir.write("class/ann/main.py", CHECKS_DATA).write("class/ann/data.txt", data());
    dir.write("class/bob/main.py", CHECKS_DATA).write("class/bob/data.txt", data() + "7");
    dir.write("class/cat/work.zip", zip(&[("inner.zip", own)]));
    let results = dir.grade();
    assert_eq!(["ann", "bob", "cat"].map(|id| student(&results, id)["score"].clone()), [10, 0, 10]);
}

#[test]
fn files_that_change_or_disappear_after_they_were_read_are_graded_as_they_were() {
    let dir = TestDir::with_suite(SUITE);
    for id in ["edited", "emptied", "removed"] {
        dir.write(&format!("class/{id}/main.py"), format!("{CHECKS_DATA}# {id}"));
        dir.write(&format!("class/{id}/data.txt"), data());
    }
    // The class is read before the engine starts, and grading waits for this lock.
    dir.write("out/.markwell/lock", "");
    let lock = fs::File::open(dir.path("out/.markwell/lock")).unwrap();
    lock.lock().unwrap();
    let mut command = dir.command(&["grade", "a", "class", "--out", "out"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let waiter = format!(" {} ", child.id());
    let is_waiting = || fs::read_to_string("/proc/locks").unwrap().contains(&waiter);
    while !is_waiting() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    dir.write("class/edited/data.txt", data().replace('0', "1"));
    dir.write("class/emptied/data.txt", "");
    fs::remove_dir_all(dir.path("class/removed")).unwrap();
    drop(lock);
    assert!(child.wait().unwrap().success());
    let results = dir.json("out/results.json");
    for id in ["edited", "emptied", "removed"] {
        assert_eq!(student(&results, id)["score"], 10, "{id}");
    }
}

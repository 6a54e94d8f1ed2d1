//! A regrade runs only what changed. The program here prints something new on every
//! run, so a page that stays the same shows that it was not run.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::printing;
use crate::support::{BINARY, CommandOutput, TestDir, student};

const SUITE: &str = "program = 'main.py'\n[[case]]\nstdout = 'x'\n";
const NEVER_THE_SAME: &str = "import os\nprint('token' + os.urandom(8).hex())\n";

fn token(dir: &TestDir, id: &str) -> String {
    let page = dir.read(&format!("out/feedback/{id}.html"));
    let text = regex::Regex::new("<[^>]*>").unwrap().replace_all(&page, "");
    regex::Regex::new("token[0-9a-f]{16}").unwrap().find(&text).unwrap().as_str().to_owned()
}

#[test]
fn only_what_changed_is_run_again() {
    let dir = TestDir::with_suite(SUITE);
    dir.write("class/same/main.py", NEVER_THE_SAME)
        .write("class/edited/main.py", format!("{NEVER_THE_SAME}#1"));
    dir.grade();
    let before = ["same", "edited"].map(|id| token(&dir, id));

    dir.write("class/same/main.py", NEVER_THE_SAME)
        .write("class/edited/main.py", format!("{NEVER_THE_SAME}#2"));
    dir.write("rubrics/a.toml", dir.read("rubrics/a.toml").replace("10", "20"));
    assert_eq!(dir.grade()["max"], 20);
    assert_eq!(token(&dir, "same"), before[0]);
    assert_ne!(token(&dir, "edited"), before[1]);

    dir.run(&["grade", "a", "class", "--out", "out", "--no-cache"]).exits(0);
    let uncached = token(&dir, "same");
    assert_ne!(uncached, before[0]);
    dir.write("testcases/a/main.toml", format!("{SUITE}stdin = 'new'\n")).grade();
    assert_ne!(token(&dir, "same"), uncached);
}

#[test]
fn an_edit_that_keeps_size_and_date_changes_the_mark_and_is_listed() {
    let dir = TestDir::with_suite(SUITE);
    dir.write("class/s/main.py", printing("y")).grade();
    let date = fs::metadata(dir.path("class/s/main.py")).unwrap().modified().unwrap();
    dir.write("class/s/main.py", printing("x"));
    File::options()
        .write(true)
        .open(dir.path("class/s/main.py"))
        .unwrap()
        .set_modified(date)
        .unwrap();
    let regrade = || dir.run(&["grade", "a", "class", "--out", "out"]).exits(0);
    regrade().says("s: 0 → 10").says("the work changed");
    regrade().says("No mark changed");
}

#[test]
fn a_damaged_cache_changes_no_mark() {
    let dir = TestDir::with_suite(SUITE);
    dir.write("class/s/main.py", printing("x")).grade();
    for entry in fs::read_dir(dir.path("out/.markwell/cache")).unwrap() {
        let path = entry.unwrap().path();
        let bytes = fs::read(&path).unwrap();
        fs::write(
            path,
            bytes.iter().map(|&byte| if byte == b'x' { b'y' } else { byte }).collect::<Vec<_>>(),
        )
        .unwrap();
    }
    assert_eq!(student(&dir.grade(), "s")["score"], 10);
}

#[test]
fn a_killed_run_resumes() {
    let dir = TestDir::with_suite(SUITE);
    dir.write("class/quick/main.py", NEVER_THE_SAME)
        .write("class/slow/main.py", "import time\ntime.sleep(6)");
    let mut command = dir.command(&["grade", "a", "class", "--out", "out", "--jobs", "2"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let kept = || {
        let files = fs::read_dir(dir.path("out/.markwell/cache")).ok()?.flatten();
        let whole = files.filter(|file| !file.file_name().to_string_lossy().starts_with('.'));
        let mut texts = whole.filter_map(|file| fs::read(file.path()).ok());
        texts.find(|bytes| bytes.windows(5).any(|part| part == b"token"))
    };
    while kept().is_none() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let kept = kept().unwrap();
    dir.write("class/slow/main.py", printing("x")).grade();
    assert!(String::from_utf8_lossy(&kept).contains(&token(&dir, "quick")));
}

#[test]
fn another_build_of_markwell_runs_everything_again() {
    let dir = TestDir::with_suite(SUITE);
    dir.write("class/s/main.py", NEVER_THE_SAME).grade();
    let before = token(&dir, "s");
    // Another process writes the copy, so that no child of this one holds it open.
    let script = "cp \"$0\" other && echo >> other && ./other grade a class --out out";
    CommandOutput::of(Command::new("sh").args(["-c", script, BINARY]).current_dir(dir.path("")))
        .exits(0);
    assert_ne!(token(&dir, "s"), before);
}

#[test]
fn installing_a_program_runs_everything_again() {
    let dir = TestDir::with_suite(SUITE);
    dir.write("class/s/main.py", NEVER_THE_SAME).write("bin/old", "");
    let path = format!("{}:{}", std::env::var("PATH").unwrap(), dir.path("bin").display());
    let grade = || {
        CommandOutput::of(dir.command(&["grade", "a", "class", "--out", "out"]).env("PATH", &path))
            .exits(0);
        token(&dir, "s")
    };
    let before = grade();
    assert_eq!(grade(), before);
    dir.write("bin/new", "");
    assert_ne!(grade(), before);
}

fn grade_with_limit(dir: &TestDir, mebibytes: &str, flags: &[&str]) -> CommandOutput {
    let mut command = dir.command(&["grade", "a", "class", "--out", "out"]);
    CommandOutput::of(command.args(flags).env("MARKWELL_CACHE_MIB", mebibytes))
}

fn cached_sizes(dir: &TestDir) -> Vec<u64> {
    let files = fs::read_dir(dir.path("out/.markwell/cache")).unwrap();
    files.map(|file| file.unwrap().metadata().unwrap().len()).collect()
}

/// A program whose result takes `bytes` in the cache.
fn noisy(program: &str, bytes: usize) -> String {
    format!("{program}\nimport sys\nsys.stderr.write('e' * {bytes})\n")
}

#[test]
fn the_largest_results_make_way_in_a_full_cache() {
    let dir = TestDir::with_suite(SUITE);
    dir.write("class/small/main.py", NEVER_THE_SAME);
    for id in 0..3 {
        dir.write(&format!("class/large{id}/main.py"), noisy(&printing("x"), 400_000 + id));
    }
    let grade = || {
        grade_with_limit(&dir, "1", &[]).exits(0);
        let mut sizes = cached_sizes(&dir);
        sizes.sort();
        assert!(matches!(sizes[..], [..1000, 400_000..401_000, 400_000..401_000]), "{sizes:?}");
        let results = dir.json("out/results.json");
        assert!((0..3).all(|id| student(&results, &format!("large{id}"))["score"] == 10));
        token(&dir, "small")
    };
    assert_eq!(grade(), grade());
}

#[test]
fn results_that_are_no_longer_used_leave_a_cache_that_is_over_half_full() {
    let dir = TestDir::with_suite(SUITE);
    for (bytes, files) in [(200_000, 1), (200_001, 2), (400_000, 1)] {
        dir.write("class/s/main.py", noisy(NEVER_THE_SAME, bytes));
        grade_with_limit(&dir, "1", &[]).exits(0);
        assert_eq!(cached_sizes(&dir).len(), files);
    }
    let before = token(&dir, "s");
    grade_with_limit(&dir, "1", &[]).exits(0);
    assert_eq!(token(&dir, "s"), before);
}

#[test]
fn an_old_result_does_not_return_when_its_replacement_had_no_room() {
    let dir = TestDir::with_suite(SUITE);
    dir.write("class/s/main.py", NEVER_THE_SAME).grade();
    let old = token(&dir, "s");
    grade_with_limit(&dir, "0", &["--no-cache"]).exits(0);
    assert!(cached_sizes(&dir).is_empty());
    dir.grade();
    assert_ne!(token(&dir, "s"), old);
}

#[test]
fn a_limit_that_is_not_a_number_is_refused() {
    let dir = TestDir::with_suite(SUITE);
    dir.write("class/s/main.py", printing("x"));
    grade_with_limit(&dir, "1GB", &[]).exits(2).says("MARKWELL_CACHE_MIB is not a whole number");
}

#[test]
fn a_failed_cache_write_changes_no_mark_and_is_logged_with_verbose() {
    let dir = TestDir::with_suite("program = \"main.py\"\n[[case]]\nstdout = \"1\\n\"\n");
    dir.write("class/ann/main.py", "print(1)\n").grade();
    std::fs::remove_dir_all(dir.path("out/.markwell/cache")).unwrap();
    dir.write("out/.markwell/cache", "a file in place of the folder");
    let args = ["grade", "a", "class", "--out", "out", "--verbose"];
    assert!(!dir.run(&args[..5]).exits(0).stderr.contains("cache"));
    dir.run(&args).exits(0).says("can't write the cache file");
    assert_eq!(dir.json("out/results.json")["students"][0]["score"], 10);
}

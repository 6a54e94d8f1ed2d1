//! `shard` and `merge`.

use std::fs;
use std::io::{Read, Write};

use super::{SUITE, assert_as_on_one_machine, class};
use crate::support::{CommandOutput, TestDir};

fn shard(dir: &TestDir, indexes: &[&str]) {
    for index in indexes {
        dir.run(&["shard", "a", "class", "--out", "parts", "--shard", index]).exits(0);
    }
}

fn merge(dir: &TestDir) -> CommandOutput {
    dir.run(&["merge", "--out", "parts"])
}

/// Rewrites a field of a shard's manifest, as if another machine had made it.
fn edit_manifest(dir: &TestDir, name: &str, field: &str, value: serde_json::Value) {
    let path = dir.path(&format!("parts/shards/{name}.shard"));
    let mut old = zip::ZipArchive::new(std::io::Cursor::new(fs::read(&path).unwrap())).unwrap();
    let mut new = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    for index in 0..old.len() {
        let (mut entry, mut bytes) = (old.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        let name = entry.name().unwrap().to_string();
        if name == "label.json" {
            let mut stored: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
            stored["label"][field] = value.clone();
            bytes = stored.to_string().into_bytes();
        }
        new.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(&bytes).unwrap();
    }
    new.finish().unwrap();
}

#[test]
fn merged_shards_match_grading_on_one_machine() {
    let dir = class();
    dir.grade();
    shard(&dir, &["3/3", "1/3", "2/3"]);
    merge(&dir).exits(0).says("s7");
    assert_as_on_one_machine(&dir, "parts");

    // A CI job that merges has the shard files and nothing else.
    let elsewhere = TestDir::new();
    elsewhere.copy(dir.path("parts/shards"), "artifacts/all");
    elsewhere.run(&["merge", "artifacts", "--out", "out"]).exits(0);
    assert_eq!(elsewhere.read("out/gradebook.csv"), dir.read("out/gradebook.csv"));
    assert_eq!(elsewhere.read("out/feedback/s2.html"), dir.read("out/feedback/s2.html"));
}

#[test]
fn a_merge_keeps_manual_marks_and_accepts_more_shards_than_students() {
    let dir = class();
    dir.run(&["grade", "a", "class", "--out", "parts"]).exits(0);
    dir.run(&["mark", "parts", "s3", "main", "7"]).exits(0);
    shard(&dir, &["1/2", "1/8", "2/8", "3/8", "4/8", "5/8", "6/8", "7/8", "8/8"]);
    merge(&dir).exits(0).says("other splits are ignored");
    assert_eq!(dir.json("parts/results.json")["students"][2]["score"], 7);
}

#[test]
fn a_missing_or_damaged_shard_is_reported_with_its_rerun_command() {
    let dir = class();
    merge(&dir).exits(2).says("no shard found");
    shard(&dir, &["1/3", "3/3"]);
    let failed = merge(&dir).exits(2).says("shard 2/3 can't be merged: it is missing");
    assert!(!dir.path("parts/gradebook.csv").exists());
    let rerun = failed.stderr.lines().find_map(|line| line.trim().strip_prefix("markwell "));
    let rerun = shlex::split(rerun.unwrap()).unwrap();
    dir.run(&rerun.iter().map(String::as_str).collect::<Vec<_>>()).exits(0);
    merge(&dir).exits(0);

    let path = dir.path("parts/shards/1-of-3.shard");
    fs::write(&path, &fs::read(&path).unwrap()[..200]).unwrap();
    merge(&dir).exits(2).says("can't be read as a shard").says("--shard 1/3");
}

#[test]
fn shards_of_another_course_version_are_rejected() {
    let dir = class();
    shard(&dir, &["1/2", "2/2"]);
    dir.write("testcases/a/main.toml", SUITE.replace("10", "11"));
    merge(&dir).exits(2).says("2 shards must be run again").says("another version of the course");
    shard(&dir, &["2/2"]);
    fs::rename(dir.path("rubrics"), dir.path("gone")).unwrap();
    merge(&dir).exits(2).says("shard 1/2 can't be merged: it is from another version");
}

#[test]
fn shards_of_other_submissions_are_rejected() {
    let dir = class();
    shard(&dir, &["1/2"]);
    dir.write("class/s0/double.py", "print(4)\n");
    shard(&dir, &["2/2"]);
    merge(&dir).exits(2).says("shard 1/2 can't be merged: it is from other submissions");
}

#[test]
fn shards_of_another_toolchain_or_release_are_rejected() {
    let dir = class();
    shard(&dir, &["1/3", "2/3", "3/3"]);
    edit_manifest(&dir, "3-of-3", "toolchains", serde_json::json!({"Python 3": "Python 3.0.1"}));
    merge(&dir).exits(2).says("shard 3/3 can't be merged: it is from another toolchain");
    shard(&dir, &["3/3"]);
    edit_manifest(&dir, "1-of-3", "release", "0.0.1".into());
    merge(&dir).exits(2).says("shard 1/3 can't be merged: Markwell 0.0.1 made it");
}

#[test]
fn a_shard_index_out_of_range_is_a_usage_error() {
    for index in ["0/3", "4/3", "1/0", "2", "1/99999999"] {
        let args = ["shard", "a", "class", "--out", "parts", "--shard", index];
        TestDir::new().run(&args).exits(2).says("write K/N");
    }
}

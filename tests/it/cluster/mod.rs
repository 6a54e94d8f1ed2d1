//! Grading in shards: with `shard` and `merge`, with fake Slurm commands, and on a real Slurm.

#[cfg(unix)]
mod resubmission;
mod shards;
#[cfg(target_os = "linux")]
mod slurm;

use crate::support::TestDir;

const SUITE: &str = r#"
program = "double.py"
timeout = 5

[[case]]
stdin = "2\n"
stdout = "4\n"

[[case]]
stdin = "5\n"
stdout = "10\n"
hidden = true
"#;

/// A course and a class of seven: correct, half correct, broken, and one with no files.
fn class() -> TestDir {
    let dir = TestDir::with_suite(SUITE);
    let programs = ["print(int(input()) * 2)", "print(int(input()) ** 2)", "print("];
    for number in 1..=6 {
        let program = format!("# {number}\n{}\n", programs[(number - 1) % 3]);
        dir.write(&format!("class/s{number}/double.py"), program);
    }
    std::fs::create_dir_all(dir.path("class/s7")).unwrap();
    dir
}

/// Asserts that the results in `merged` equal those that one machine wrote to `out`.
#[track_caller]
fn assert_as_on_one_machine(dir: &TestDir, merged: &str) {
    for file in ["gradebook.csv", "feedback/s2.html"] {
        assert_eq!(dir.read(&format!("{merged}/{file}")), dir.read(&format!("out/{file}")));
    }
    let scores = |out: &str| -> Vec<_> {
        let results = dir.json(&format!("{out}/results.json"));
        results["students"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["score"].as_i64().unwrap())
            .collect()
    };
    assert_eq!(scores(merged), [10, 5, 0, 10, 5, 0, 0]);
}

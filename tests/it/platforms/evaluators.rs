//! The Gradescope zip and the VPL evaluator, run in each platform's folder layout.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::{Value, json};

use super::{SECRET, course_with_secrets};
use crate::support::{CommandOutput, TestDir, student};

/// Prints `ok` unless it finds the secret: in a file under ROOT, or in a process between it
/// and this test.
const SEARCH_FOR_SECRET: &str = r#"
import os, re
secret, found = b"zq" + b"hush", False
for folder, _, names in os.walk(ROOT):
    for name in names:
        try:
            if name != "markwell":
                found |= secret in open(os.path.join(folder, name), "rb").read()
        except OSError:
            pass
pid = os.getppid()
try:
    while pid > 1 and pid != TEST:
        try:
            if os.path.isfile(f"/proc/{pid}/fd/0"):
                found |= secret in open(f"/proc/{pid}/fd/0", "rb").read()
            memory = open(f"/proc/{pid}/mem", "rb")
            for start, end in re.findall(r"(\w+)-(\w+) .*\[heap\]", open(f"/proc/{pid}/maps").read()):
                memory.seek(int(start, 16))
                found |= secret in memory.read(int(end, 16) - int(start, 16))
        except OSError:
            pass
        pid = int(re.search(r"PPid:\s*(\d+)", open(f"/proc/{pid}/status").read())[1])
except OSError:
    pass
print("found" if found else "ok")
"#;

fn pack(dir: &TestDir, audience: &str, binary: Option<&str>) -> CommandOutput {
    let binary = binary.into_iter().flat_map(|binary| ["--binary", binary]);
    let args: Vec<&str> = ["pack", "a", "--for", audience].into_iter().chain(binary).collect();
    dir.run(&args).exits(0)
}

fn script(dir: &TestDir, folder: &str, line: &str, level: &str) -> Command {
    let mut command = Command::new("bash");
    command.args(["-c", line]).current_dir(dir.path(folder)).env("MARKWELL_SANDBOX", level);
    command
}

fn lay_out_gradescope(dir: &TestDir) {
    let zip = fs::File::open(dir.path("a-gradescope.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(dir.path("autograder/source")).unwrap();
    fs::copy(dir.path("autograder/source/run_autograder"), dir.path("autograder/run_autograder"))
        .unwrap();
}

fn gradescope(dir: &TestDir, who: &str, mut command: Command) -> Value {
    dir.copy(dir.path(&format!("class/{who}")), "autograder/submission");
    CommandOutput::of(&mut command).exits(0);
    dir.json("autograder/results/results.json")
}

fn lay_out_vpl(dir: &TestDir, who: &str, maximum: u32) -> String {
    let home = format!("home-{who}");
    dir.copy(dir.path(&format!("class/{who}")), &home).copy(dir.path("a-vpl"), &home);
    let environment =
        format!("#!/bin/bash\nexport VPL_GRADEMIN=0.00000\nexport VPL_GRADEMAX={maximum}.00000\n");
    dir.write(&format!("{home}/vpl_environment.sh"), environment);
    home
}

/// VPL's jail removes the execution files between the two steps.
const VPL_STEPS: &str =
    "bash vpl_evaluate.sh && rm -f vpl_evaluate.sh markwell.bin && exec ./vpl_execution";

fn assert_evaluators_match_grade(binary: Option<&str>) -> CommandOutput {
    let dir = course_with_secrets();
    let results = dir.grade();
    pack(&dir, "gradescope", binary);
    let packed = pack(&dir, "vpl", binary);
    lay_out_gradescope(&dir);
    for who in ["right", "wrong"] {
        let score = &student(&results, who)["score"];
        let shown = gradescope(&dir, who, script(&dir, "autograder", "./run_autograder", ""));
        assert_eq!(&shown["score"], score);
        let home = lay_out_vpl(&dir, who, 20);
        let output = CommandOutput::of(&mut script(&dir, &home, VPL_STEPS, "")).exits(0);
        assert!(output.stdout.ends_with(&format!("\nGrade :=>> {score}\n")), "{}", output.stdout);
        assert!(!format!("{shown}{output:?}").contains(SECRET));
    }
    packed
}

#[test]
fn each_evaluator_gives_the_marks_that_grade_gives() {
    assert_evaluators_match_grade(None);
}

#[test]
#[ignore = "needs the static binary"]
fn evaluators_with_the_static_binary_give_the_same_marks() {
    let binary = std::env::var("MARKWELL_STATIC_BINARY").expect("MARKWELL_STATIC_BINARY is set");
    assert_eq!(assert_evaluators_match_grade(Some(&binary)).stderr, "");
}

#[test]
fn gradescope_counts_late_days_from_a_students_own_due_time() {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = \"ok\\n\"");
    let late = "[late]\ndue = '2026-10-01 23:59'\nper_day = 10\n";
    dir.write("rubrics/a.toml", format!("zone = 'UTC'\n{}{late}", dir.read("rubrics/a.toml")));
    dir.write("class/s/main.py", "print('ok')");
    pack(&dir, "gradescope", None);
    lay_out_gradescope(&dir);
    for (due, score) in [("2026-10-01T16:59:00.000000-07:00", 8), ("2026-10-09T16:59:00-07:00", 10)]
    {
        let users = json!([{"assignment": {"due_date": due}}]);
        let metadata = json!({"created_at": "2026-10-03T05:00:00.123-07:00", "users": users});
        dir.write("autograder/submission_metadata.json", metadata.to_string());
        let run = script(&dir, "autograder", "./run_autograder", "");
        assert_eq!(gradescope(&dir, "s", run)["score"], score);
    }
    dir.write("autograder/source/course.tar", "damaged");
    CommandOutput::of(&mut script(&dir, "autograder", "./run_autograder", "")).exits(3);
    assert_eq!(dir.json("autograder/results/results.json").get("score"), None);
}

fn secret_search_course(root: &str) -> TestDir {
    let suite = format!(
        "program = 'main.py'\n[[case]]\nname = '{SECRET}'\nhidden = true\nstdout = \"ok\\n\""
    );
    let dir = TestDir::with_suite(&suite);
    fs::set_permissions(dir.path(""), Permissions::from_mode(0o755)).unwrap();
    dir.write(
        "class/s/main.py",
        format!("ROOT, TEST = {:?}, {}{SEARCH_FOR_SECRET}", dir.path(root), std::process::id()),
    );
    dir
}

#[test]
#[ignore = "needs root and Landlock"]
fn on_gradescope_a_program_cant_read_the_cases_without_namespaces() {
    let dir = secret_search_course("autograder");
    pack(&dir, "gradescope", None);
    lay_out_gradescope(&dir);
    CommandOutput::of(&mut script(&dir, "autograder", "source/setup.sh", ""))
        .exits(0)
        .says("markwell");
    // The script never asks for `none`. It is here to show that the program would find them.
    for (level, score) in [("landlock", 10), ("user", 10), ("none", 0)] {
        let mut run = script(&dir, "autograder", "./run_autograder", level);
        run.env("MARKWELL_PYTHON", "/usr/bin/python3");
        assert_eq!(gradescope(&dir, "s", run)["score"], score, "{level}");
    }
}

#[test]
#[ignore = "needs root and Landlock"]
fn on_vpl_a_program_cant_read_the_cases_even_with_no_isolation() {
    const NOBODY: u32 = 65534;
    for level in ["landlock", "none"] {
        let dir = secret_search_course("home-s");
        pack(&dir, "vpl", None);
        let home = lay_out_vpl(&dir, "s", 100);
        CommandOutput::of(&mut script(&dir, "", "chown -R 65534 home-s", "")).exits(0);
        let mut run = script(&dir, &home, VPL_STEPS, level);
        run.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/bin:/bin").env("HOME", dir.path(&home));
        CommandOutput::of(&mut run).exits(0).says("Grade :=>> 100\n");
    }
}

#[test]
fn vpl_rejects_a_bundle_that_a_student_replaced() {
    let dir = course_with_secrets();
    pack(&dir, "vpl", None);
    let home = lay_out_vpl(&dir, "right", 20);
    dir.write(&format!("{home}/markwell.bin"), "mine");
    CommandOutput::of(&mut script(&dir, &home, VPL_STEPS, "")).exits(1).says("is not the one");
    dir.run(&["pack", "a", "--for", "gradescope", "--binary", "rubrics/a.toml"])
        .exits(2)
        .says("not a Linux program");
}

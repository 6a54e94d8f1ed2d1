//! What `grade --slurm` does when things go wrong, with scripts in place of Slurm's commands.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{assert_as_on_one_machine, class};
use crate::support::{CommandOutput, TestDir};

/// Records its arguments, and runs each task of the array for which `$RUN` succeeds.
const SBATCH: &str = r#"#!/bin/sh
echo "$*" >>calls
for word; do
    case $word in
    --array=*) tasks=$(echo "${word#*=}" | tr , ' ') ;;
    --output=*) logs=$(dirname "${word#*=}") ;;
    esac
done
for task in $tasks; do
    (
        export SLURM_ARRAY_TASK_ID=$task SLURMD_NODENAME=n1
        eval "$RUN" && sh "$word"
    ) >"$logs/$task.log" 2>&1
done
echo 41
"#;

/// Grades with fake Slurm commands. `run` is shell code that decides whether, and how, `$task` runs.
fn grade(dir: &TestDir, sbatch: &str, run: &str) -> CommandOutput {
    let gone = "#!/bin/sh\necho 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1\n";
    for (name, script) in [("sbatch", sbatch), ("squeue", gone), ("scancel", gone)] {
        let path = format!("bin/{name}");
        dir.write(&path, script);
        fs::set_permissions(dir.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", dir.path("bin").display(), std::env::var("PATH").unwrap());
    let args = ["grade", "a", "class", "--out", "it's merged", "--slurm", "--tasks", "3"];
    CommandOutput::of(
        dir.command(&args).args(["--sbatch", "--time=9"]).env("PATH", path).env("RUN", run),
    )
}

#[test]
fn only_a_failed_task_is_submitted_again() {
    let dir = class();
    dir.grade();
    grade(&dir, SBATCH, r#"[ "$tasks" = 2 ] || [ $task != 2 ]"#).exits(0).says("Shard 2/3");
    let calls = dir.read("calls");
    let arrays: Vec<&str> = calls.split(' ').filter(|word| word.starts_with("--array")).collect();
    assert_eq!(arrays, ["--array=1,2,3", "--array=2"]);
    assert!(calls.contains("--time=9") && !calls.contains("--exclude"), "{calls}");
    assert_as_on_one_machine(&dir, "it's merged");
    assert!(!dir.path("it's merged/shards").exists());
}

#[test]
fn a_node_that_cannot_isolate_programs_is_avoided() {
    let dir = class();
    dir.grade();
    let run =
        r#"[ "$tasks" = 3 ] || [ $task != 3 ] || export SLURMD_NODENAME=n2 MARKWELL_SANDBOX=none"#;
    grade(&dir, SBATCH, run).exits(0);
    assert!(dir.read("calls").lines().last().unwrap().contains("--exclude=n2 "));
    assert_as_on_one_machine(&dir, "it's merged");
}

#[test]
fn a_task_that_always_fails_leaves_no_gradebook() {
    let dir = class();
    let output = grade(&dir, SBATCH, "[ $task != 1 ]").exits(3);
    output.says("Gave up after 3 attempts").says("--shard 1/3");
    assert!(!dir.path("it's merged/gradebook.csv").exists());
}

#[test]
fn bad_input_is_reported_and_not_retried() {
    let dir = class();
    grade(&dir, SBATCH, "export MARKWELL_SANDBOX=none").exits(2).says("can't isolate programs");
    assert_eq!(dir.read("calls").lines().count(), 1);
    let rejecting = "#!/bin/sh\necho 'sbatch: error: Invalid account' >&2; exit 1\n";
    grade(&dir, rejecting, "").exits(2).says("Invalid account");
    let args = ["grade", "a", "class", "--out", "out", "--slurm"];
    CommandOutput::of(dir.command(&args).env("PATH", dir.path("class")))
        .exits(2)
        .says("no `sbatch`");
}

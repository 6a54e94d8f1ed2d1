//! `grade --slurm` on Slurm itself: a private cluster of two nodes on this machine.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::{assert_as_on_one_machine, class};
use crate::support::{BINARY, CommandOutput, TestDir, repository};

struct Cluster {
    daemons: Child,
    home: TestDir,
}

impl Cluster {
    fn start() -> Self {
        let home = TestDir::new();
        let mut unshare = Command::new("unshare");
        unshare.args(["--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc", "sh"]);
        unshare.arg(repository("tests/it/cluster/private-slurm.sh")).current_dir(home.path(""));
        unshare.env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
        let mut daemons = unshare.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(daemons.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let cluster = Self { daemons, home };
        assert_eq!(line, "ready\n", "Slurm did not start; it needs root and .ci/install/slurm.sh");
        cluster
    }

    /// A command on the cluster's network.
    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--net", "--uts", "--target", &self.daemons.id().to_string()]).args(words);
        command.env("SLURM_CONF", self.home.path("slurm.conf"));
        command
    }

    /// Starts grading, and returns once the first task, which has the slow student, is running.
    fn grade(&self, dir: &TestDir) -> (Child, String) {
        let mut grade =
            self.command(&[BINARY, "grade", "a", "class", "--out", "merged", "--slurm"]);
        let grade = grade.current_dir(dir.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
        let grade = grade.spawn().unwrap();
        let first = self.queue_until(|rows| rows.lines().any(|row| row.ends_with("_1 RUNNING")));
        thread::sleep(Duration::from_secs(2));
        (grade, first.split('_').next().unwrap().to_owned())
    }

    fn queue_until(&self, done: impl Fn(&str) -> bool) -> String {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            let rows =
                CommandOutput::of(&mut self.command(&["squeue", "--noheader", "--format=%i %T"]));
            let rows = rows.exits(0).stdout;
            if done(&rows) {
                return rows;
            }
            assert!(Instant::now() < deadline, "the queue stays at {rows:?}");
            thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        drop(self.daemons.stdin.take());
        let _ = self.daemons.wait();
    }
}

/// The class, with one student whose right answers take a while.
fn slow_class() -> TestDir {
    let dir = class();
    dir.write("class/s1/double.py", "import time\ntime.sleep(8)\nprint(int(input()) * 2)\n");
    dir
}

#[test]
#[ignore = "needs Slurm, and root to start it"]
fn the_gradebook_matches_one_machine_after_a_task_is_killed() {
    let (cluster, dir) = (Cluster::start(), slow_class());
    let (grade, job) = cluster.grade(&dir);
    let kill = ["scancel", "--signal=KILL", "--full", &format!("{job}_1")];
    CommandOutput::of(&mut cluster.command(&kill)).exits(0);
    dir.grade();

    let output = grade.wait_with_output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");
    for text in ["Submitted 4 tasks", "running", "Shard 1/4 can't be used", "Submitted 1 task "] {
        assert!(stderr.contains(text), "no {text:?} in {stderr}");
    }
    assert_as_on_one_machine(&dir, "merged");
    let jobs =
        CommandOutput::of(&mut cluster.command(&["squeue", "-h", "--states=all", "--format=%B"]));
    assert_eq!(BTreeSet::from_iter(jobs.stdout.lines()), BTreeSet::from(["n1", "n2"]));
}

#[test]
#[ignore = "needs Slurm, and root to start it"]
fn an_interrupt_cancels_the_job() {
    let (cluster, dir) = (Cluster::start(), slow_class());
    let (grade, _) = cluster.grade(&dir);
    let pid = rustix::process::Pid::from_child(&grade);
    rustix::process::kill_process(pid, rustix::process::Signal::INT).unwrap();
    assert_eq!(grade.wait_with_output().unwrap().status.code(), Some(130));
    cluster.queue_until(str::is_empty);
    assert!(!dir.path("merged/shards/1-of-4.shard").exists());
}

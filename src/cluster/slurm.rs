//! Talks to Slurm: submits shards as a job array, asks after it, and cancels it.
//!
//! Accounting may be switched off, so Slurm is only asked whether the job still exists.
//! What the tasks achieved is read from their files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use crate::diag::Diagnostic;
use crate::model::text::{excerpt, printable};
use crate::{atomic, results};

/// The script and the logs of one grading, in its results folder.
pub struct Array {
    folder: PathBuf,
    name: String,
    /// The user's own options for `sbatch`.
    options: Vec<String>,
}

/// An array that Slurm has accepted.
pub struct Job {
    pub id: String,
    cluster: Option<String>,
}

/// How a task ended, where it lived to say so.
pub struct Ending {
    pub status: i32,
    pub node: String,
}

/// What Slurm says of a job that it still has.
pub struct Queue {
    pub running: usize,
    /// Why tasks wait, if some do.
    pub waiting: Option<String>,
}

impl Array {
    /// Writes the script whose task K runs `markwell COMMAND --shard K/tasks` in this folder.
    pub fn prepare(
        dir: &Path,
        name: &str,
        command: &[String],
        tasks: usize,
        options: Vec<String>,
    ) -> anyhow::Result<Self> {
        let folder = std::path::absolute(results::workings(dir).join("slurm"))?;
        let quote = |word: &str| shlex::try_quote(word).map(String::from);
        let path = |path: PathBuf| quote(&path.to_string_lossy());
        let jobs = match command.iter().any(|word| word.starts_with("--jobs")) {
            true => "",
            false => r#" --jobs "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}""#,
        };
        let script = format!(
            include_str!("task.sh.in"),
            here = path(std::env::current_dir()?)?,
            markwell = path(std::env::current_exe()?)?,
            command = shlex::try_join(command.iter().map(String::as_str))? + jobs,
            tasks = tasks,
            folder = path(folder.clone())?,
        );
        let _ = fs::remove_dir_all(&folder);
        atomic::write(&folder.join("task.sh"), script.as_bytes())?;
        Ok(Self { folder, name: format!("markwell-{name}"), options })
    }

    /// Submits the tasks with these numbers, to any node but those to `avoid`.
    pub fn submit(&self, tasks: &[usize], avoid: &BTreeSet<String>) -> anyhow::Result<Job> {
        for task in tasks {
            let _ = fs::remove_file(self.folder.join(format!("{task}.end")));
        }
        let numbers: Vec<String> = tasks.iter().map(usize::to_string).collect();
        let logs = self.folder.to_string_lossy().replace('%', "%%");
        let mut sbatch = Command::new("sbatch");
        sbatch.arg(format!("--job-name={}", self.name));
        if !avoid.is_empty() {
            sbatch.arg(format!("--exclude={}", Vec::from_iter(avoid.clone()).join(",")));
        }
        // Of two values the last counts: the user may override those above, not those below.
        sbatch.args(&self.options).args(["--parsable", "--open-mode=append"]);
        sbatch.args([format!("--array={}", numbers.join(",")), format!("--output={logs}/%a.log")]);
        let answer =
            ask(sbatch.arg(self.folder.join("task.sh"))).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => Diagnostic::new(
                    "there is no `sbatch` on this machine",
                    "run this on a login node of the cluster, or leave out --slurm",
                ),
                _ => Diagnostic::new(
                    format!("sbatch refused the job: {}", printable(error.to_string())),
                    "give it what this cluster needs, as in --sbatch=--partition=short",
                ),
            })?;
        let job = answer.lines().rev().find_map(Job::parse);
        job.ok_or_else(|| anyhow::anyhow!("sbatch gave no job id, but {answer:?}"))
    }

    pub fn ending(&self, task: usize) -> Option<Ending> {
        let text = fs::read_to_string(self.folder.join(format!("{task}.end"))).ok()?;
        let (status, node) = text.trim_end_matches('\n').split_once(' ')?;
        Some(Ending { status: status.parse().ok()?, node: node.to_owned() })
    }

    /// What a task printed, under the name of its log.
    pub fn log(&self, task: usize) -> String {
        let path = self.folder.join(format!("{task}.log"));
        match fs::read(&path) {
            Ok(text) => format!("{}:\n{}", path.display(), excerpt(&text)),
            Err(_) => {
                format!("Task {task} left no log. Do the nodes see {}?", self.folder.display())
            }
        }
    }
}

impl Job {
    /// Reads `ID` or `ID;CLUSTER`.
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.trim().split(';').map(str::to_owned);
        let id = fields.next().filter(|id| id.parse::<u64>().is_ok())?;
        Some(Self { id, cluster: fields.next() })
    }

    /// `None` once no task is left.
    pub fn queue(&self) -> io::Result<Option<Queue>> {
        let mut squeue = self.command("squeue");
        let rows = match ask(squeue.args(["--noheader", "--format=%T %r", "--jobs", &self.id])) {
            Err(error) if error.to_string().contains("Invalid job id") => return Ok(None),
            answer => answer?,
        };
        let rows: Vec<&str> = rows.lines().filter(|row| !row.starts_with("CLUSTER:")).collect();
        Ok((!rows.is_empty()).then(|| Queue {
            running: rows.iter().filter(|row| row.starts_with("RUNNING")).count(),
            waiting: rows.iter().find_map(|row| row.strip_prefix("PENDING ")).map(printable),
        }))
    }

    pub fn cancel(&self) -> io::Result<()> {
        ask(self.command("scancel").arg(&self.id)).map(drop)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.args(self.cluster.iter().map(|name| format!("--clusters={name}")));
        // A user's default filters would make the job seem to be gone.
        let filters = std::env::vars_os().map(|(name, _)| name);
        for name in filters.filter(|name| name.to_string_lossy().starts_with("SQUEUE_")) {
            command.env_remove(name);
        }
        command
    }
}

/// What a command prints; if it fails, its complaint is the error.
fn ask(command: &mut Command) -> io::Result<String> {
    let output = command.stdin(Stdio::null()).output()?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(io::Error::other(text(&output.stderr)))
    }
}

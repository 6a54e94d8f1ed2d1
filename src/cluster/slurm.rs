//! Calls Slurm's commands to submit, query and cancel a job array.
//!
//! Accounting may be switched off, so Slurm is only asked whether the job still exists.
//! Each task writes its own exit status to a file.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::diag::Diagnostic;
use crate::model::text::printable;
use crate::results::{ResultsDir, SlurmFiles};

#[derive(Debug, thiserror::Error)]
pub enum SlurmError {
    #[error(transparent)]
    BadInput(#[from] Diagnostic),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("sbatch printed no job id: {0:?}")]
    NoJobId(String),
    #[error("squeue keeps failing ({error}); when job {job} ends, run `markwell merge`")]
    Unreachable { job: String, error: io::Error },
    #[error("Cancelled Slurm job {0}.")]
    Cancelled(String),
}

/// The script and the logs of one grading run, in its results folder.
pub struct JobArray {
    /// The number of tasks.
    pub size: usize,
    pub files: SlurmFiles,
    script: PathBuf,
    name: String,
    /// The user's own options for `sbatch`.
    options: Vec<String>,
}

/// An array that Slurm has accepted.
pub struct Job {
    pub id: String,
    cluster: Option<String>,
}

pub struct QueueState {
    pub running: usize,
    pub pending_reason: Option<String>,
}

impl JobArray {
    /// Writes the script whose task K runs `markwell COMMAND --shard K/size` in this folder.
    pub fn prepare(
        dir: &ResultsDir,
        name: &str,
        command: &[String],
        size: usize,
        options: Vec<String>,
    ) -> io::Result<Self> {
        let files = SlurmFiles::new(dir)?;
        let quote = |word: &str| shlex::try_quote(word).map(String::from).map_err(io::Error::other);
        let path = |path: &Path| quote(&path.to_string_lossy());
        let mut words = command.iter().map(|word| quote(word)).collect::<io::Result<Vec<_>>>()?;
        if !command.iter().any(|word| word.starts_with("--jobs")) {
            words.push(r#"--jobs "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}""#.to_owned());
        }
        let script = format!(
            include_str!("task.sh.in"),
            here = path(&std::env::current_dir()?)?,
            markwell = path(&std::env::current_exe()?)?,
            command = words.join(" "),
            tasks = size,
            folder = path(files.folder())?,
        );
        let script = files.write_script(&script)?;
        Ok(Self { size, files, script, name: format!("markwell-{name}"), options })
    }

    /// Submits the tasks with these numbers, to any node that is not `excluded`.
    pub fn submit(&self, tasks: &[usize], excluded: &BTreeSet<String>) -> Result<Job, SlurmError> {
        tasks.iter().for_each(|task| self.files.forget_exit(*task));
        let numbers: Vec<String> = tasks.iter().map(usize::to_string).collect();
        let logs = self.files.folder().to_string_lossy().replace('%', "%%");
        let mut sbatch = Command::new("sbatch");
        sbatch.arg(format!("--job-name={}", self.name));
        if !excluded.is_empty() {
            sbatch.arg(format!("--exclude={}", Vec::from_iter(excluded.clone()).join(",")));
        }
        // The last value wins, so the user can override the options above but not those below.
        sbatch.args(&self.options).args(["--parsable", "--open-mode=append"]);
        sbatch.args([format!("--array={}", numbers.join(",")), format!("--output={logs}/%a.log")]);
        let output = run(sbatch.arg(&self.script)).map_err(sbatch_diagnostic)?;
        output.lines().rev().find_map(Job::parse).ok_or(SlurmError::NoJobId(output))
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
    pub fn queue(&self) -> io::Result<Option<QueueState>> {
        let mut squeue = self.command("squeue");
        let rows = match run(squeue.args(["--noheader", "--format=%T %r", "--jobs", &self.id])) {
            Err(error) if error.to_string().contains("Invalid job id") => return Ok(None),
            output => output?,
        };
        let rows: Vec<&str> = rows.lines().filter(|row| !row.starts_with("CLUSTER:")).collect();
        Ok((!rows.is_empty()).then(|| QueueState {
            running: rows.iter().filter(|row| row.starts_with("RUNNING")).count(),
            pending_reason: rows.iter().find_map(|row| row.strip_prefix("PENDING ")).map(printable),
        }))
    }

    pub fn cancel(&self) -> io::Result<()> {
        run(self.command("scancel").arg(&self.id)).map(drop)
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

fn sbatch_diagnostic(error: io::Error) -> Diagnostic {
    if error.kind() == io::ErrorKind::NotFound {
        let help = "run this on a login node of the cluster, or remove --slurm";
        return Diagnostic::new("there is no `sbatch` on this machine", help);
    }
    let help = "add the options that this cluster needs, such as --sbatch=--partition=short";
    Diagnostic::new(format!("sbatch rejected the job: {}", printable(error.to_string())), help)
}

/// Returns a command's standard output. If it fails, its standard error is the error.
fn run(command: &mut Command) -> io::Result<String> {
    let output = command.stdin(Stdio::null()).output()?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(io::Error::other(text(&output.stderr))),
    }
}

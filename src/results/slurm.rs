//! The script of a Slurm job array, and the log and exit status that each task writes beside it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::ResultsDir;
use crate::atomic;
use crate::model::text::excerpt;

pub struct SlurmFiles(PathBuf);

impl SlurmFiles {
    /// Removes the files of any earlier job.
    pub fn new(dir: &ResultsDir) -> io::Result<Self> {
        let folder = std::path::absolute(dir.state().join("slurm"))?;
        fs::remove_dir_all(&folder).unwrap_or_else(|it| log::debug!("no logs removed: {it}"));
        Ok(Self(folder))
    }

    /// An absolute path. Task K writes `K.log` and `K.end` there.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn write_script(&self, script: &str) -> io::Result<PathBuf> {
        let path = self.0.join("task.sh");
        atomic::write(&path, script.as_bytes()).map(|()| path)
    }

    /// The exit status of a task, and its node. `None` while it runs, and also if it was killed.
    pub fn exit(&self, task: usize) -> Option<(i32, String)> {
        let text = fs::read_to_string(self.0.join(format!("{task}.end"))).ok()?;
        let (status, node) = text.trim_end_matches('\n').split_once(' ')?;
        Some((status.parse().ok()?, node.to_owned()))
    }

    pub fn forget_exit(&self, task: usize) {
        let path = self.0.join(format!("{task}.end"));
        fs::remove_file(path).unwrap_or_else(|it| log::debug!("no exit status removed: {it}"));
    }

    /// The path of a task's log, and its contents.
    pub fn log(&self, task: usize) -> String {
        let path = self.0.join(format!("{task}.log"));
        match fs::read(&path) {
            Ok(text) => format!("{}:\n{}", path.display(), excerpt(&text)),
            Err(_) => format!("Task {task} has no log. Can nodes write {}?", self.0.display()),
        }
    }
}

//! What every sandbox is given and offers, on any system.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::{Capture, Command, Conditions, Folder, Launch, Level};
use crate::model::Permission;

/// The most bytes that a program may keep in its folders.
pub const SCRATCH_BYTES: u64 = 256 << 20;
/// The most files that it may keep there.
#[cfg(target_os = "linux")]
pub const SCRATCH_FILES: usize = 20_000;
/// The most files that each of its processes may have open.
pub const OPEN_FILES: u64 = 1024;
/// The default stack size on most systems, in bytes.
pub const DEFAULT_STACK: u64 = 8 << 20;

/// What a sandbox lets its programs see.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Plan {
    pub level: Level,
    /// The toolchain's files and folders, beyond the system's own.
    pub readable: Vec<PathBuf>,
    /// How the names of the languages' entries in `/etc` begin.
    pub settings: Vec<String>,
    /// Hidden even if they are inside a readable folder.
    pub private: Vec<PathBuf>,
    /// Needs a level with namespaces.
    pub allow: BTreeSet<Permission>,
    /// How many processes and threads the machine can spare, if that is few.
    pub spare_processes: Option<u32>,
}

/// What a fork server used in order to start.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct ServerCost {
    pub cpu: Duration,
    /// In bytes.
    pub memory: u64,
    /// Whether it wrote to its standard streams. No program's output has that.
    pub printed: bool,
}

/// Runs programs one after another. No program can leave anything behind for the next.
pub trait Sandbox: Send {
    /// The folder that programs start in.
    fn work(&self) -> &Folder;

    /// The folder for their temporary files.
    fn temp(&self) -> &Folder;

    /// Starts the fork server for [`super::Start::Fork`], and waits until it is ready.
    fn serve(&mut self, _server: &Command, _conditions: Conditions) -> io::Result<ServerCost> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// The path under which a program opens its reply channel.
    fn reply_path(&self) -> PathBuf;

    /// Runs a program until it ends. An error is never caused by the program.
    fn execute(&mut self, launch: Launch<'_>) -> io::Result<Capture>;

    /// Whether another program may run here after the last one.
    fn is_reusable(&self) -> bool;
}

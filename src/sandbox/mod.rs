//! Runs one command at a time in a [`Sandbox`]: confined, measured, and ended with all
//! that it started. It knows nothing of languages.

mod folder;
mod launch;
mod level;
mod portable;
#[cfg(unix)]
mod reaping;
mod scratch;
pub mod space;
#[cfg_attr(not(unix), path = "no_ulimits.rs")]
pub mod ulimits;

cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        mod linux;
        use linux as os;
    }
    _ => {
        mod unconfined;
        use unconfined as os;
    }
}

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

pub use folder::Folder;
pub use launch::{Answer, Capture, Command, Conditions, Launch, Partner, Start};
pub use level::Level;
pub use os::{can_serve, helper, memory_kills, open, spare_processes};
pub use scratch::stop_all;

use crate::model::Permission;

/// The most that a program may keep in its folders, in bytes.
pub const SCRATCH_BYTES: u64 = 256 << 20;
/// The most files that it may keep there.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
const SCRATCH_FILES: usize = 20_000;
/// The most files that each of its processes may have open.
pub const OPEN_FILES: u64 = 1024;
/// The bytes of stack that most systems give a program.
pub const USUAL_STACK: u64 = 8 << 20;

/// What a cell lets its programs see.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Plan {
    pub level: Level,
    /// The toolchain's files and folders, beyond the system's own.
    pub readable: Vec<PathBuf>,
    /// Hidden even where they lie within something readable.
    pub private: Vec<PathBuf>,
    /// Needs a level with namespaces.
    pub allow: BTreeSet<Permission>,
    /// How many processes and threads the machine can spare, if that is few.
    pub spare_processes: Option<u32>,
}

/// A place where programs run one after another, none leaving anything for the next.
pub trait Sandbox: Send {
    /// The folder that programs start in.
    fn work(&self) -> &Folder;

    /// The folder for their temporary files.
    fn temp(&self) -> &Folder;

    /// Starts the process that [`Start::Fork`] asks for children, and waits until it is ready.
    fn serve(&mut self, _server: &Command, _conditions: Conditions) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Runs a program to its end. An error is never the program's doing.
    fn execute(&mut self, launch: Launch<'_>) -> io::Result<Capture>;

    /// Whether another program may follow the last one.
    fn is_reusable(&self) -> bool;
}

/// Tries a level's whole set-up, and says why it fails if it does.
pub fn probe(level: Level) -> Result<(), String> {
    if level == Level::None { Ok(()) } else { os::probe(level).map_err(|error| error.to_string()) }
}

/// Lets go of standard input and, on Linux, closes this process's memory and descriptors to
/// other processes of its user. That keeps a course in memory from programs at level `none`.
pub fn keep_to_itself() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)?;
    #[cfg(unix)]
    rustix::stdio::dup2_stdin(std::fs::File::open("/dev/null")?)?;
    Ok(())
}

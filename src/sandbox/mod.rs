//! Runs one command at a time in a [`Sandbox`], which confines it, measures it and kills its whole
//! process tree. This module knows nothing about languages.

mod folder;
mod interface;
mod launch;
mod level;
mod portable;
#[cfg(unix)]
mod reaping;
mod scratch;
mod shared_folder;
pub mod space;
mod steps;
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

use std::io;

pub use folder::Folder;
pub use interface::*;
pub use launch::{Answer, Capture, Command, Conditions, Launch, Partner, Start};
pub use level::Level;
pub use os::{can_serve, helper, memory_kills, open, spare_processes};
pub use scratch::stop_all;
pub use shared_folder::SharedFolder;

/// Tests whether a level works here, by setting up a whole sandbox.
pub fn probe(level: Level) -> io::Result<()> {
    if level == Level::None { Ok(()) } else { os::probe(level) }
}

/// Closes standard input and, on Linux, hides this process's memory and descriptors from the user's
/// other processes. This protects a course that is held in memory from programs at level `none`.
pub fn protect_process() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)?;
    #[cfg(unix)]
    rustix::stdio::dup2_stdin(std::fs::File::open("/dev/null")?)?;
    Ok(())
}

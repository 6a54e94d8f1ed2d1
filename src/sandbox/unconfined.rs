//! The fallback for systems without the Linux sandbox: only the level `none`, and no supervisor.

use std::io;
use std::process::ExitCode;

use super::Level;
pub use super::portable::open;

pub fn can_serve(_level: Level) -> bool {
    false
}

pub fn probe(_level: Level) -> io::Result<()> {
    Err(io::Error::other("it needs Linux, on x86-64 or ARM64"))
}

pub fn spare_processes() -> u64 {
    u64::MAX
}

pub fn memory_kills() -> u64 {
    0
}

pub fn helper() -> Option<ExitCode> {
    None
}

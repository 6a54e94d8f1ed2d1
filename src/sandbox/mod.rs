//! Runs one command at a time in a [`Cell`]: confined, measured, and ended with all
//! that it started. It knows nothing of languages.

mod folder;
mod launch;
mod level;
mod portable;
#[cfg(unix)]
mod reaping;
mod scratch;

use std::io;
use std::path::PathBuf;

pub use folder::Folder;
pub use launch::{Answer, Capture, Command, Launch, Partner, Start};
pub use level::Level;

/// The most that a program may keep in its folders, in bytes.
pub const SCRATCH_BYTES: u64 = 256 << 20;

/// What a cell lets its programs see.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Plan {
    pub level: Level,
    /// The toolchain's files and folders, beyond the system's own.
    pub readable: Vec<PathBuf>,
    /// Hidden even where they lie within something readable.
    pub private: Vec<PathBuf>,
}

/// A place where programs run one after another, none leaving anything for the next.
pub trait Cell: Send {
    /// The folder that programs start in.
    fn work(&self) -> &Folder;

    /// The folder for their temporary files.
    fn temp(&self) -> &Folder;

    /// Starts the process that [`Start::Fork`] asks for children, and waits until it is ready.
    fn serve(&mut self, _server: &Command) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Runs a program to its end. An error is never the program's doing.
    fn execute(&mut self, launch: Launch<'_>) -> io::Result<Capture>;

    /// Whether another program may follow the last one.
    fn is_reusable(&self) -> bool;
}

pub fn open(_plan: &Plan) -> io::Result<Box<dyn Cell>> {
    Ok(Box::new(portable::PortableCell::open()?))
}

/// Whether cells of this level can keep a fork server out of their programs' reach.
pub fn can_serve(_level: Level) -> bool {
    false
}

/// Tries a level's whole set-up, and says why it fails if it does.
pub fn probe(level: Level) -> Result<(), String> {
    if level == Level::None { Ok(()) } else { Err("it needs Linux".to_owned()) }
}

/// Ends every program and removes every scratch folder. No cell opens afterwards.
pub fn stop_all() {
    scratch::stop_all();
}

/// Does the work of a helper process, if this process was started as one.
pub fn helper() -> Option<std::process::ExitCode> {
    None
}

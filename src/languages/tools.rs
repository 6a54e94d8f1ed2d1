//! A language's installed tools, and helpers to find them. Each candidate is run and asked for its
//! real path, which sees through the shims of version managers and rules out stubs.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::command::{Args, Environment};

/// The parts of an installation that its tools use. Other files beside them stay hidden.
const INSTALLED: &str =
    "bin lib lib32 lib64 libexec include share conf release pyvenv.cfg x86_64-conda-linux-gnu";

#[derive(Clone, Debug, Default)]
pub struct Tools {
    pub version: String,
    /// The compiler, or the interpreter if there is no compiler.
    pub main: PathBuf,
    /// Other executables, such as a virtual machine or a linker.
    pub others: Vec<PathBuf>,
    /// Options that go before the suite's own.
    pub flags: Vec<&'static str>,
    /// The folders that hold the runtime's modules.
    pub libraries: Vec<PathBuf>,
    /// The names in those folders, including the versions of packages.
    pub modules: BTreeSet<String>,
}

impl Tools {
    pub fn new(version: String, main: PathBuf) -> Self {
        Self { version, main, ..Self::default() }
    }

    pub fn with_libraries(self, libraries: Vec<PathBuf>) -> Self {
        let entries = libraries.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        Self { modules: names.collect(), libraries, ..self }
    }

    pub fn executables(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.main].into_iter().chain(&self.others)
    }
}

/// The library packages that a suite needs. They may be outside the interpreter's own folders.
#[derive(Debug, Default)]
pub struct Packages {
    /// Each package's name, with its version where that is known.
    pub versions: Vec<String>,
    /// The files and folders that importing them reads.
    pub paths: Vec<PathBuf>,
    /// The variables that make them importable, and a default variable that would hide them.
    pub env: Environment,
    pub unset: Option<&'static str>,
    /// Whether `env` adds import folders, which a warm interpreter does not have.
    pub extends_import_path: bool,
    /// A command that fails if one can't be imported. Its last line of output says why. If it
    /// succeeds, it prints [`IMPORT_TIME`] and the CPU seconds of the imports, where it can.
    pub import_command: Option<Args>,
    /// The modules that a warm interpreter can load, in order, and whether they include every package.
    pub preloaded: Vec<String>,
    pub preloads_all: bool,
}

impl Packages {
    /// Whether loading these modules loads every package, and no other.
    pub fn are_exactly(&self, modules: &[String]) -> bool {
        self.preloads_all && !modules.is_empty() && self.preloaded == modules
    }
}

pub const IMPORT_TIME: &str = "markwell import time:";

pub fn on_path(name: impl AsRef<OsStr>) -> impl Iterator<Item = PathBuf> {
    let found = which::which_all(name).into_iter().flatten();
    found.filter_map(|path| std::path::absolute(path).ok())
}

/// What a command prints on both streams, if it succeeds.
pub fn output_of(program: &Path, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if !output.status.success() {
        log::debug!("{} failed while looking for tools: {}", program.display(), text.trim());
    }
    output.status.success().then_some(text)
}

pub fn first_line_of(program: &Path, args: &[&str]) -> Option<String> {
    Some(output_of(program, args)?.lines().next()?.trim().to_owned())
}

/// An executable and the folders that were installed with it.
pub fn installation(executable: &Path) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let mut paths = vec![executable.to_owned()];
    for path in [executable.to_owned()].into_iter().chain(executable.canonicalize()) {
        let prefix = path.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
        match prefix {
            // The home folder and `~/.local` also hold the user's own data.
            Some(prefix) if prefix == home => {}
            Some(prefix) if prefix == home.join(".local") => {
                let parts = ["bin", "lib", "lib64", "libexec", "include"];
                paths.extend(parts.map(|part| prefix.join(part)));
                paths.extend(path.file_name().map(|name| prefix.join("share").join(name)));
            }
            Some(prefix) => paths.extend(INSTALLED.split(' ').map(|part| prefix.join(part))),
            None => {}
        }
        let package_folders = path.ancestors().filter(|it| it.ends_with("node_modules"));
        paths.extend(package_folders.map(Path::to_owned));
    }
    paths
}

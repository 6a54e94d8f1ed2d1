//! Remembers the contents of the files that Markwell wrote, so that it overwrites no others.
//!
//! Call [`refuse_input`] and [`is_replaceable`] before writing a file, then [`remember`] the new
//! contents, then write them. In that order, a process that is killed leaves no unknown file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::workings;
use crate::diag::Diagnostic;
use crate::model::Digest;

/// Refuses a `target` that is one of the `inputs` under any name. `help` says what to do instead.
pub fn refuse_input<'a>(
    target: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
    help: &str,
) -> Result<(), Diagnostic> {
    let Ok(real) = target.canonicalize() else { return Ok(()) };
    let same = |input: &Path| input.canonicalize().is_ok_and(|input| input == real);
    if real.is_file() && inputs.into_iter().any(same) {
        let message = "this file is an input of the command, and would be overwritten";
        return Err(Diagnostic::new(message, help).in_file(target.display()));
    }
    Ok(())
}

/// Whether writing to `target` loses nothing: it is absent, empty, a device or a pipe, or it holds
/// just what Markwell wrote from the results folder `dir`.
pub fn is_replaceable(dir: &Path, target: &Path) -> bool {
    if !fs::metadata(target).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
        return true;
    }
    let Ok(contents) = fs::read(target) else { return false };
    let digest = Digest::of(&contents).to_string();
    fs::read_to_string(list(dir)).is_ok_and(|list| list.contains(&digest))
}

/// Notes that Markwell is about to write `contents` from the results folder `dir`.
pub fn remember(dir: &Path, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(workings(dir))?;
    let mut file = File::options().create(true).append(true).open(list(dir))?;
    file.write_all(format!("{}\n", Digest::of(contents)).as_bytes())
}

/// Whether anything was ever remembered for the results folder `dir`.
pub fn has_list(dir: &Path) -> bool {
    list(dir).exists()
}

fn list(dir: &Path) -> PathBuf {
    workings(dir).join("written")
}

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
    is_listed(&list(dir), target)
}

/// Whether `target` holds just what this user once exported, from any results folder.
pub fn is_export(target: &Path) -> bool {
    list_of_exports().is_some_and(|list| is_listed(&list, target))
}

/// Notes that Markwell is about to write `contents` from the results folder `dir`.
pub fn remember(dir: &Path, contents: &[u8]) -> io::Result<()> {
    append(&list(dir), contents)
}

/// Notes an export outside its results folder too, since a script may make a new one each time.
pub fn remember_export(contents: &[u8]) -> io::Result<()> {
    append(&list_of_exports().ok_or(io::ErrorKind::NotFound)?, contents)
}

/// Whether anything was ever remembered for the results folder `dir`.
pub fn has_list(dir: &Path) -> bool {
    list(dir).exists()
}

fn list(dir: &Path) -> PathBuf {
    workings(dir).join("written")
}

fn list_of_exports() -> Option<PathBuf> {
    let cache =
        std::env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    Some(cache.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("markwell/exports"))
}

fn is_listed(list: &Path, target: &Path) -> bool {
    let Ok(contents) = fs::read(target) else { return false };
    fs::read_to_string(list).is_ok_and(|list| list.contains(&Digest::of(&contents).to_string()))
}

fn append(list: &Path, contents: &[u8]) -> io::Result<()> {
    list.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::options().create(true).append(true).open(list)?;
    file.write_all(format!("{}\n", Digest::of(contents)).as_bytes())
}

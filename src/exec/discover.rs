//! Finds the commands that a suite names, and the interpreters of those that are scripts.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::languages::ALL;
use crate::languages::tools::{Tools, first_line_of, on_path};
use crate::model::{Digest, GraderError};

/// The first word of a `build` or `run` command. A language finds its own tools.
pub fn command(name: &str) -> Result<Tools, GraderError> {
    let known = ALL.iter().find_map(|language| language.find_command(name));
    let other = || {
        let main = on_path(name).find_map(|path| behind_shim(path, name))?;
        // No flag is safe to try on an unknown command, so a hash is used as its version.
        let version = format!("{name} {:.8}", fingerprint(&main)?.to_string());
        Some(Tools::new(version, main))
    };
    known.or_else(other).ok_or_else(|| {
        GraderError(format!("the command `{name}` was not found: install it, and put it on PATH"))
    })
}

/// The program that a shim of pyenv, rbenv, asdf or mise would start. Other paths are unchanged.
fn behind_shim(path: PathBuf, name: &str) -> Option<PathBuf> {
    let root = path.parent().filter(|folder| folder.ends_with("shims")).and_then(Path::parent);
    let Some(root) = root.map(Path::to_owned) else { return Some(path) };
    let manager = root.file_name()?.to_str()?.trim_start_matches('.');
    let own = [manager, "pyenv"].map(|manager| root.join("bin").join(manager));
    let mut managers = own.into_iter().filter(|it| it.is_file()).chain(on_path(manager));
    let Some(manager) = managers.next() else { return Some(path) };
    first_line_of(&manager, &["which", name]).map(PathBuf::from).filter(|real| real.is_file())
}

/// The interpreter that a script names in its first line, unless it is the system's shell.
pub fn interpreter(script: &Path) -> Option<Tools> {
    let mut start = Vec::new();
    File::open(script).ok()?.take(512).read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(start.strip_prefix(b"#!")?).into_owned();
    // Where the interpreter's path is long or has a space, pip has a shell start it.
    let line = match start.split_once("\n'''exec' ") {
        Some((_, rest)) => rest.lines().next()?,
        None => start.lines().next()?,
    };
    let words = shlex::split(line)?;
    let program = Path::new(words.first()?);
    match program.file_name()?.to_str()? {
        "sh" | "bash" => None,
        "env" => command(words[1..].iter().find(|word| !word.starts_with('-'))?).ok(),
        _ => (ALL.iter().find_map(|language| language.inspect_interpreter(program)))
            .or_else(|| Some(Tools::new(String::new(), program.to_owned()))),
    }
}

/// A hash of an executable's size and start. Some are too large to read whole on every run.
pub fn fingerprint(path: &Path) -> Option<Digest> {
    let file = File::open(path).ok()?;
    let mut bytes = file.metadata().ok()?.len().to_le_bytes().to_vec();
    file.take(1 << 20).read_to_end(&mut bytes).ok()?;
    Some(Digest::of(&bytes))
}

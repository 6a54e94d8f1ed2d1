//! Reports the results of a check to a CI service.

use std::env;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anstream::{eprint, print};

use super::common::warn;
use crate::atomic;
use crate::diag::Diagnostic;
use crate::export::{github, junit};
use crate::model::{Digest, Results};

/// Prints `report`. On GitHub Actions, also annotates the files in `work` and writes a summary.
/// If the report `is_json`, nothing else goes to standard output.
pub fn print(report: &str, results: &Results, work: &Path, is_json: bool) -> anyhow::Result<()> {
    if env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        print!("{report}");
        return Ok(());
    }
    let command = |text: String| if is_json { eprint!("{text}") } else { print!("{text}") };
    // The report quotes the program, and GitHub would run any line of it that starts with `::`.
    let token = Digest::of(&getrandom::u64()?.to_le_bytes());
    command(format!("::stop-commands::{token}\n"));
    print!("{report}");
    let folder = folder_in_repository(work).unwrap_or_default();
    command(format!("::{token}::\n{}", github::annotations(results, &folder)));
    append("GITHUB_STEP_SUMMARY", &github::summary(results));
    append("GITHUB_OUTPUT", &github::outputs(results));
    Ok(())
}

pub fn write_junit(path: &Path, results: &Results) -> Result<(), Diagnostic> {
    let help = "give --junit a file in a folder that you can write to";
    let written = atomic::write_with(path, |file| junit::write(results, file));
    written.map_err(|error| Diagnostic::new(error.to_string(), help))
}

fn folder_in_repository(work: &Path) -> Option<String> {
    let root = env::var_os("GITHUB_WORKSPACE").map_or_else(|| ".".into(), PathBuf::from);
    let (root, work) = (root.canonicalize().ok()?, work.canonicalize().ok()?);
    let folder = work.parent().filter(|_| work.is_file()).unwrap_or(&work);
    let parts = folder.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy());
    Some(parts.collect::<Vec<_>>().join("/"))
}

/// Appends to the file that `variable` names. A failure to write it does not fail the check.
fn append(variable: &str, text: &str) {
    let Some(path) = env::var_os(variable).filter(|path| !path.is_empty()) else { return };
    let file = File::options().create(true).append(true).open(path);
    if let Err(error) = file.and_then(|mut file| file.write_all(text.as_bytes())) {
        warn(format!("can't write to {variable}: {error}"));
    }
}

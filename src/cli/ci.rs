//! Hands a check's results to a CI service: JUnit XML on request, and GitHub's own forms there.

use std::env;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anstream::{eprint, eprintln, print};

use crate::atomic;
use crate::diag::Diagnostic;
use crate::export::{github, junit};
use crate::model::{Digest, Results};

pub struct Delivery<'a> {
    pub junit: Option<&'a Path>,
    /// The file or folder that was checked.
    pub work: &'a Path,
    /// Standard output must hold nothing but the JSON.
    pub json: bool,
}

impl Delivery<'_> {
    /// Has `show` print the usual report, and then delivers the rest.
    pub fn around(
        &self,
        results: &Results,
        show: impl FnOnce() -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        if env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            self.on_github(results, show)?;
        } else {
            show()?;
        }
        if let Some(path) = self.junit {
            atomic::write_with(path, |file| junit::write(results, file)).map_err(|error| {
                Diagnostic::new(error.to_string(), "give --junit a file in a folder of yours")
            })?;
        }
        Ok(())
    }

    fn on_github(
        &self,
        results: &Results,
        show: impl FnOnce() -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let say = |text: String| if self.json { eprint!("{text}") } else { print!("{text}") };
        // The report quotes the program, and GitHub would obey a line of it that starts with `::`.
        let token = Digest::of(&getrandom::u64()?.to_le_bytes());
        say(format!("::stop-commands::{token}\n"));
        show()?;
        say(format!("::{token}::\n{}", github::annotations(results, &self.folder())));
        append("GITHUB_STEP_SUMMARY", &github::summary(results));
        append("GITHUB_OUTPUT", &github::outputs(results));
        Ok(())
    }

    /// Where the work lies in the repository.
    fn folder(&self) -> String {
        let root = env::var_os("GITHUB_WORKSPACE").map_or_else(|| ".".into(), PathBuf::from);
        let (Ok(root), Ok(work)) = (root.canonicalize(), self.work.canonicalize()) else {
            return String::new();
        };
        let folder = work.parent().filter(|_| work.is_file()).unwrap_or(&work);
        let parts = folder.strip_prefix(root).into_iter().flatten();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }
}

/// Adds to the file that `variable` names. A check does not fail for want of a summary.
fn append(variable: &str, text: &str) {
    let Some(path) = env::var_os(variable).filter(|path| !path.is_empty()) else { return };
    let file = File::options().create(true).append(true).open(path);
    if let Err(error) = file.and_then(|mut file| file.write_all(text.as_bytes())) {
        eprintln!("warning: can't write to {variable}: {error}");
    }
}

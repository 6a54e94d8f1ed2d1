//! Writes recorded and newly found cases to an assignment's `testcases` folder.

use std::io;
use std::path::{Path, PathBuf};

use super::hunt::Offer;
use super::record::Recording;
use crate::course::{Assignment, Suite, draft, edit};

impl Recording {
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        if self.filled + self.overwritten == 0 {
            return Ok(());
        }
        edit::save_toml(&folder.join(format!("{}.toml", self.suite)), &self.text.to_string())?;
        self.files.iter().try_for_each(|(file, bytes)| edit::save(&folder.join(file), bytes))
    }
}

/// Appends `offers` to `suite` as hidden cases, and returns the path of its file.
pub fn add_hunted_cases(
    assignment: &Assignment,
    folder: &Path,
    suite: &Suite,
    offers: &[&Offer],
) -> anyhow::Result<PathBuf> {
    let names = (1..).map(|number| format!("found by the hunt {number}"));
    let names = names.filter(|name| suite.cases.iter().all(|case| case.name != *name));
    let cases =
        offers.iter().zip(names).map(|(it, name)| it.failing.generated.draft.toml(&name, true));
    let text = draft::append(&draft::document(assignment, &suite.name)?, &Vec::from_iter(cases))?;
    let path = folder.join(format!("{}.toml", suite.name));
    edit::save_toml(&path, &text)?;
    Ok(path)
}

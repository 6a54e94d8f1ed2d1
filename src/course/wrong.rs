//! Reads `testcases/ID/wrong/`, which `verify` uses: submissions that are known to be wrong, and
//! mutants that are known to be harmless.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{Assignment, Suite};
use crate::config::helpers;
use crate::config::table::{Document, Table};
use crate::diag::{Diagnostic, Result, suggest};
use crate::encoding;
use crate::model::{Blob, Files, Points, Source};
use crate::notebook::{Notebook, is_notebook};

/// A submission that is known to be wrong: the reference, with some changes.
#[derive(Deserialize, schemars::JsonSchema)]
pub struct Wrong {
    /// The name that `verify` shows.
    pub name: String,
    /// The mistake, in a sentence.
    pub why: String,
    /// Expected marks by item id. Other automatic items must earn the same as in the reference.
    #[serde(default)]
    pub items: BTreeMap<String, ExpectedMark>,
    /// The expected total, without manual marks.
    pub score: Option<Points>,
    /// A folder beside this file. Its files are added to the reference, or replace its files.
    folder: Option<String>,
    /// Files of the reference to leave out.
    #[serde(default)]
    remove: Vec<String>,
    /// Changes to the files, made in order.
    #[serde(default)]
    edits: Vec<EditKeys>,
    /// The reference with the changes applied.
    #[serde(skip)]
    pub files: Files,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct EditKeys {
    /// A file of the reference.
    file: String,
    /// The text to find. Every occurrence is replaced.
    find: String,
    /// The replacement text.
    replace: String,
}

/// The expected result of one item of a known-wrong submission.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "not a mark, expected a number, \"unmet\" or \"review\"")]
pub enum ExpectedMark {
    State(State),
    Marks(Points),
}

#[derive(Clone, Copy, Debug, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// The item is not fully met.
    Unmet,
    /// The item needs manual review.
    Review,
}

/// A mutant that no valid input can detect.
#[derive(Deserialize, schemars::JsonSchema)]
pub struct Harmless {
    /// A file of the reference.
    pub file: String,
    /// The function that contains the line. By default, the line may be anywhere in the file.
    pub function: Option<String>,
    /// The original line, without its indentation.
    pub line: String,
    /// The mutated line.
    pub becomes: String,
    /// Why the change can't affect the marks for any valid input.
    pub why: String,
}

pub fn submissions(assignment: &Assignment) -> Result<Vec<Wrong>> {
    let mut names = BTreeSet::new();
    entries(assignment, "wrong", |table| {
        let wrong = submission(table, assignment)?;
        if !names.insert(wrong.name.clone()) {
            return Err(table.error("name", "two submissions have this name", "rename one"));
        }
        Ok(wrong)
    })
}

pub fn harmless(assignment: &Assignment) -> Result<Vec<Harmless>> {
    entries(assignment, "harmless", |table| {
        let harmless: Harmless = table.read_all()?;
        if harmless.why.trim().is_empty() {
            let help = "explain why no valid input detects it, or add a case that does";
            return Err(table.error("why", "a harmless mutant needs a reason", help));
        }
        Ok(harmless)
    })
}

/// Reads each `[[kind]]` of `wrong/KIND.toml`, a file that need not exist.
fn entries<T>(
    assignment: &Assignment,
    kind: &str,
    read: impl FnMut(&Table) -> Result<T>,
) -> Result<Vec<T>> {
    let path = format!("wrong/{kind}.toml");
    let Some(bytes) = assignment.helpers.get(&path) else { return Ok(Vec::new()) };
    let document = Document::decode(format!("testcases/{}/{path}", assignment.id), bytes)?;
    let root = document.root()?;
    root.only(&[&[kind]])?;
    root.children(kind)?.iter().map(read).collect()
}

fn submission(table: &Table, assignment: &Assignment) -> Result<Wrong> {
    let keys: Wrong = table.read_all()?;
    let items = assignment.rubric.items.iter();
    let automatic = items.filter(|item| !matches!(item.source, Source::Manual { .. }));
    let automatic: Vec<&str> = automatic.map(|item| item.id.as_str()).collect();
    if let Some(id) = keys.items.keys().find(|id| !automatic.contains(&id.as_str())) {
        let message = format!("the rubric has no automatic item `{id}`");
        return Err(table.error("items", message, suggest(id, automatic)));
    }
    let mut files = assignment.reference.clone();
    if let Some(folder) = &keys.folder {
        files.extend(overlay(table, folder, &assignment.helpers)?);
    }
    for path in &keys.remove {
        files.remove(path).ok_or_else(|| no_file(table, "remove", path, &files))?;
    }
    for (edit, edit_table) in keys.edits.iter().zip(table.children("edits")?) {
        let bytes = files.get(&edit.file);
        let bytes = bytes.ok_or_else(|| no_file(&edit_table, "file", &edit.file, &files))?;
        // A suite with its own `run` reads the whole file, so its edits are to the JSON.
        let has_run = |suite: &Suite| suite.recipe.run.is_some();
        let has_cells = is_notebook(&edit.file) && !assignment.suites.iter().any(has_run);
        let notebook = has_cells.then(|| Notebook::parse(bytes).ok()).flatten();
        let edited = notebook.map_or_else(|| edit.of_text(bytes), |it| edit.of_cells(it));
        let Some(edited) = edited.filter(|_| !edit.find.is_empty()) else {
            let place = if has_cells { " in one cell" } else { "" };
            let message = format!("`{}` does not contain this text{place}", edit.file);
            return Err(edit_table.error("find", message, "copy it from the current reference"));
        };
        files.insert(edit.file.clone(), Blob::new(edited));
    }
    Ok(Wrong { files, ..keys })
}

/// Each returns the edited file, or `None` if the text is not there.
impl EditKeys {
    fn of_text(&self, bytes: &[u8]) -> Option<String> {
        let text = encoding::guess(bytes).replace("\r\n", "\n");
        text.contains(&self.find).then(|| text.replace(&self.find, &self.replace))
    }

    fn of_cells(&self, mut notebook: Notebook) -> Option<String> {
        notebook.cells.iter().find(|cell| cell.source.contains(&self.find))?;
        for cell in &mut notebook.cells {
            cell.source = cell.source.replace(&self.find, &self.replace);
        }
        Some(notebook.to_json())
    }
}

fn overlay(table: &Table, folder: &str, helpers: &Files) -> Result<Files> {
    let prefix = format!("wrong/{}/", folder.trim_end_matches('/'));
    let files = helpers::subfolder(helpers, &prefix);
    if files.is_empty() {
        let folders =
            helpers.keys().filter_map(|path| path.strip_prefix("wrong/")?.split_once('/'));
        let help = suggest(folder, folders.map(|(name, _)| name));
        return Err(table.error("folder", format!("there are no files in `{prefix}`"), help));
    }
    Ok(files)
}

fn no_file(table: &Table, key: &str, path: &str, files: &Files) -> Diagnostic {
    let help = suggest(path, files.keys().map(String::as_str));
    table.error(key, format!("the reference has no file `{path}`"), help)
}

//! What an assignment declares for `verify`: submissions that are known to be wrong, and
//! planted faults that are known to be harmless. Both live in `testcases/ID/wrong/`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Assignment;
use crate::config::table::{Document, Table};
use crate::diag::{Diagnostic, suggest};
use crate::encoding;
use crate::model::{Blob, Files, Points, Source};

/// A submission that is known to be wrong: the reference, with some changes.
#[derive(Deserialize, schemars::JsonSchema)]
pub struct WrongKeys {
    /// What `verify` calls it.
    name: String,
    /// The mistake, in a sentence.
    why: String,
    /// What items earn. Every other automatic item must earn what the reference does.
    #[serde(default)]
    items: BTreeMap<String, Earns>,
    /// The total, before any person's mark.
    score: Option<Points>,
    /// A folder beside this file, laid over the reference.
    folder: Option<String>,
    /// Files of the reference to leave out.
    #[serde(default)]
    remove: Vec<String>,
    /// Changes to the files, made in order.
    #[serde(default)]
    edits: Vec<Edit>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Edit {
    /// A file of the reference.
    file: String,
    /// Text that the file holds; every occurrence is replaced.
    find: String,
    /// What takes its place.
    replace: String,
}

/// What an item of a known-wrong submission must come to.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "this is no mark, expected a number, \"unmet\" or \"review\"")]
pub enum Earns {
    State(State),
    Marks(Points),
}

#[derive(Clone, Copy, Debug, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// Anything less than the whole requirement.
    Unmet,
    /// The item waits for a person.
    Review,
}

pub type Keys = WrongKeys;

pub struct Wrong {
    pub name: String,
    pub why: String,
    pub items: BTreeMap<String, Earns>,
    pub score: Option<Points>,
    pub files: Files,
}

/// A planted fault that no valid input can show.
#[derive(Deserialize, schemars::JsonSchema)]
pub struct Harmless {
    /// A file of the reference.
    pub file: String,
    /// The function that holds the line; without it, the line may be anywhere in the file.
    pub function: Option<String>,
    /// The line as it is, without its indentation.
    pub line: String,
    /// The line with the fault.
    pub becomes: String,
    /// Why no valid input changes what is marked.
    pub why: String,
}

pub fn submissions(assignment: &Assignment) -> Result<Vec<Wrong>, Diagnostic> {
    let mut names = Vec::new();
    entries(assignment, "wrong", |table| {
        let wrong = submission(table, assignment)?;
        if names.contains(&wrong.name) {
            return Err(table.error("name", "two submissions have this name", "rename one"));
        }
        names.push(wrong.name.clone());
        Ok(wrong)
    })
}

pub fn harmless(assignment: &Assignment) -> Result<Vec<Harmless>, Diagnostic> {
    entries(assignment, "harmless", |table| {
        let harmless: Harmless = table.read_all()?;
        if harmless.why.trim().is_empty() {
            let help = "say why no valid input changes what is marked, or add a case that does";
            return Err(table.error("why", "a harmless fault needs a reason", help));
        }
        Ok(harmless)
    })
}

/// Reads each `[[kind]]` of `wrong/KIND.toml`, a file that need not exist.
fn entries<T>(
    assignment: &Assignment,
    kind: &str,
    read: impl FnMut(&Table) -> Result<T, Diagnostic>,
) -> Result<Vec<T>, Diagnostic> {
    let path = format!("wrong/{kind}.toml");
    let Some(bytes) = assignment.helpers.get(&path) else { return Ok(Vec::new()) };
    let document = Document::decode(format!("testcases/{}/{path}", assignment.id), bytes)?;
    let root = document.root()?;
    root.only(&[&[kind]])?;
    root.children(kind)?.iter().map(read).collect()
}

fn submission(table: &Table, assignment: &Assignment) -> Result<Wrong, Diagnostic> {
    let keys: WrongKeys = table.read_all()?;
    let items = assignment.rubric.items.iter();
    let automatic = items.filter(|item| !matches!(item.source, Source::Person { .. }));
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
    for (edit, place) in keys.edits.iter().zip(table.children("edits")?) {
        let bytes = files.get(&edit.file);
        let bytes = bytes.ok_or_else(|| no_file(&place, "file", &edit.file, &files))?;
        let text = encoding::guess(bytes).replace("\r\n", "\n");
        if edit.find.is_empty() || !text.contains(&edit.find) {
            let message = format!("`{}` does not hold this text", edit.file);
            return Err(place.error("find", message, "copy it from the reference as it is now"));
        }
        files.insert(edit.file.clone(), Blob::new(text.replace(&edit.find, &edit.replace)));
    }
    Ok(Wrong { name: keys.name, why: keys.why, items: keys.items, score: keys.score, files })
}

fn overlay(table: &Table, folder: &str, helpers: &Files) -> Result<Files, Diagnostic> {
    let prefix = format!("wrong/{}/", folder.trim_end_matches('/'));
    let inside = |(path, blob): (&String, &Blob)| {
        Some((path.strip_prefix(&prefix)?.to_owned(), blob.clone()))
    };
    let files: Files = helpers.iter().filter_map(inside).collect();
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

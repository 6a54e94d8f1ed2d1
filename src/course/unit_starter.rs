//! The starters for unit tests. `starters/unit/` has a folder for each framework, named by its key.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use crate::config::helpers::subfolder;
use crate::diag::Diagnostic;
use crate::model::{Files, LanguageId, path};
use crate::{atomic, languages};

const SUITE: &str = "main.toml";
/// The name of a file that says what the instructor must add before the assignment works.
const SETUP: &str = "SETUP.txt";

/// The keys of a starter's suite that say what its other files are.
#[derive(Deserialize)]
struct Roles {
    program: String,
    tests: Vec<String>,
    hidden_tests: Vec<String>,
}

pub struct UnitStarter {
    key: String,
    /// By path in the framework's folder.
    own: Files,
    /// All of `starters/`.
    shared: Files,
    roles: Roles,
}

impl UnitStarter {
    /// The starter of the framework `key`, among all the `starters`.
    pub(super) fn of(key: &str, starters: Files) -> Result<Self> {
        let own = subfolder(&starters, &format!("unit/{key}/"));
        let unknown = || Diagnostic::new(format!("`{key}` has no starter"), "choose another");
        let roles = toml::from_slice(own.get(SUITE).ok_or_else(unknown)?)?;
        Ok(Self { key: key.to_owned(), own, shared: starters, roles })
    }

    /// Refuses a language other than the starter's own.
    pub fn check_language(&self, language: LanguageId) -> Result<(), Diagnostic> {
        let own = languages::get(languages::id_of_file(&self.roles.program)).info();
        if own.id == language {
            return Ok(());
        }
        let (key, asked) = (&self.key, languages::get(language).info().name);
        let message = format!("the starter for `{key}` is in {}, not {asked}", own.name);
        Err(Diagnostic::new(message, "remove --language, or choose another --framework"))
    }

    /// What the instructor must do before the assignment `id` works.
    pub fn setup(&self, id: &str) -> Option<String> {
        let (_, text) = self.own.iter().find(|(name, _)| path::name(name) == SETUP)?;
        Some(self.fill(text, id))
    }

    /// Returns the paths that were written, each with its purpose.
    pub(super) fn write(&self, root: &Path, id: &str) -> Result<Vec<(PathBuf, &'static str)>> {
        let mut files = Vec::from_iter(self.own.iter().map(|(name, text)| {
            let top = if *name == self.roles.program { "reference" } else { "testcases" };
            (format!("{top}/{id}/{name}"), text, self.purpose(name))
        }));
        files.sort_by(|a, b| a.0.cmp(&b.0));
        let (wrong, rubric) = (&self.shared["wrong.toml"], &self.shared["rubric.toml"]);
        files.extend([
            (
                format!("testcases/{id}/wrong/wrong.toml"),
                wrong,
                "mistakes that the tests must catch",
            ),
            (format!("rubrics/{id}.toml"), rubric, "what the marks are for"),
        ]);
        let mut created = Vec::new();
        for (path, text, purpose) in files {
            atomic::write(&root.join(&path), self.fill(text, id).as_bytes())?;
            created.push((root.join(path), purpose));
        }
        Ok(created)
    }

    fn purpose(&self, name: &String) -> &'static str {
        match name.as_str() {
            SUITE => "the suite, which names the test files",
            "statement.md" => "what students read",
            _ if *name == self.roles.program => "a solution",
            _ if self.roles.tests.contains(name) => "tests that students get",
            _ if self.roles.hidden_tests.contains(name) => "hidden tests",
            _ if path::name(name) == SETUP => "what you must add",
            _ => "added to each submission",
        }
    }

    fn fill(&self, text: &[u8], id: &str) -> String {
        String::from_utf8_lossy(text).replace("@PROGRAM@", &self.roles.program).replace("@ID@", id)
    }
}

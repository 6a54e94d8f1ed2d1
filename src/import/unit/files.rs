//! Finds the files that tests use, and copies them into a draft.

use std::collections::BTreeSet;

use regex::regex;

use crate::config::helpers::normalize_text;
use crate::frameworks::FrameworkId;
use crate::import::draft::{Draft, UnitTests};
use crate::import::project::Project;
use crate::languages::{self, scan};
use crate::model::{Files, path};

/// The names that some source files import, or have in their strings.
#[derive(Default)]
pub struct Mentions {
    imported: BTreeSet<String>,
    /// The parts of each string, split as a path or a command would be.
    quoted: BTreeSet<String>,
}

impl Mentions {
    pub fn of<'a>(project: &Project, files: impl IntoIterator<Item = &'a String>) -> Self {
        let mut mentions = Self::default();
        files.into_iter().for_each(|name| mentions.add(&project.text(name)));
        mentions
    }

    pub fn add(&mut self, source: &str) {
        let import = regex!(
            r#"(?m)\bimport[ \t]+\([^)]*\)|^[ \t]*(from|import)[ \t][^#\n]*|\b(require|import_module|__import__|import|from|run_module)\s*\(?\s*["'][^"'\n]*"#
        );
        let imports = import.find_iter(source).flat_map(|it| scan::words(it.as_str()));
        self.imported.extend(imports.map(String::from));
        let strings = regex!(r#""[^"\n]*"|'[^'\n]*'|`[^`\n]*`"#).find_iter(source);
        let parts = strings.flat_map(|it| {
            let text = &it.as_str()[1..it.len() - 1];
            text.split(['/', '\\', ' ', '"', '\'']).chain(text.split('/'))
        });
        self.quoted.extend(parts.map(String::from));
    }

    /// Whether they import the file, or give its name.
    pub fn names(&self, file: &str) -> bool {
        let module = match path::stem(file) {
            "__init__" | "index" => path::name(path::folder(file).trim_end_matches('/')),
            stem => stem,
        };
        let is_imported = || match module.contains(['-', '.']) {
            true => self.quoted.contains(module),
            false => self.imported.contains(module),
        };
        self.quoted.contains(path::name(file)) || (languages::is_source(file) && is_imported())
    }

    /// Whether they import the file's top folder as a package, or give its name.
    pub fn names_folder_of(&self, file: &str) -> bool {
        let top = file.split_once('/').map(|(top, _)| top);
        top.is_some_and(|top| self.quoted.contains(top) || self.imported.contains(top))
    }

    /// Whether they may build the name of this data file, as `f"case{n}.txt"` does.
    pub fn may_build(&self, file: &str) -> bool {
        let ending = format!(".{}", path::stem_and_extension(file).1);
        let is_built =
            |it: &String| it.ends_with(&ending) && (*it == ending || it.contains(['{', '%', '*']));
        ending != "." && !languages::is_source(file) && self.quoted.iter().any(is_built)
    }
}

/// Those of `names` in which the framework finds tests.
pub fn with_tests(project: &Project, framework: &str, names: &[String]) -> Vec<String> {
    let file =
        |name: &String| Some((name.clone(), normalize_text(project.files.get(name)?.clone())));
    let files: Files = names.iter().filter_map(file).collect();
    FrameworkId::of(framework).map(|it| it.test_files(&files)).unwrap_or_default()
}

/// Copies `tests` and their `helpers` into the draft, and names them in `unit`.
pub fn copy(
    project: &Project,
    tests: &[String],
    helpers: &[String],
    unit: &mut UnitTests,
    draft: &mut Draft,
) {
    // Under `tests`, a helper is kept from students if all tests are hidden, but its own tests run.
    unit.support = with_tests(project, unit.framework, helpers);
    let others = helpers.iter().filter(|name| !unit.support.contains(name));
    unit.tests = tests.iter().chain(others).cloned().collect();
    for name in tests.iter().chain(helpers) {
        let contents = project.files[name].clone();
        let is_setting =
            !name.contains('/') && path::has_extension(name, &["ini", "cfg", "toml", "json"]);
        let is_text = languages::is_source(name) || is_setting;
        draft
            .helpers
            .insert(name.clone(), if is_text { normalize_text(contents) } else { contents });
    }
    let unread = project.unread.iter().filter(|it| !draft.left_out.contains(it));
    draft.left_out.extend(Vec::from_iter(unread.cloned()));
}

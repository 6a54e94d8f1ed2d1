//! Copies the files that a notebook uses from its folder, and keeps the secret ones from students.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::regex;
use walkdir::WalkDir;

use super::disk::{entries, name_of};
use super::part::NotebookPart;
use super::uses::{Texts, Uses, written};
use crate::config::helpers::{normalize_path, normalize_text};
use crate::diag::Result;
use crate::import::draft::Draft;
use crate::import::input::{MAX_DATA_MIB, MAX_DEPTH, MAX_ENTRIES, MAX_FOLDER_MIB, read_limited};
use crate::import::project::is_ignored;
use crate::import::unit::solution::is_named_so;
use crate::model::{Blob, path};
use crate::notebook::is_notebook;
use crate::{encoding, languages};

/// The top-level names of what the two tools and Markwell write.
const GENERATED: &str = "autograded autograder autotests.yml dist feedback gradebook.db \
    nbgrader_config.py otter_config.json reference release rubrics student submissions submitted testcases";

/// A file of another type that has the notebook's name is an export of it.
const DATA: [&str; 8] = ["csv", "dat", "db", "json", "npy", "npz", "txt", "xlsx"];

/// What the other grader's settings say of files. Each entry is a file or a folder.
#[derive(Default)]
pub struct Declared {
    /// Students get every file in the notebook's folder.
    pub is_whole_folder: bool,
    pub public: Vec<String>,
    pub secret: Vec<String>,
    /// Students submit these with the notebook.
    pub submitted: Vec<String>,
    /// The text of a requirements file.
    pub requirements: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Support,
    /// Nothing names it, but students get it.
    Spare,
    Hidden,
    Reference,
    Unused,
}

pub fn has_module(folder: &Path, module: &str) -> bool {
    let is_module =
        |name: String| name == module || languages::is_source(&name) && path::stem(&name) == module;
    entries(folder).unwrap_or_default().iter().any(|path| is_module(name_of(path)))
}

/// Returns the copied modules and packages by name, each with the sources that may be imported.
pub fn copy(
    folder: &Path,
    mut texts: Texts,
    declared: &Declared,
    part: &mut NotebookPart,
    draft: &mut Draft,
) -> Result<BTreeMap<String, Vec<String>>> {
    let (mut waiting, written) = (list(folder, &texts, declared)?, written(&texts));
    let mut modules: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut size = 0;
    while !waiting.is_empty() {
        // A module may name more files, so the modules come first.
        let role_of = |file: &String| role(file, &texts, declared, &written);
        let module =
            waiting.iter().rposition(|it| languages::is_source(it) && role_of(it).is_some());
        let file = waiting.remove(module.unwrap_or(waiting.len() - 1));
        let is_export = path::stem(&file) == texts.stem && !path::has_extension(&file, &DATA);
        let role = match role_of(&file) {
            Some(role) => role,
            None if !declared.is_whole_folder => continue,
            None if is_named_so(&file) || is_export => Role::Unused,
            None => Role::Spare,
        };
        if role == Role::Unused {
            part.withheld_files.push(file);
            continue;
        }
        let bytes = read_limited(&folder.join(&file), MAX_DATA_MIB).ok();
        let Some(bytes) = bytes.filter(|it| size + it.len() as u64 <= MAX_FOLDER_MIB << 20) else {
            draft.left_out.push(format!("{file}: it can't be read, or is too large"));
            continue;
        };
        size += bytes.len() as u64;
        let is_source = languages::is_source(&file);
        let contents = if is_source { normalize_text(Blob::new(bytes)) } else { Blob::new(bytes) };
        let has_markers = !declared.public.iter().any(|entry| covers(entry, &file))
            && regex!("BEGIN (SOLUTION|HIDDEN TESTS)|# SOLUTION")
                .is_match(&String::from_utf8_lossy(&contents));
        if is_source && !(has_markers && role == Role::Spare) {
            let source = encoding::guess(&contents).into_owned();
            let top = file.split_once('/').map_or(path::stem(&file), |(top, _)| top);
            modules.entry(path::stem(&file).to_owned()).or_default();
            let sources = modules.entry(top.to_owned()).or_default();
            if role != Role::Spare {
                if role == Role::Hidden { &mut texts.hidden_tests } else { &mut texts.solution }
                    .add(&source);
                sources.push(source);
            }
        }
        let names = match role {
            Role::Hidden => &mut part.hidden_files,
            Role::Support if !has_markers => &mut part.support,
            Role::Spare if !has_markers => &mut part.spare_files,
            Role::Support | Role::Reference => {
                draft.note(format!(
                    "{file} is part of the reference, so students must submit their own"
                ));
                draft.reference.insert(file, contents);
                continue;
            }
            Role::Spare | Role::Unused => {
                part.withheld_files.push(file);
                continue;
            }
        };
        names.push(file.clone());
        draft.helpers.insert(file, contents);
    }
    hide_tests_of_secrets(&texts, part, draft);
    warn_of_missing(folder, &texts, declared, draft);
    Ok(modules)
}

/// Completes each notebook's `support`, once it is known what the other notebooks keep secret.
pub fn finish(draft: &mut Draft) {
    let all = |files: fn(&NotebookPart) -> &Vec<String>| {
        BTreeSet::from_iter(draft.notebooks.iter().flat_map(files).cloned())
    };
    let (used, hidden) = (all(|it| &it.support), all(|it| &it.hidden_files));
    let withheld = &(&all(|it| &it.withheld_files) - &used) - &hidden;
    draft.helpers.retain(|file, _| !withheld.contains(file));
    for part in &mut draft.notebooks {
        let spare =
            part.spare_files.iter().filter(|it| !withheld.contains(*it) && !hidden.contains(*it));
        let support = BTreeSet::from_iter(part.support.iter().chain(spare));
        let top = |file: &str| file.split_once('/').map_or(file, |(top, _)| top).to_owned();
        let in_part = BTreeSet::from_iter(
            draft.helpers.keys().filter(|it| !support.contains(it)).map(|it| top(it)),
        );
        // A folder's name stands for all of its files.
        let entries = support.iter().map(|file| match top(file) {
            top if in_part.contains(&top) || top == "wrong" => file.to_string(),
            top => top,
        });
        part.support = Vec::from_iter(BTreeSet::from_iter(entries));
    }
    let what = "these files seem to show the solution or its output, and were not copied";
    draft.note_on(what, &Vec::from_iter(withheld));
}

/// `None` if nothing says what the file is for.
fn role(
    file: &str,
    texts: &Texts,
    declared: &Declared,
    written: &BTreeSet<String>,
) -> Option<Role> {
    let Texts { public, solution, hidden_tests, source, .. } = texts;
    let is_in = |entries: &[String]| entries.iter().any(|entry| covers(entry, file));
    Some(match () {
        () if is_in(&declared.submitted) => Role::Reference,
        () if is_in(&declared.public) => Role::Support,
        () if is_in(&declared.secret) => Role::Hidden,
        () if written.contains(file) => Role::Unused,
        () if public.names(file) => Role::Support,
        () if solution.names(file) && is_named_so(file) => Role::Reference,
        () if solution.names(file) => Role::Support,
        () if hidden_tests.names(file) => Role::Hidden,
        () if !is_named_so(file) && (public.may_use(file) || solution.may_use(file)) => {
            Role::Support
        }
        () if hidden_tests.may_use(file) => Role::Hidden,
        () if source.names(file) => Role::Unused,
        () => return None,
    })
}

fn covers(entry: &str, file: &str) -> bool {
    let entry = normalize_path(entry);
    file.strip_prefix(entry.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The files that may be needed. The notebook may be in a folder of unrelated things, so other
/// folders are entered only if something names them.
fn list(folder: &Path, texts: &Texts, declared: &Declared) -> Result<Vec<String>> {
    let entries_declared =
        || declared.public.iter().chain(&declared.secret).chain(&declared.submitted);
    let mut files = Vec::new();
    for top in entries(folder)? {
        let name = name_of(&top);
        let is_declared = entries_declared().any(|entry| covers(&name, &normalize_path(entry)));
        let is_named = [&texts.source, &texts.public, &texts.hidden_tests]
            .iter()
            .any(|it| it.reaches(&format!("{name}/")));
        let is_generated = GENERATED.split_whitespace().any(|it| it == name)
            || name == "tests" && !declared.is_whole_folder;
        if !is_declared && (is_generated || top.is_dir() && !is_named && !declared.is_whole_folder)
        {
            continue;
        }
        let walk = WalkDir::new(&top).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| !is_ignored(&entry.file_name().to_string_lossy()));
        let paths = walk.flatten().take(MAX_ENTRIES).filter(|entry| entry.path().is_file());
        files.extend(
            paths.filter_map(|it| {
                Some(normalize_path(it.path().strip_prefix(folder).ok()?.to_str()?))
            }),
        );
    }
    files.retain(|file| !is_notebook(file));
    Ok(files)
}

/// A test that needs a file which students do not get must be hidden.
fn hide_tests_of_secrets(texts: &Texts, part: &mut NotebookPart, draft: &mut Draft) {
    let names_secret = |uses: &Uses| part.hidden_files.iter().any(|file| uses.names(file));
    let (is_for_all, mut hidden) = (names_secret(&texts.solution), Vec::new());
    for question in &mut part.questions {
        for test in question.tests.iter_mut().filter(|test| !test.hidden) {
            let mut uses = Uses::default();
            uses.add(&test.source());
            test.hidden = is_for_all || names_secret(&uses);
            hidden.extend(test.hidden.then(|| format!("{}{}", question.id, test.suffix)));
        }
    }
    draft.note_on(
        "these tests are now hidden, since they need a file that students do not get",
        &hidden,
    );
}

fn warn_of_missing(folder: &Path, texts: &Texts, declared: &Declared, draft: &mut Draft) {
    let code = format!("{}{}", texts.solution.text, texts.hidden_tests.text);
    let outside = regex!(r#"["']((?:\.\./|/)[^"'\n]+\.\w+)["']"#).captures_iter(&code);
    let outside = outside
        .map(|it| it[1].to_owned())
        .filter(|it| it.starts_with("..") || folder.join(it).is_file());
    let all = declared.public.iter().chain(&declared.secret).chain(&declared.submitted);
    let absent = all
        .filter(|it| !folder.join(it).exists() || it.starts_with(['/']) || it.starts_with(".."))
        .cloned();
    for file in BTreeSet::from_iter(outside.chain(absent)) {
        draft.left_out.push(format!(
            "{file}: it is not in the notebook's folder. Put it beside the suite, and \
             add it to `support`"
        ));
    }
    if regex!(r#"(read_\w+|urlopen|urlretrieve|requests\.get|load_dataset|loadtxt)\(\s*(url\b|f?["']https?:)|\b(wget|curl) "#).is_match(&code) {
        draft.note("the notebook seems to download data, but there is no network in grading: add the \
             data to `support`".to_owned());
    }
}

//! Checks the source against the rules in `docs/architecture.md`.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::repository;
use imports::Module;

const FOR_ALL: [&str; 4] = ["model", "diag", "encoding", "atomic"];

/// The code of each module, without comments and unit tests.
static SOURCES: LazyLock<BTreeMap<Module, String>> = LazyLock::new(|| {
    let ignored = Regex::new(r"(?m)(^|\s)//.*|#\[cfg\(test\)\]\n(pub )?mod \w+ \{(?s:.*)").unwrap();
    let files = WalkDir::new(repository("src")).into_iter().map(Result::unwrap);
    let source = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(repository("src")).unwrap().to_str().unwrap();
        let name = name.strip_suffix(".rs")?.trim_end_matches("/mod");
        let code = fs::read_to_string(entry.path()).unwrap();
        let module = name.split('/').map(String::from).collect();
        (!["lib", "main"].contains(&name) && !name.ends_with("tests"))
            .then(|| (module, ignored.replace_all(&code, "").into_owned()))
    };
    files.filter_map(source).collect()
});

static GRAPH: LazyLock<imports::Graph> = LazyLock::new(|| imports::graph(&SOURCES));

fn documented() -> BTreeMap<String, BTreeSet<String>> {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let table = page.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    let row = Regex::new(r"(?m)^\| `(\w+)` \|.*\|(.*)\|$").unwrap();
    let names = |cell: &str| {
        cell.split(',').map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
    };
    row.captures_iter(table).map(|found| (found[1].to_owned(), names(&found[2]))).collect()
}

/// Asserts that `pattern` occurs in the top-level modules `owners`, and in no others.
#[track_caller]
fn assert_only_in(owners: &[&str], pattern: &str) {
    let pattern = Regex::new(pattern).unwrap();
    let found = SOURCES.iter().filter_map(|(module, code)| Some((module, pattern.find(code)?)));
    let (inside, outside): (Vec<_>, Vec<_>) =
        found.partition(|(module, _)| owners.contains(&module[0].as_str()));
    assert!(!inside.is_empty() && outside.is_empty(), "{outside:?}");
}

#[test]
fn each_module_imports_just_what_the_manual_says() {
    let mut actual: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (module, targets) in &*GRAPH {
        let targets = targets.iter().map(|target| target[0].clone());
        let others = targets.filter(|it| *it != module[0] && !FOR_ALL.contains(&it.as_str()));
        actual.entry(module[0].clone()).or_default().extend(others);
    }
    assert!(actual.values().all(|imports| !imports.contains("cli")));
    actual.insert("cli".to_owned(), ["all".to_owned()].into());
    assert_eq!(actual, documented());
}

#[test]
fn there_is_no_import_cycle_between_files() {
    assert_eq!(imports::in_cycles(&GRAPH), [""; 0]);
}

#[test]
fn only_languages_frameworks_and_the_grammars_name_a_language() {
    let names = "Python2?|Cpp|Java|JavaScript|Rust|PYTHON2?|CPP|JAVA|RUST";
    let extensions = r"\.?(py|cpp|js|rs|java)|[pj]ython[23]?";
    assert_only_in(
        &["frameworks", "languages", "syntax"],
        &format!(r#"::({names})\b|"({extensions})""#),
    );
}

#[test]
fn only_kinds_names_a_kind_of_case() {
    assert_only_in(&["kinds"], r"\bKind::(Io|Call|Dialogue|Examiner|Unit)\(");
}

#[test]
fn only_results_knows_the_files_of_a_results_folder() {
    assert_only_in(&["results"], r#""(run|results|similarity)\.json"|"gradebook\.csv""#);
}

#[test]
fn the_source_knows_no_assignment() {
    let name = Regex::new(r"(?i)\b(bingo|rps|scissors|fundamentals|mymax|mysort)\b").unwrap();
    let files = ["src", "runtime"].into_iter().flat_map(|folder| WalkDir::new(repository(folder)));
    for entry in files.map(Result::unwrap) {
        let source = fs::read_to_string(entry.path()).unwrap_or_default();
        assert_eq!(name.find(&source), None, "{}", entry.path().display());
    }
}

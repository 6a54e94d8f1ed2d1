//! Holds the source to the table of imports in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::repository;

const FOR_ALL: [&str; 3] = ["model", "diag", "encoding"];

fn documented() -> BTreeMap<String, BTreeSet<String>> {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let row = Regex::new(r"(?m)^\| `(\w+)` \|.*\|(.*)\|$").unwrap();
    let names = |cell: &str| {
        cell.split(',').map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
    };
    row.captures_iter(&page).map(|found| (found[1].to_owned(), names(&found[2]))).collect()
}

fn actual() -> BTreeMap<String, BTreeSet<String>> {
    let path = Regex::new(r"crate::(\w+|\{[^;]*)").unwrap();
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for entry in WalkDir::new(repository("src")).into_iter().map(Result::unwrap) {
        let name = entry.path().strip_prefix(repository("src")).unwrap();
        if name.extension().is_some_and(|extension| extension == "rs")
            && !name.ends_with("tests.rs")
        {
            let module = name.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
            let source = fs::read_to_string(entry.path()).unwrap();
            let named = path.captures_iter(&source).flat_map(|found| {
                let words = found.get(1).unwrap().as_str().split(|c: char| !c.is_alphanumeric());
                words.filter(|word| !word.is_empty())
            });
            let others = named.filter(|other| *other != module && !FOR_ALL.contains(other));
            imports.entry(module.to_owned()).or_default().extend(others.map(String::from));
        }
    }
    imports.retain(|module, _| !["lib", "main"].contains(&module.as_str()));
    imports
}

#[test]
fn each_module_imports_just_what_the_manual_says() {
    let mut actual = actual();
    assert!(actual.values().all(|imports| !imports.contains("cli")));
    actual.insert("cli".to_owned(), ["all".to_owned()].into());
    assert_eq!(actual, documented());
}

#[test]
fn the_source_knows_no_assignment() {
    let name = Regex::new(r"(?i)\b(bingo|rps|scissors|fundamentals|mymax|mysort)\b").unwrap();
    for entry in WalkDir::new(repository("src")).into_iter().map(Result::unwrap) {
        let source = fs::read_to_string(entry.path()).unwrap_or_default();
        assert_eq!(name.find(&source), None, "{}", entry.path().display());
    }
}

//! Finds which source files use which, from their `use` declarations and qualified paths.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

/// A module path without `crate`, such as `["exec", "pool"]`.
pub type Module = Vec<String>;
pub type Graph = BTreeMap<Module, BTreeSet<Module>>;

struct File {
    /// Each imported path, with the name that it gets.
    imports: Vec<(Vec<String>, String)>,
    /// The paths that the file uses itself. A re-export is not a use.
    used: Vec<Vec<String>>,
    defined: BTreeSet<String>,
}

/// For each module, the other modules whose items it uses. Re-exports are followed.
pub fn graph(sources: &BTreeMap<Module, String>) -> Graph {
    let declaration = Regex::new(r"(?m)^\s*(pub\S* )?use ([^;]*);").unwrap();
    let qualified = Regex::new(r"\w+(?:::\w+)+").unwrap();
    let item = Regex::new(r"(?m)(?:struct|enum|fn|type|const|static|trait|^   ) (\w+)").unwrap();
    let parse = |code: &str| {
        let body = declaration.replace_all(code, "");
        let mut file = File {
            imports: Vec::new(),
            used: qualified.find_iter(&body).map(|path| segments(path.as_str())).collect(),
            defined: item.captures_iter(&body).map(|found| found[1].to_owned()).collect(),
        };
        for found in declaration.captures_iter(code) {
            for import in flatten(&found[2]) {
                let (path, alias) = import.split_once(" as ").unwrap_or((&import, ""));
                let path = segments(path.trim_end_matches("::self"));
                let name = if alias.is_empty() { path.last().unwrap() } else { alias }.to_owned();
                file.used.extend(found.get(1).is_none().then(|| path.clone()));
                file.imports.push((path, name));
            }
        }
        file
    };
    let files: BTreeMap<_, _> =
        sources.iter().map(|(at, code)| (at.clone(), parse(code))).collect();
    let uses = |(module, file): (&Module, &File)| {
        let targets = file.used.iter().filter_map(|path| resolve(&files, module.clone(), path));
        let others = targets.filter(|target| target != module && files.contains_key(target));
        (module.clone(), others.collect())
    };
    files.iter().map(uses).collect()
}

/// The modules that are part of a cycle.
pub fn in_cycles(graph: &Graph) -> Vec<String> {
    let reaches_itself = |start: &&Module| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![*start]);
        while let Some(module) = next.pop() {
            next.extend(graph[module].iter().filter(|target| seen.insert(*target)));
        }
        seen.contains(start)
    };
    graph.keys().filter(reaches_itself).map(|module| module.join("::")).collect()
}

fn segments(path: &str) -> Vec<String> {
    path.split("::").map(String::from).collect()
}

/// Turns `a::{b, c::{d, e}}` into `a::b`, `a::c::d` and `a::c::e`.
fn flatten(tree: &str) -> Vec<String> {
    let (mut paths, mut prefixes) = (Vec::new(), vec![String::new()]);
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let text = piece.trim_end_matches(['{', '}', ',']).trim();
        let path = format!("{}{text}", prefixes.last().unwrap());
        if piece.ends_with('{') {
            prefixes.push(path);
        } else if !text.is_empty() {
            paths.push(path);
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

/// The module that defines `path`, as seen from `at`. It is `None` for other crates.
fn resolve(files: &BTreeMap<Module, File>, mut at: Module, path: &[String]) -> Option<Module> {
    for (index, name) in path.iter().enumerate() {
        match name.as_str() {
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            "self" => {}
            _ if files.contains_key(&[&at[..], &path[index..=index]].concat()) => {
                at.push(name.clone());
            }
            _ => {
                for (source, alias) in files.get(&at).into_iter().flat_map(|file| &file.imports) {
                    if alias == name && source[0] != *name {
                        return resolve(files, at, &[source, &path[index + 1..]].concat());
                    }
                    let child = [&at[..], &source[..1]].concat();
                    if alias == "*" && files.get(&child).is_some_and(|it| it.defined.contains(name))
                    {
                        return Some(child);
                    }
                }
                return (index > 0).then_some(at);
            }
        }
    }
    Some(at)
}

#[test]
fn a_cycle_is_found_through_a_re_export() {
    let sources = [
        ("a", "mod b; mod c;\npub use b::B;\npub use c::*;"),
        ("a::b", "use crate::{d::{self, D}};\npub struct B;"),
        ("a::c", "use super::B;\npub struct C;"),
        ("d", "pub struct D(crate::a::C);"),
        ("e", "use crate::d::D;\nuse std::fs;"),
    ];
    let sources = sources.map(|(module, code)| (segments(module), code.to_owned()));
    assert_eq!(in_cycles(&graph(&sources.into())), ["a::b", "a::c", "d"]);
}

//! Gives a program the suite's support files, in place of any copies that the student handed in.

use std::collections::BTreeMap;

use super::place;
use crate::course::Suite;
use crate::model::{Language, Program, path};

/// The most that is also put one folder up, in bytes.
const MOST_BYTES_ABOVE: usize = 32 << 20;

pub fn overlay(program: &mut Program, suite: &Suite) {
    let folder = program.recipe.layout.folder.clone();
    if suite.support.contains_key(suite.program.as_str()) {
        let student = std::mem::replace(&mut program.main, format!("{folder}{}", suite.program));
        link_with_driver(program, suite, &student);
    }
    replace_copies(program, suite);
    // A program in `src/` may look for them in the project's folder.
    let size: usize = suite.support.values().map(|contents| contents.len()).sum();
    let above = path::parent(&folder).filter(|_| size <= MOST_BYTES_ABOVE);
    for (name, contents) in &suite.support {
        let is_data = Language::of_file(name).is_none() && !path::is_build_file(name);
        let copy = above.filter(|_| is_data).map(|above| format!("{above}{name}"));
        let is_clear =
            |copy: &String| !program.main.starts_with(copy) && !copy.starts_with(&folder);
        if let Some(copy) = copy.filter(is_clear) {
            place(&mut program.files, copy, contents.clone());
        }
        let target = format!("{folder}{name}");
        if let Some(package) = target.strip_suffix(".py") {
            // Python would import this in place of the module.
            program.files.remove(&format!("{package}/__init__.py"));
        } else if path::is_makefile(name) {
            let is_beside = |own: &str| path::folder(own) == path::folder(&target);
            program.files.retain(|own, _| !(path::is_makefile(own) && is_beside(own)));
        }
        place(&mut program.files, target.clone(), contents.clone());
        program.recipe.layout.support.insert(target);
    }
}

fn replace_copies(program: &mut Program, suite: &Suite) {
    let key = |file: &str| path::name(file).to_ascii_lowercase();
    let mut by_name: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    for name in suite.support.keys() {
        by_name.entry(key(name)).or_default().push(name);
    }
    let original = |own: &String| {
        let names = by_name.get(&key(own)).filter(|_| *own != program.main)?;
        let copied = names.iter().filter(|name| is_copy(program, own, name, names.len() == 1));
        Some((own.clone(), *copied.max_by_key(|name| name.len())?))
    };
    let copies: Vec<(String, &String)> = program.files.keys().filter_map(original).collect();
    for (copy, name) in copies {
        // A second copy of a C file would be compiled twice, and Java finds classes by name.
        match Language::of_file(name) {
            Some(Language::C | Language::Cpp | Language::Java) => program.files.remove(&copy),
            _ => program.files.insert(copy, suite.support[name].clone()),
        };
    }
}

/// Has a C or C++ driver compiled with the student's file, where `sources` names no other.
fn link_with_driver(program: &mut Program, suite: &Suite, student: &str) {
    let driver = String::from_utf8_lossy(&suite.support[suite.program.as_str()]);
    let is_included = driver.contains(&format!("{}\"", path::name(student)));
    let is_c = matches!(Language::of_file(student), Some(Language::C | Language::Cpp));
    if is_c && !is_included && program.recipe.sources.is_empty() {
        program.recipe.sources.push(globset::escape(student));
    }
}

/// Whether the student's file `own` is a copy of the support file `name`, and does not just share
/// its file name.
fn is_copy(program: &Program, own: &str, name: &str, is_unique: bool) -> bool {
    let (lower_own, lower_name) = (own.to_ascii_lowercase(), name.to_ascii_lowercase());
    let base = match path::strip_tail(&lower_own, &lower_name) {
        Some(base) => &own[..base.len()],
        None => return is_unique && path::is_header(name),
    };
    let is_near_main = program.main.starts_with(base) || program.recipe.layout.folder == base;
    match Language::of_file(name) {
        // Each package has its own names.
        Some(Language::Python) => {
            is_near_main && path::name(name) != "__init__.py"
                || !program.files.contains_key(&format!("{base}__init__.py"))
        }
        Some(Language::Java | Language::JavaScript | Language::Rust) => is_near_main,
        _ => is_near_main || !path::is_build_file(name),
    }
}

//! Gives a program the suite's support files, in place of any copies that the student handed in.

use super::place;
use crate::course::Suite;
use crate::model::{Language, Program, path};

pub fn overlay(program: &mut Program, suite: &Suite) {
    let folder = program.recipe.layout.folder.clone();
    if suite.support.contains_key(&suite.program) {
        let student = std::mem::replace(&mut program.main, format!("{folder}{}", suite.program));
        link_with_driver(program, suite, &student);
    }
    for (name, contents) in &suite.support {
        let target = format!("{folder}{name}");
        let namesakes = suite.support.keys().filter(|other| path::name(other) == path::name(name));
        let is_unique = namesakes.count() == 1;
        program.files.retain(|own, _| *own == program.main || !hides(own, &target));
        let copies: Vec<String> = (program.files.keys())
            .filter(|own| **own != program.main && !program.recipe.layout.support.contains(*own))
            .filter(|own| is_copy(program, own, name, is_unique))
            .cloned()
            .collect();
        for copy in copies {
            // A second copy of a C file would be compiled twice, and Java finds classes by name.
            match Language::of_file(name) {
                Some(Language::C | Language::Cpp | Language::Java) => program.files.remove(&copy),
                _ => program.files.insert(copy, contents.clone()),
            };
        }
        place(&mut program.files, target.clone(), contents.clone());
        program.recipe.layout.support.insert(target);
    }
}

/// Has a C or C++ driver compiled with the student's file, where `sources` names no other.
fn link_with_driver(program: &mut Program, suite: &Suite, student: &str) {
    let driver = String::from_utf8_lossy(&suite.support[&suite.program]);
    let is_included = driver.contains(&format!("{}\"", path::name(student)));
    let is_c = matches!(Language::of_file(student), Some(Language::C | Language::Cpp));
    if is_c && !is_included && program.recipe.sources.is_empty() {
        program.recipe.sources.push(globset::escape(student));
    }
}

/// Whether a tool would take the student's file `own` before the support file at `target`.
fn hides(own: &str, target: &str) -> bool {
    let is_other_makefile = path::is_makefile(own)
        && path::is_makefile(target)
        && path::folder(own) == path::folder(target);
    let is_package_of_that_name = own
        .strip_suffix("/__init__.py")
        .is_some_and(|package| target.strip_suffix(".py") == Some(package));
    is_other_makefile || is_package_of_that_name
}

/// Whether the student's file `own` is a copy of the support file `name`, and not a file of the
/// student's with the same name in another role.
fn is_copy(program: &Program, own: &str, name: &str, is_unique: bool) -> bool {
    if !path::name(own).eq_ignore_ascii_case(path::name(name)) {
        return false;
    }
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

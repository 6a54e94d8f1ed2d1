//! Gives a program the suite's support files, replacing any copies that the student submitted.

use std::collections::BTreeMap;

use crate::course::Suite;
use crate::languages::{self, custom};
use crate::model::{Program, path};

/// The most that is also put one folder up, in bytes.
const MAX_BYTES_ABOVE: usize = 32 << 20;

pub fn overlay(program: &mut Program, suite: &Suite) {
    let folder = program.recipe.layout.folder.clone();
    if suite.support.contains_key(suite.program.as_str()) {
        let student = std::mem::replace(&mut program.main, format!("{folder}{}", suite.program));
        link_with_driver(program, suite, &student);
    }
    replace_copies(program, suite);
    // A program in `src/` may look for them in the project's folder.
    let size: usize = suite.support.values().map(|contents| contents.len()).sum();
    let above = path::parent(&folder).filter(|_| size <= MAX_BYTES_ABOVE);
    for (name, contents) in &suite.support {
        let is_data = languages::of_source(name).is_none() && !languages::is_build_file(name);
        let copy = above.filter(|_| is_data).map(|above| format!("{above}{name}"));
        let is_clear =
            |copy: &String| !program.main.starts_with(copy) && !copy.starts_with(&folder);
        if let Some(copy) = copy.filter(is_clear) {
            program.add_file(copy, contents.clone());
        }
        let target = format!("{folder}{name}");
        if let Some(file) = languages::of_file(name).and_then(|it| it.shadowing_file(&target)) {
            program.files.remove(&file);
        } else if languages::is_makefile(name) {
            let is_beside = |own: &str| path::folder(own) == path::folder(&target);
            program.files.retain(|own, _| !(languages::is_makefile(own) && is_beside(own)));
        }
        program.add_file(target.clone(), contents.clone());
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
        // A second copy would be linked twice, or would declare its classes twice.
        match languages::of_file(name).map(|it| it.info()) {
            Some(info) if info.is_linked || info.finds_classes_by_name => {
                program.files.remove(&copy)
            }
            _ => program.files.insert(copy, suite.support[name].clone()),
        };
    }
}

/// Links a support driver with the student's file, if `sources` names no other.
fn link_with_driver(program: &mut Program, suite: &Suite, student: &str) {
    let driver = String::from_utf8_lossy(&suite.support[suite.program.as_str()]);
    let is_included = driver.contains(&format!("{}\"", path::name(student)));
    let is_linked = languages::of_file(student).is_some_and(|it| it.info().is_linked);
    if is_linked && !is_included && program.recipe.sources.is_empty() {
        program.recipe.sources.push(globset::escape(student));
    }
}

/// Whether the student's file `own` is a copy of the support file `name`, and does not just share
/// its file name.
fn is_copy(program: &Program, own: &str, name: &str, is_unique: bool) -> bool {
    let (lower_own, lower_name) = (own.to_ascii_lowercase(), name.to_ascii_lowercase());
    let base = match path::strip_tail(&lower_own, &lower_name) {
        Some(base) => &own[..base.len()],
        None => return is_unique && languages::is_header(name),
    };
    let is_near_main = program.main.starts_with(base) || program.recipe.layout.folder == base;
    let language = languages::of_file(name).unwrap_or(&custom::Custom);
    language.is_support_copy(program, base, name, is_near_main)
}

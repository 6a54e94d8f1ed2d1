//! Decides which of the student's files are linked with the calls.

use std::collections::BTreeSet;

use crate::languages::build::listed_sources;
use crate::languages::c::sources::needed;
use crate::languages::calls::code::items;
use crate::languages::file_types::{C_SOURCES, is_c_or_cpp, is_header};
use crate::languages::scan::includes;
use crate::model::{Blob, GraderError, Program, path};

pub fn is_code(name: &str) -> bool {
    is_c_or_cpp(name) || is_header(name)
}

/// The functions that these files define outside any class or namespace.
pub fn defined_functions<'a>(
    files: impl Iterator<Item = (&'a String, &'a Blob)>,
) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (_, source) in files.filter(|(name, _)| is_code(name)) {
        let source = String::from_utf8_lossy(source);
        let definitions = items(&source).into_iter().filter(|item| item.is_definition);
        names.extend(definitions.filter_map(|item| item.function().map(String::from)));
    }
    names
}

/// The program with each linked file named in its `sources`: those that the suite lists, and the
/// source of each header that it includes. Other sources are removed, unless they are included.
pub fn with_linked_sources(own: &Program, is_cpp: bool) -> Result<Program, GraderError> {
    let mut program = own.clone();
    let support = std::mem::take(&mut program.recipe.layout.support);
    let reached = needed(&program, is_code);
    program.recipe.layout.support = support;

    let is_beside_header = |name: &&String| {
        is_header(&own.main) && path::stem(name) == path::stem(&own.main) && {
            let (folder, header) = (path::folder(name), path::folder(&own.main));
            folder == header
                || (path::parent(folder) == path::parent(header) && !path::is_backup(folder))
        }
    };
    let mut linked: BTreeSet<&String> = own.files.keys().filter(is_beside_header).collect();
    linked.extend(&reached);
    linked.retain(
        |name| if is_cpp { is_c_or_cpp(name) } else { path::has_extension(name, C_SOURCES) },
    );
    linked.extend(listed_sources(own)?);

    let used = reached.iter().chain(linked.iter().copied());
    let included = used.flat_map(|name| includes(&own.files[name]));
    let included: BTreeSet<String> = included.map(|it| path::name(&it.name).to_owned()).collect();
    let is_included = |name: &str| included.contains(path::name(name));
    linked.retain(|name| **name != own.main && !is_included(name));

    program.files.retain(|name, _| {
        !is_c_or_cpp(name) || *name == own.main || linked.contains(name) || is_included(name)
    });
    program.recipe.sources = linked.into_iter().map(|name| globset::escape(name)).collect();
    Ok(program)
}

/// Declares those of `names` that another linked file defines, if the student has no header for it.
pub fn prototypes(program: &Program, names: &BTreeSet<String>) -> String {
    let mut names = names.clone();
    let text = |name: &String| String::from_utf8_lossy(&program.files[name]);
    let linked = listed_sources(program).unwrap_or_default();
    if linked.is_empty() {
        return String::new();
    }
    let visible = needed(program, is_code);
    for name in visible.iter().filter(|name| is_header(name) || **name == program.main) {
        for item in items(&text(name)) {
            names.remove(item.function().unwrap_or_default());
        }
    }
    let mut prototypes = String::new();
    for name in linked {
        for item in items(&text(name)).iter().filter(|item| item.is_definition) {
            let is_static = item.head.split_whitespace().any(|word| word == "static");
            if !is_static && names.remove(item.function().unwrap_or_default()) {
                prototypes += &format!("{};\n", item.head.trim());
            }
        }
    }
    prototypes
}

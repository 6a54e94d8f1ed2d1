//! Decides which header folders and source files a C or C++ build uses.

use std::collections::BTreeSet;

use regex::bytes::regex;

use super::student_main;
use crate::languages::file_types::{is_c_or_cpp, is_header};
use crate::languages::scan::includes;
use crate::model::{Program, path};

/// The folders of the support headers, and those named `include/`.
pub fn header_folders(program: &Program) -> Vec<&str> {
    let layout = &program.recipe.layout;
    let provided = layout.support.iter().filter(|name| is_header(name));
    let mut folders: Vec<&str> = provided.map(|name| path::folder(name)).collect();
    if !folders.is_empty() || path::folder(&program.main) != layout.folder {
        folders.push(&layout.folder);
    }
    let headers = program.files.keys().filter(|name| is_header(name));
    folders.extend(headers.filter_map(|name| {
        path::ancestors(path::folder(name)).find(|folder| {
            let mut places = ["include/", "inc/"].into_iter();
            places.any(|it| {
                path::strip_tail(folder, it).is_some_and(|up| program.main.starts_with(up))
            })
        })
    }));
    let mut seen = BTreeSet::new();
    folders.retain(|folder| seen.insert(*folder));
    folders
}

/// The options that let every source find the headers in [`header_folders`].
pub fn header_options(program: &Program) -> Vec<String> {
    // Neither option can hide a system header from `#include <...>`.
    let options = |folder| {
        let folder = path::relative(folder, &program.recipe.layout.folder);
        ["-iquote".to_owned(), folder.clone(), "-idirafter".to_owned(), folder]
    };
    header_folders(program).into_iter().flat_map(options).collect()
}

/// The sources to leave out after a build that failed with `output`. No `#include` leads to them,
/// so the student's own build probably did not use them either.
pub fn to_leave_out(program: &Program, output: &[u8], is_source: fn(&str) -> bool) -> Vec<String> {
    let main = path::relative(&program.main, &program.recipe.layout.folder);
    let is_in_main = |line: &str| line.contains("error: ") && line.split(':').next() == Some(&main);
    if String::from_utf8_lossy(output).lines().any(is_in_main) {
        // Leaving out other files can't fix the main file.
        return Vec::new();
    }
    let needed = needed(program, is_source);
    let error_file = regex!(
        r"(?m-u)([^/:\n]+\.(?:c|cc|cpp|cxx)):(?:\d+:\d+: (?:fatal )?error|\S+ (?:multiple definition|undefined reference))"
    );
    let with_errors: BTreeSet<&[u8]> =
        error_file.captures_iter(output).filter_map(|it| Some(it.get(1)?.as_bytes())).collect();
    let has_errors = |name: &str| with_errors.contains(path::name(name).as_bytes());
    let has_main = |name: &str| student_main::has_main(&program.files[name]);
    let main_is_taken = needed.iter().any(|name| has_main(name));
    let is_copy = |name: &str| {
        let stem = path::stem(name);
        path::is_backup(&path::relative(name, path::folder(&program.main))) || stem.ends_with(')')
    };
    let select = |test: &dyn Fn(&str) -> bool| -> Vec<String> {
        let unused =
            program.files.keys().filter(|name| is_c_or_cpp(name) && !needed.contains(*name));
        unused.filter(|name| test(name)).cloned().collect()
    };
    let steps: [&dyn Fn(&str) -> bool; 3] =
        [&|name| is_copy(name) || (main_is_taken && has_main(name)), &has_errors, &|_| true];
    steps.into_iter().map(select).find(|it| !it.is_empty()).unwrap_or_default()
}

/// The main file, the support files, what they include, and the source of each included header.
pub fn needed(program: &Program, is_source: fn(&str) -> bool) -> BTreeSet<String> {
    let mut needed = program.recipe.layout.support.clone();
    needed.insert(program.main.clone());
    needed.retain(|name| is_source(name) && program.files.contains_key(name));
    let mut unread: Vec<String> = needed.iter().cloned().collect();
    let mut unseen: BTreeSet<&str> = program.files.keys().map(|name| path::name(name)).collect();
    while let Some(file) = unread.pop() {
        for included in includes(&program.files[&file]).map(|it| it.name) {
            if !unseen.remove(path::name(&included)) {
                continue;
            }
            let distance = |name: &&String| {
                let relative = path::relative(name, path::folder(&program.main));
                (path::is_backup(path::folder(&relative)), relative.matches('/').count())
            };
            let nearest = |test: &dyn Fn(&str) -> bool| {
                program.files.keys().filter(|name| test(name)).min_by_key(distance)
            };
            let Some(header) = nearest(&|name| path::name(name) == path::name(&included)) else {
                continue;
            };
            let source =
                nearest(&|name| is_c_or_cpp(name) && path::stem(name) == path::stem(header));
            let new = [header].into_iter().chain(source).filter(|it| needed.insert((*it).clone()));
            unread.extend(new.cloned());
        }
    }
    needed
}

//! Finds the instructor's solution among a project's files.

use crate::config::helpers::{normalize_text, subfolder};
use crate::import::draft::Draft;
use crate::import::project::Project;
use crate::languages;
use crate::model::text::words;
use crate::model::{Files, path};

const WORDS: [&str; 6] = ["solution", "solutions", "soln", "sol", "reference", "solved"];

/// Whether a path has a word such as `solution`.
pub fn is_named_so(name: &str) -> bool {
    words(name).iter().any(|word| path::is_among(word, &WORDS))
}

/// Sets the draft's reference from a folder such as `solution/` that has `program`, or else from a
/// file such as `calc_solution.py`. It takes none if there are several.
pub fn take(project: &Project, program: &str, draft: &mut Draft) {
    let candidates = || project.files.keys().filter(|name| is_named_so(name) && *name != program);
    let in_folder = candidates().filter_map(|name| {
        let folder =
            path::strip_tail(name, program).or(path::strip_tail(name, path::name(program)))?;
        is_named_so(folder).then(|| (folder, subfolder(&project.files, folder)))
    });
    let is_renamed = |name: &&String| {
        let mut rest = words(path::stem(name));
        rest.retain(|word| !path::is_among(word, &WORDS));
        path::has_extension(name, &[path::stem_and_extension(program).1])
            && (rest.is_empty() || rest == words(path::stem(program)))
    };
    let renamed = candidates().filter(is_renamed).map(|name| {
        (name.as_str(), Files::from([(program.to_owned(), project.files[name].clone())]))
    });
    let mut found = Vec::from_iter(in_folder);
    if found.is_empty() {
        found.extend(renamed);
    }
    let Ok([(origin, files)]) = <[_; 1]>::try_from(found) else { return };
    for (name, contents) in files {
        let contents =
            if languages::is_source(&name) { normalize_text(contents) } else { contents };
        let name = if name == path::name(program) { program.to_owned() } else { name };
        draft.reference.insert(name, contents);
    }
    draft.note(format!("{origin} was taken as the reference solution"));
}

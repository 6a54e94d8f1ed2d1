//! Guesses about submitted files from their names and text, for intake. They apply to all
//! languages at once, because the program has not been found yet.

use super::registry::{infos, of_file};
use crate::model::path;

/// Folders that interpreters and build tools generate.
pub const GENERATED_FOLDERS: [&str; 4] =
    ["__pycache__", "cmakefiles", "node_modules", "site-packages"];

/// Files that only a Python virtual environment has, by their paths within it.
pub const ENVIRONMENT_MARKERS: [&str; 4] =
    ["pyvenv.cfg", "bin/activate", "Scripts/activate", "Scripts/activate.bat"];

/// A folder at the top of every conda environment.
pub const METADATA_FOLDER: &str = "conda-meta/";

/// Whether a path within a virtual environment's folder belongs to the environment. A project may
/// share that folder, as after `python -m venv .`.
pub fn is_environment_file(path: &str) -> bool {
    const PREFIXES: &str = "pyvenv.cfg CACHEDIR.TAG bin/ Scripts/ Lib/ lib/python lib/pypy lib64 \
                            Include/ include/python include/site/ share/ etc/ tcl/";
    PREFIXES.split(' ').any(|prefix| path.starts_with(prefix))
}

pub fn has_main(source: &str) -> bool {
    ["__main__", "main(", "main ("].iter().any(|marker| source.contains(marker))
}

pub fn uses_test_framework(source: &str) -> bool {
    infos().flat_map(|info| info.test_markers).any(|marker| source.contains(marker))
}

/// Whether `source`, the text of the file `importer`, imports or includes the file at `path`, or
/// uses the class that it is named after.
pub fn imports(importer: &str, source: &str, path: &str) -> bool {
    let names_it = |code: &str| {
        code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == path::stem(path))
    };
    let is_import = |line: &&str| {
        ["import ", "from ", "#include"].iter().any(|start| line.trim_start().starts_with(start))
            || line.contains("require(")
    };
    let is_class = |file| {
        let (language, extension) = (of_file(file), path::stem_and_extension(file).1);
        let info = language.map(|language| language.info());
        info.is_some_and(|it| it.finds_classes_by_name && it.extensions.contains(&extension))
    };
    (is_class(path) && is_class(importer) && names_it(source))
        || source.lines().filter(is_import).any(names_it)
}

/// Whether the code imports the folder as a package, or has a path into or out of it.
pub fn refers_to_folder(code: &str, folder: &str) -> bool {
    let is_reference = |(at, name): (usize, &str)| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        let is_import = (before.ends_with("from ") || before.ends_with("import "))
            && after.starts_with(['.', ' ', '\r', '\n']);
        let is_path = before.ends_with(['"', '\'', '/']) && after.starts_with(['"', '\'', '/']);
        is_import || is_path
    };
    code.match_indices(folder).chain(code.match_indices("..")).any(is_reference)
        || code.contains(".parent.parent")
}

//! Finds test files as unittest does, and reads what they declare.

use crate::config::helpers::normalize_path;
use crate::import::project::Project;
use crate::languages;
use crate::model::path;
use crate::syntax::declarations::{self, Module};

pub const DEFAULT_PATTERN: &str = "test*.py";

pub fn is_module(name: &str) -> bool {
    languages::id_of_file(name) == Some(languages::SCRIPTING)
}

/// `name` as a folder of the project: empty, or ending with `/`.
pub fn as_folder(name: &str) -> String {
    let name = normalize_path(name);
    if name.is_empty() { name } else { name + "/" }
}

/// The modules in `start` that match `pattern`. A folder below it counts only if it is a package.
pub fn discover(project: &Project, start: &str, pattern: &str) -> Vec<String> {
    let Ok(glob) = path::glob(pattern) else { return Vec::new() };
    let is_found = |name: &&String| {
        let mut folders = path::ancestors(path::folder(name)).take_while(|it| *it != start);
        name.starts_with(start)
            && is_module(name)
            && regex::regex!(r"\A[_a-zA-Z]\w*\z").is_match(path::stem(name))
            && glob.is_match(path::name(name))
            && folders.all(|it| project.files.contains_key(&format!("{it}__init__.py")))
    };
    project.files.keys().filter(is_found).cloned().collect()
}

/// What a file declares. It is `None` if the file can't be parsed.
pub fn module(project: &Project, name: &str) -> Option<Module> {
    let tree = languages::get(languages::SCRIPTING).parse(project.files.get(name)?).ok()?;
    tree.first_error().is_none().then(|| declarations::read(&tree))
}

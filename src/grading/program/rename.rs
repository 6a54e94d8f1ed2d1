//! Gives a student's file the name by which unit tests import or include it.

use crate::course::Suite;
use crate::languages;
use crate::model::{Program, has_wildcards, path};

/// Intake accepts names such as `Stack.py` and `stack (1).py` for `stack.py`.
pub fn to_expected_name(program: &mut Program, suite: &Suite) {
    let (folder, own) = path::split(&program.main);
    let (_, extension) = path::stem_and_extension(own);
    let names = || suite.program.choices().map(path::name);
    let info = languages::get(program.recipe.language).info();
    if names().any(|name| name == own) || info.finds_classes_by_name {
        return;
    }
    let fits = |name: &&str| !has_wildcards(name) && path::has_extension(name, &[extension]);
    let Some(name) = names().find(fits).map(|name| format!("{folder}{name}")) else { return };
    let old = std::mem::replace(&mut program.main, name.clone());
    let contents = program.files[&old].clone();
    // The student's other files may use the old name, but a source must not be linked twice.
    if info.is_linked && !languages::is_header(&old) {
        program.files.remove(&old);
    }
    program.add_file(name, contents);
}

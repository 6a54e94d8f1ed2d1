//! Keeps a student's `main` from clashing with the tests in a build that the suite runs itself.

use super::includes::uses_framework;
use crate::frameworks::framework::provided;
use crate::languages::file_types::is_c_or_cpp;
use crate::languages::{has_main, main_renaming};
use crate::model::{Blob, Program, path};

/// The build may also link the student's whole program, so its `main` stays usable if it can.
pub fn give_way_to_test_main(program: &mut Program) {
    let tests = Vec::from_iter(provided(program).into_iter().filter(|(name, _)| is_c_or_cpp(name)));
    let source = &program.files[&program.main];
    let (head, tail) = if !is_c_or_cpp(&program.main) || !has_main(source) {
        return;
    } else if tests.iter().any(|(_, test)| has_main(test)) {
        (String::new(), "\n#pragma weak main\n")
    } else if path::stem(&program.main) != "main" && tests.iter().any(|(_, it)| uses_framework(it))
    {
        // A library's `main` is linked only if there is no other, not even a weak one.
        main_renaming(source, "student_main", false).unwrap_or_default()
    } else {
        return;
    };
    let changed = [head.as_bytes(), b"#line 1\n", source, tail.as_bytes()].concat();
    program.files.insert(program.main.clone(), Blob::new(changed));
}

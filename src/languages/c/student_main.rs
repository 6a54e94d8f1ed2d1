//! Renames a student's `main`, so that the code can be linked with a test program.

use super::exit_status::main_definition;
use crate::languages::file_types::{is_c_or_cpp, is_header};
use crate::languages::scan::without_comments;
use crate::model::{Blob, Program};

/// Only `main` may lack a prototype and a final `return`, and a suite may make warnings errors.
const WARNINGS: [&str; 6] = [
    "pragmas",
    "unknown-warning-option",
    "return-type",
    "missing-declarations",
    "missing-prototypes",
    "strict-prototypes",
];

pub fn has_main(source: &[u8]) -> bool {
    main_definition().is_match(&without_comments(source))
}

/// Changes each of the student's files that defines `main`. Its line numbers stay the same.
pub fn rename_student_main(program: &mut Program) {
    let support = &program.recipe.layout.support;
    let is_own = |name: &str| (is_c_or_cpp(name) || is_header(name)) && !support.contains(name);
    let own = program.files.iter_mut().filter(|(name, _)| is_own(name));
    for (number, (_, source)) in own.enumerate() {
        if has_main(source) {
            let ignore = WARNINGS.map(|it| format!("#pragma GCC diagnostic ignored \"-W{it}\"\n"));
            let head = format!(
                "#pragma GCC diagnostic push\n{}#define main student_main_{number}\n#line 1\n",
                ignore.concat()
            );
            let tail = b"\n#undef main\n#pragma GCC diagnostic pop\n";
            *source = Blob::new([head.as_bytes(), source, tail].concat());
        }
    }
}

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
    let own = Vec::from_iter(program.files.keys().filter(|name| is_own(name)).cloned());
    for (number, name) in own.into_iter().enumerate() {
        let source = &program.files[&name];
        if let Some((head, tail)) = main_renaming(source, &format!("student_main_{number}"), false)
        {
            let renamed = [head.as_bytes(), b"#line 1\n", source, tail.as_bytes()].concat();
            program.files.insert(name, Blob::new(renamed));
        }
    }
}

/// The lines to put before and after `source` to give its `main` another name, if it has one.
/// If it `returns` at its end, a missing `return` in another function still gets its warning.
pub fn main_renaming(source: &[u8], name: &str, returns: bool) -> Option<(String, &'static str)> {
    regex::bytes::regex!(r"(?-u)\bmain\s*\(").is_match(&without_comments(source)).then(|| {
        let ignored = WARNINGS.iter().filter(|it| !returns || **it != "return-type");
        let ignore = ignored.map(|it| format!("#pragma GCC diagnostic ignored \"-W{it}\"\n"));
        let head = format!("#pragma GCC diagnostic push\n{}", String::from_iter(ignore));
        // A test that includes the file may have renamed it already, in order to call it.
        let rename =
            format!("#pragma push_macro(\"main\")\n#ifndef main\n#define main {name}\n#endif\n");
        (head + &rename, "\n#pragma pop_macro(\"main\")\n#pragma GCC diagnostic pop\n")
    })
}

//! Finds source code that could hide errors from a memory checker.

use regex::bytes::regex;

use crate::languages::file_types::{is_c_or_cpp, is_header};
use crate::languages::scan::without_comments;
use crate::model::text::one_line;
use crate::model::{Program, path};

/// The reason for manual review, if the student's code controls or detects a checker.
pub fn find(program: &Program) -> Option<String> {
    let in_code = regex!(
        r"(?-u)\b(__[al]san_\w+|__sanitizer_\w+|_*no_sanitize\w*|_*no_address_safety\w*|disable_sanitizer\w*|__SANITIZE_ADDRESS__|address_sanitizer|VALGRIND_\w+|RUNNING_ON_VALGRIND)"
    );
    // A symbol's name in an `asm` label, a variable of the tool, or the place of its logs.
    let in_text = regex!(
        r#"(?-u)"[^"\n]*?(__[al]san_\w+|[AL]SAN_OPTIONS|vgpreload|markwell-(?:logs|report))"#
    );
    let is_own = |name: &str| {
        (is_c_or_cpp(name) || is_header(name)) && !program.recipe.layout.support.contains(name)
    };
    // Generated parsers name their own source in a `#line`. Any other name shifts the blame.
    let renaming = regex!(r#"(?m-u)^[ \t]*(#[ \t]*(?:line)?[ \t]*\d+)[ \t]*"([^"\n]*)"#);
    let is_foreign = |named: &[u8]| {
        let mut own =
            program.files.keys().filter(|it| !program.recipe.layout.support.contains(*it));
        !own.any(|it| it.as_bytes() == named || path::name(it).as_bytes() == named)
    };
    program.files.iter().filter(|(name, _)| is_own(name)).find_map(|(name, source)| {
        let code = without_comments(source);
        let found = in_code.captures(&code).or_else(|| in_text.captures(source));
        let found = found
            .or_else(|| renaming.captures_iter(source).find(|it| is_foreign(&it[2])))?
            .get(1)?;
        let line = 1 + source[..found.start()].iter().filter(|byte| **byte == b'\n').count();
        let (name, word) = (one_line(name), one_line(found.as_bytes()));
        Some(format!("{name}:{line} uses `{word}`, which can hide errors from the memory check"))
    })
}

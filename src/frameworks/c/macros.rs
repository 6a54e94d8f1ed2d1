//! Finds tests that a macro defines, as in `TEST(Stack, IsEmpty) { ... }`.

use regex::bytes::Regex;

use crate::encoding;
use crate::frameworks::log::Test;
use crate::languages::file_types::is_c_or_cpp;
use crate::languages::scan::without_comments;
use crate::model::Files;
use crate::syntax::blank;

/// The source files whose code matches `pattern`.
pub fn files_with(files: &Files, pattern: &Regex) -> Vec<String> {
    let sources = files.iter().filter(|(name, _)| is_c_or_cpp(name) && !is_library(name));
    let found = sources.filter(|(_, source)| pattern.is_match(&without_comments(source)));
    found.map(|(name, _)| name.clone()).collect()
}

/// Whether the file is a framework's own source.
pub fn is_library(name: &str) -> bool {
    regex::regex!(r"(^|/)(unity\.c|catch_amalgamated\.cpp|g(test|mock)[-_\w]*\.cc)$").is_match(name)
}

/// The source without the definitions that start at the lines of `tests`. `head` matches the name
/// of such a macro. A framework may give any line of the macro's arguments.
pub fn without_tests(source: &[u8], head: &Regex, tests: &[&Test]) -> Option<String> {
    let source = encoding::guess(source);
    let code = without_comments(source.as_bytes());
    let line_of = |offset: usize| code[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1;
    let heads = Vec::from_iter(head.find_iter(&code).map(|it| (it.start(), line_of(it.start()))));
    let range = |test: &&Test| {
        let &(start, _) = heads.iter().rfind(|(_, line)| *line <= test.line)?;
        let mut depth = 0;
        let length = code[start..].iter().position(|byte| {
            depth += i32::from(b"({".contains(byte)) - i32::from(b")}".contains(byte));
            depth == 0 && *byte == b'}'
        })?;
        Some(start..start + length + 1)
    };
    Some(blank::without(&source, tests.iter().map(range).collect::<Option<_>>()?, ""))
}

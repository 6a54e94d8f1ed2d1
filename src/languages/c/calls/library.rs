//! Declares the parts of the standard library that the calls use. A call must work whichever
//! headers the student includes, and with or without `using namespace std`.

use regex::Regex;

use super::files::is_code;
use crate::languages::calls::code::{bare, words_of};
use crate::model::Program;

/// Each line has a header, and the names for which it is included.
const C_HEADERS: &str = include_str!("c-headers.txt");
const CPP_HEADERS: &str = include_str!("cpp-headers.txt");

/// Names of `std` that a call may use without that prefix, besides templates.
const PLAIN_NAMES: &str = "string string_view to_string make_pair make_tuple nullopt cin cout endl ostringstream \
     istringstream stringstream";

/// The `#include` lines and the `using` declarations for `code`. What the student defines is theirs.
pub fn declarations(own: &Program, code: &str, is_cpp: bool) -> (String, String) {
    let (words, code) = (words_of(code), bare(code));
    let sources = own.files.iter().filter(|(name, _)| is_code(name));
    let sources = String::from_iter(sources.map(|(_, source)| bare(&**source) + "\n"));
    let has = |text: &str, pattern: String| Regex::new(&pattern).is_ok_and(|it| it.is_match(text));
    let is_own = |name: &str| {
        let as_type =
            format!(r"(define|class|struct|using)\s+{name}\b|(typedef[^;]*|\}})\s*\b{name}\s*;");
        let as_function = format!(r"\w[\s*&]+{name}\s*\([^;{{}}()]*\)\s*\{{");
        sources.contains(name) && has(&sources, format!("{as_type}|{as_function}"))
    };
    let (mut includes, mut usings) = (String::new(), String::new());
    let lines = C_HEADERS.lines().map(|line| (line, false));
    for (line, in_std) in lines.chain(CPP_HEADERS.lines().filter(|_| is_cpp).map(|it| (it, true))) {
        let Some((header, names)) = line.split_once(' ') else { continue };
        let mut is_needed = false;
        for name in names.split(' ').filter(|name| words.contains(*name)) {
            let after = if PLAIN_NAMES.split(' ').any(|it| it == name) { r"\b" } else { r"\s*<" };
            let is_plain = !in_std || has(&code, format!(r"(^|[^\w:.]){name}{after}"));
            let is_standard = is_plain && !is_own(name);
            if is_standard && in_std {
                usings += &format!("using std::{name};\n");
            }
            is_needed |= is_standard || has(&code, format!(r"\bstd::{name}\b"));
        }
        if is_needed {
            includes += &format!("#include <{header}>\n");
        }
    }
    (includes, usings)
}

//! Finds the headers that a source is sure to include before any of its code. The search follows
//! the program's own headers, and ends at the first line that it does not fully understand.

use std::sync::LazyLock;

use regex::bytes::{Regex, regex};

use super::headers::{Header, Sequence};
use crate::languages::c::{calls, sources};
use crate::model::{Program, path};

/// Frameworks that are one header, which courses often provide themselves.
const SINGLE_HEADERS: [&str; 2] = ["catch.hpp", "catch_amalgamated.hpp"];

/// One line that is empty, a comment, or a directive that the search can pass.
static LINE: LazyLock<Regex> = LazyLock::new(|| {
    let space = r"(?: [\ \t] | /\*[^*]*\*+(?:[^/*][^*]*\*+)*/ )*";
    let pattern = format!(
        r#"(?x-u) \A {space} (?: \#[\ \t]* (?:
            include [\ \t]* (?: <(?<system>[\w./+-]+)> | "(?<quoted>[\w./+\ -]+)" )
            | ifndef\ main \n \#define\ main\ \w+ \n \#endif  # As `main_renaming` writes it.
            | ifndef [\ \t]+ (?<unset>\w+)
            | define [\ \t]+ (?<set>\w+) (?: [\ \t(] (?: [^\r\n/"']
                | "(?:[^\r\n/"\\]|\\[^\r\n])*" | '(?:[^\r\n/'\\]|\\[^\r\n])*' )* )?
            | endif
            | line [\ \t]+ \d+
            | pragma [\ \t]+ (?: once | push_macro\("main"\)
                | GCC\ diagnostic\ (?: push | ignored\ "[\w=+-]+" ) )
        ) {space} )? (?: //[^\r\n]* )? (?: \r\n? | \n | \z )"#
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

#[derive(Default)]
pub struct Leading<'a> {
    pub sequence: Sequence,
    /// The course's own copy of a framework, if that is one of the headers.
    pub provided: Option<&'a str>,
    /// The macros that are set or tested, each with the number of headers before it.
    macros: Vec<(&'a str, usize)>,
    visited: Vec<&'a str>,
}

impl<'a> Leading<'a> {
    pub fn of(program: &'a Program, source: &'a str) -> Self {
        let mut leading = Self::default();
        leading.read(program, source);
        leading
    }

    /// The macros that come before the last of `headers`. Those can be included first only if they
    /// never mention one of them.
    pub fn macros_before(&self, headers: &[Header]) -> impl Iterator<Item = &'a str> {
        let last = self.sequence.all().iter().rposition(|header| headers.contains(header));
        self.macros.iter().filter(move |(_, before)| Some(*before) <= last).map(|(name, _)| *name)
    }

    /// Returns `None` where the search ends.
    fn read(&mut self, program: &'a Program, file: &'a str) -> Option<()> {
        (!self.visited.contains(&file)).then(|| self.visited.push(file))?;
        let source: &[u8] = &program.files[file];
        let mut rest = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
        let continues = regex!(r"(?-u)(\\|\?\?/)[ \t\x00\x0b\x0c]*[\r\n]");
        while !rest.is_empty() {
            let line = LINE.captures(rest).filter(|line| !continues.is_match(&line[0]))?;
            rest = &rest[line[0].len()..];
            let group = |name| str::from_utf8(line.name(name)?.as_bytes()).ok();
            if let Some(name) = group("quoted")
                && let Some(own) = own_header(program, file, name)
            {
                self.include_own(program, own)?;
            } else if let Some(name) = group("quoted").or(group("system")) {
                let is_namesake = |file: &String| path::name(file) == path::name(name);
                let header = Header::named(name).filter(|_| !program.files.keys().any(is_namesake));
                self.sequence.push(header?);
            } else if let Some(name) = group("unset") {
                self.may_be_unset(name).then(|| self.note_macro(name))?;
            } else if let Some(name) = group("set") {
                self.note_macro(name);
            }
        }
        Some(())
    }

    fn include_own(&mut self, program: &'a Program, file: &'a str) -> Option<()> {
        let name = path::name(file);
        if calls::is_preamble(program, file) {
            return Some(());
        } else if !(SINGLE_HEADERS.contains(&name) && program.recipe.layout.support.contains(file))
        {
            return self.read(program, file);
        }
        let is_below = file.starts_with(&program.recipe.layout.folder);
        (is_below && *self.provided.get_or_insert(file) == file).then_some(())?;
        self.sequence.push(Header::named(name)?);
        Some(())
    }

    /// Whether nothing has defined the macro, unless it is the compiler, a flag or a precompiled
    /// header. No other header of the system defines a name like that of a student's guard.
    fn may_be_unset(&self, name: &str) -> bool {
        let is_guard = regex::regex!(r"(?i)\A[a-z]\w*_(h|hh|hpp|included)_*\z").is_match(name);
        self.macros.iter().all(|(known, _)| *known != name)
            && (is_guard || self.sequence.all().is_empty())
    }

    fn note_macro(&mut self, name: &'a str) {
        if self.macros.iter().all(|(known, _)| *known != name) {
            self.macros.push((name, self.sequence.all().len()));
        }
    }
}

/// The file that `#include "name"` means in `file`, if it is found before any `-I` is searched.
fn own_header<'a>(program: &'a Program, file: &str, name: &str) -> Option<&'a str> {
    let within = |mut folder: &str| {
        let mut name = name;
        while let Some(rest) = name.strip_prefix("../") {
            (folder, name) = (path::parent(folder)?, rest);
        }
        program.files.get_key_value(&format!("{folder}{name}")).map(|(key, _)| key.as_str())
    };
    [path::folder(file)].into_iter().chain(sources::header_folders(program)).find_map(within)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Blob, Recipe};

    /// The headers that `source` starts with, and then the macros that come before the last.
    fn leading(source: &str) -> String {
        let files = [
            ("main.cpp", source),
            ("all.h", "#ifndef ALL_H\n#define ALL_H\n#include <set>\n#endif // ALL_H"),
            ("include/code.h", "#pragma once\n#include <list>\nint x;\n"),
            ("lib/deque", ""),
        ];
        let files = files.map(|(name, text)| (name.to_owned(), Blob::new(text.to_owned()))).into();
        let program = Program { files, main: "main.cpp".into(), recipe: Recipe::default() };
        let leading = Leading::of(&program, "main.cpp");
        let headers = leading.sequence.all();
        let names = headers.iter().map(|it| it.name()).chain(leading.macros_before(headers));
        Vec::from_iter(names).join(" ")
    }

    #[test]
    fn the_search_passes_comments_macros_and_headers_without_code() {
        for (source, found) in [
            ("\u{feff}/* a\n * b **/\r\n  # include<map> // c\r\n#include \"set\"", "map set"),
            ("#define N 5 /* \n */\n#include <map>\n#define int long\n", "map N"),
            ("#include <map>\n#include \"all.h\"\n#include <list>\n", "map set list ALL_H"),
            ("#include \"code.h\"\n#include <map>\n", "list"),
            ("#ifndef LOCAL\n#include <map>\n#else\n#include <set>\n#endif\n", "map LOCAL"),
            ("#define S \"\\\"\" // a\n#include <map>\n", "map S"),
        ] {
            assert_eq!(leading(source), found, "{source}");
        }
    }

    #[test]
    fn the_search_ends_at_whatever_could_change_or_hide_an_include() {
        for between in [
            "using namespace std;",
            "#if 0",
            "#ifdef LOCAL",
            "#ifndef EOF",
            "#undef _GNU_SOURCE",
            "#pragma GCC optimize(\"O3\")",
            "#pragma pack(1)",
            "#include <unknown.h>",
            "#include <deque>",
            "#include \"main.cpp\"",
            "#define A_H\n#ifndef A_H",
            "#define A \\",
            "#define A \"/*\"\n#if 0 // */",
            "// a \\ ",
            "// a ??/",
            "// a\r#if 0",
            "/* a *\\\n/ #if 0 /* */",
            "/* a */ int x; /* b */",
            "/* a",
        ] {
            let source = format!("#include <cstdio>\n{between}\n#include <map>\n");
            assert_eq!(leading(&source), "cstdio", "{between}");
        }
    }
}

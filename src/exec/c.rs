//! What C and C++ need beyond a command line: header folders, stray sources and `void main`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::code::without_comments;
use crate::model::{Blob, Language, Program, path};

/// The head of a definition of `main`, with any `void` before it, and its parameters.
static MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\bvoid\s+)?\bmain\s*\(([^()]*)\)\s*\{"));
static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)"#));
/// The standards in which the end of `main` returns no status.
static C89: LazyLock<Regex> = LazyLock::new(|| pattern(r"-ansi\b|-std=(c|gnu)(89|90)\b"));
/// The file that a compiler's or a linker's error is in.
static ERROR_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)([^/:\n]+\.(?:c|cc|cpp|cxx)):(?:\d+:\d+: (?:fatal )?error|\S+ (?:multiple definition|undefined reference))",
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("the pattern is valid")
}

pub fn is_c(language: Option<Language>) -> bool {
    matches!(language, Some(Language::C | Language::Cpp))
}

/// The options that let every source find the support headers, and those in `include/`.
pub fn header_options(program: &Program) -> Vec<String> {
    let layout = &program.recipe.layout;
    let provided = layout.support.iter().filter(|name| path::is_header(name));
    let mut folders: Vec<&str> = provided.map(|name| path::folder(name)).collect();
    if !folders.is_empty() || path::folder(&program.main) != layout.folder {
        folders.push(&layout.folder);
    }
    let headers = program.files.keys().filter(|name| path::is_header(name));
    folders.extend(headers.filter_map(|name| {
        path::ancestors(path::folder(name)).find(|folder| {
            let mut places = ["include/", "inc/"].into_iter();
            places.any(|it| {
                path::strip_tail(folder, it).is_some_and(|up| program.main.starts_with(up))
            })
        })
    }));
    let mut seen = BTreeSet::new();
    folders.retain(|folder| seen.insert(*folder));
    // Neither option can hide a system header from `#include <...>`.
    let options = |folder| {
        let folder = path::relative(folder, &layout.folder);
        ["-iquote".to_owned(), folder.clone(), "-idirafter".to_owned(), folder]
    };
    folders.into_iter().flat_map(options).collect()
}

/// The sources to leave out after a build that failed with `output`. None of them is needed as
/// far as the `#include` lines tell, so the program is as the student's own build had it.
pub fn stray_sources(program: &Program, output: &[u8]) -> Vec<String> {
    let needed = needed(program);
    let is_spare = |name: &&String| is_c(Language::of_file(name)) && !needed.contains(*name);
    let spare: Vec<&String> = program.files.keys().filter(is_spare).collect();
    let blamed: BTreeSet<&[u8]> =
        ERROR_PLACE.captures_iter(output).filter_map(|it| Some(it.get(1)?.as_bytes())).collect();
    let is_blamed = |name: &str| blamed.contains(path::name(name).as_bytes());
    let has_main = |name: &str| MAIN.is_match(&without_comments(&program.files[name]));
    let main_is_taken = needed.iter().any(|name| has_main(name));
    let is_copy = |name: &str| {
        let stem = path::stem(name);
        path::is_backup(&path::relative(name, path::folder(&program.main))) || stem.ends_with(')')
    };
    let select = |test: &dyn Fn(&str) -> bool| -> Vec<String> {
        spare.iter().filter(|name| test(name)).map(|name| (*name).clone()).collect()
    };
    let steps: [&dyn Fn(&str) -> bool; 3] =
        [&|name| is_copy(name) || (main_is_taken && has_main(name)), &is_blamed, &|_| true];
    // Where a needed file does not compile, leaving others out can't help.
    let is_hopeless = String::from_utf8_lossy(output).lines().any(|line| {
        line.contains("error: ")
            && line.split(':').next().is_some_and(|name| {
                name == path::relative(&program.main, &program.recipe.layout.folder)
            })
    });
    steps
        .into_iter()
        .filter(|_| !is_hopeless)
        .map(select)
        .find(|it| !it.is_empty())
        .unwrap_or_default()
}

/// The main file, the support files, what they include, and the source of each included header.
fn needed(program: &Program) -> BTreeSet<String> {
    let mut needed = program.recipe.layout.support.clone();
    needed.insert(program.main.clone());
    needed.retain(|name| path::is_source(name) && program.files.contains_key(name));
    let mut unread: Vec<String> = needed.iter().cloned().collect();
    let mut unseen: BTreeSet<&str> = program.files.keys().map(|name| path::name(name)).collect();
    while let Some(file) = unread.pop() {
        for found in INCLUDE.captures_iter(&program.files[&file]) {
            let included = String::from_utf8_lossy(&found[1]);
            if !unseen.remove(path::name(&included)) {
                continue;
            }
            let distance = |name: &&String| {
                let way = path::relative(name, path::folder(&program.main));
                (path::is_backup(path::folder(&way)), way.matches('/').count())
            };
            let nearest = |test: &dyn Fn(&str) -> bool| {
                program.files.keys().filter(|name| test(name)).min_by_key(distance)
            };
            let Some(header) = nearest(&|name| path::name(name) == path::name(&included)) else {
                continue;
            };
            let source = nearest(&|name| {
                is_c(Language::of_file(name)) && path::stem(name) == path::stem(header)
            });
            let new = [header].into_iter().chain(source).filter(|it| needed.insert((*it).clone()));
            unread.extend(new.cloned());
        }
    }
    needed
}

/// The program with a `main` that returns 0, if its own ends with no status: that of `void main`,
/// and that of a C89 `main` with no final `return`, is whatever a register holds.
pub fn with_exit_status(program: &Program) -> Option<Program> {
    let makefiles = program.files.iter().filter(|(name, _)| path::is_makefile(name));
    let options = program.recipe.flags.join(" ") + " " + &program.recipe.command_text();
    let is_c89 = C89.is_match(options.as_bytes())
        || (program.recipe.build.is_some()
            && makefiles.clone().any(|(_, text)| C89.is_match(text)));
    let mut changed = None;
    for (name, source) in &program.files {
        if Language::of_file(name) == Some(Language::C)
            && let Some(source) = add_exit_status(source, is_c89)
        {
            let program = changed.get_or_insert_with(|| program.clone());
            program.files.insert(name.clone(), Blob::new(source));
        }
    }
    changed
}

fn add_exit_status(source: &[u8], is_c89: bool) -> Option<Vec<u8>> {
    let code = without_comments(source);
    let head = MAIN.captures(&code)?;
    if head.get(1).is_some() {
        let parameters = head[2].trim_ascii();
        let count = match parameters {
            b"" | b"void" => 0,
            _ => parameters.split(|&byte| byte == b',').count(),
        };
        let arguments = ["count", "(void *)values", "(void *)env"].get(..count)?.join(", ");
        let wrapper = format!(
            "\n#undef main\nint main(int count, char **values, char **env) {{\n\
             (void)count; (void)values; (void)env; student_main({arguments}); return 0; }}\n"
        );
        return Some(
            [b"#define main student_main\n#line 1\n", source, wrapper.as_bytes()].concat(),
        );
    }
    let start = head.get(0).filter(|_| is_c89)?.end();
    let mut depth = 1;
    let length = code[start..].iter().position(|byte| {
        depth += i32::from(*byte == b'{') - i32::from(*byte == b'}');
        depth == 0
    })?;
    let body = code[start..start + length].trim_ascii_end();
    let mut statements =
        body.strip_suffix(b";").unwrap_or(body).rsplit(|byte| b";}".contains(byte));
    let returns = statements.next().is_some_and(|last| last.trim_ascii().starts_with(b"return"));
    let (before, after) = source.split_at(start + length);
    (!returns).then(|| [before, b"return 0;", after].concat())
}

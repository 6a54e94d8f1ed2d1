//! Chooses the folder in which a program is built and run. The suite's paths start there.

use regex::Regex;

use crate::course::Suite;
use crate::model::{Program, path};
use crate::{encoding, languages};

pub fn choose(program: &mut Program, suite: &Suite) {
    let own = path::folder(&program.main).to_owned();
    let instructions = instructions(suite);
    let expected = expected_folder(program, suite, &instructions);
    program.recipe.layout.folder = match path::strip_tail(&own, &expected) {
        _ if expected.is_empty() => project_folder(program, suite, &instructions).to_owned(),
        Some(above) => above.to_owned(),
        None => {
            // An upload loses its folders, and the suite's commands may depend on them.
            let main = program.main.clone();
            let is_beside = |name: &str| languages::is_source(name) && path::folder(name) == own;
            program.move_files(&own, &format!("{own}{expected}"), |it| it == main || is_beside(it));
            own
        }
    };
}

/// The suite's commands, and the build files and scripts that it provides for them.
fn instructions(suite: &Suite) -> String {
    let mut text = suite.recipe.command_text();
    if !text.is_empty() {
        for (name, contents) in &suite.support {
            if languages::is_build_file(name) || path::has_extension(name, &["sh", "mk"]) {
                text = text + "\n" + &encoding::guess(contents);
            }
        }
    }
    text
}

/// The folder that the suite expects the student's file in, as in `src/a.c` or `src/*.c`.
fn expected_folder(program: &Program, suite: &Suite, instructions: &str) -> String {
    let (stem, extension) = path::stem_and_extension(&program.main);
    let is_driver = suite.support.contains_key(suite.program.as_str());
    let choices = suite.program.choices().filter(|_| !is_driver);
    let mut choices = choices.filter(|choice| path::has_extension(choice, &[extension, "*"]));
    let chosen = choices
        .clone()
        .find(|choice| path::strip_tail(&program.main, choice).is_some())
        .or_else(|| choices.next());
    let named = path::folder(chosen.unwrap_or_default());
    if !named.is_empty() && !named.contains(['*', '?']) {
        return named.to_owned();
    }
    if !instructions.contains('/') {
        return String::new();
    }
    let (stem, extension) = (regex::escape(stem), regex::escape(extension));
    let find = |stems: &str| {
        let pattern = format!(r#"(?:^|[\s='"])(?:\./)?((?:[\w-]+/)*){stems}\.{extension}\b"#);
        let pattern = Regex::new(&pattern).ok()?;
        pattern.captures_iter(instructions).map(|found| found[1].to_owned()).min_by_key(String::len)
    };
    // A pattern that the suite's own files match may be for those alone.
    let is_for_support = |folder: &String| {
        !folder.is_empty() && suite.support.keys().any(|name| name.starts_with(folder))
    };
    find(&stem).or_else(|| find("[*%]").filter(|it| !is_for_support(it))).unwrap_or_default()
}

/// The main file's folder, or the one above it that the commands are written for.
fn project_folder<'a>(program: &'a Program, suite: &Suite, instructions: &str) -> &'a str {
    let own = path::folder(&program.main);
    if instructions.is_empty() {
        return own;
    }
    let words: Vec<&str> = instructions.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let main = path::name(&program.main);
    // Commands that name the file with no folder start beside it.
    let names_main = instructions.split_whitespace().any(|word| word == main);
    let is_named = |folder: &&str| {
        !names_main
            && !folder.is_empty()
            && words.contains(&path::name(&folder[..folder.len() - 1]))
    };
    let above_named = path::ancestors(own).take_while(is_named).last().and_then(path::parent);

    let tools = ["make", "gmake", "cmake", "mvn", "gradle", "ant", "cargo", "meson"];
    let needs_build_file = tools.iter().any(|tool| words.contains(tool))
        && !suite.support.keys().any(|name| languages::is_build_file(name));
    let has_build_file = |folder: &&str| {
        let mut names = program.files.keys();
        names.any(|name| path::folder(name) == *folder && languages::is_build_file(name))
    };
    let with_build_file = path::ancestors(own).filter(|_| needs_build_file).find(has_build_file);
    with_build_file.or(above_named).unwrap_or(own)
}

//! Puts a submission's files and a suite's support files together as one program, so that the
//! result is the same wherever the student keeps the work, and whatever lies beside it.

mod clean;
mod python;
mod support;
mod working_folder;

use crate::config::helpers;
use crate::course::Suite;
use crate::encoding;
use crate::exec::{Engine, ProgramRunner};
use crate::model::{Blob, Files, Found, Language, Program, Submission, path};

impl Engine {
    /// The suite's program in this submission, if it is there.
    pub fn runner_for(&self, suite: &Suite, submission: &Submission) -> Option<ProgramRunner<'_>> {
        let Found::File(found) = &submission.parts.get(&suite.program)?.found else { return None };
        Some(self.trial(assemble(suite, &submission.files, found)))
    }
}

/// `found` is the student's file that stands for the suite's `program`.
fn assemble(suite: &Suite, files: &Files, found: &str) -> Program {
    let mut program =
        Program { files: files.clone(), main: found.to_owned(), recipe: suite.recipe.clone() };
    let recipe = &mut program.recipe;
    recipe.language = recipe.language.or_else(|| Language::of_file(found));
    let is_compiled = |choice| {
        !matches!(Language::of_file(choice), None | Some(Language::Python | Language::JavaScript))
    };
    if suite.recipe.language.is_none()
        && !is_compiled(found)
        && suite.program.choices().any(is_compiled)
    {
        // With a choice of languages, the flags are for the compiler.
        recipe.flags.clear();
    }
    let is_python = matches!(recipe.language, Some(Language::Python | Language::Python2));
    if !suite.keeps_folder_layout() {
        working_folder::choose(&mut program, suite);
        if is_python {
            python::start_above_package(&mut program);
        }
    }
    clean::remove_expected_files(&mut program, suite);
    support::overlay(&mut program, suite);
    decode_sources(&mut program);
    clean::remove_build_products(&mut program);
    if is_python {
        python::resolve_imports(&mut program);
    }
    program
}

/// Moves the files under the folder `from` that `moves` selects to the folder `to`.
fn move_files(program: &mut Program, from: &str, to: &str, moves: impl Fn(&str) -> bool) {
    let target = |name: &str| Some(format!("{to}{}", name.strip_prefix(from)?));
    let moved: Files =
        program.files.extract_if(.., |name, _| name.starts_with(from) && moves(name)).collect();
    if moved.contains_key(&program.main) {
        program.main = target(&program.main).unwrap_or_default();
    }
    for (name, contents) in moved {
        place(&mut program.files, target(&name).unwrap_or(name), contents);
    }
}

/// Adds a file, in place of any file or folder that is in its way.
fn place(files: &mut Files, name: String, contents: Blob) {
    for folder in path::ancestors(path::folder(&name)) {
        files.remove(folder.trim_end_matches('/'));
    }
    // `0` is the character after `/`.
    files.extract_if(format!("{name}/")..format!("{name}0"), |_, _| true).for_each(drop);
    files.insert(name, contents);
}

/// Gives the compiler UTF-8, however an editor saved the source. Python 3 decides for itself.
fn decode_sources(program: &mut Program) {
    let (language, has_command) = (program.recipe.language, program.recipe.run.is_some());
    for (name, contents) in &mut program.files {
        let is_main = *name == program.main;
        let is_python = Language::of_file(name) == Some(Language::Python)
            || (is_main && matches!(language, Some(Language::Python | Language::Python2)));
        if is_python {
            if language == Some(Language::Python2) && python::lacks_encoding(contents) {
                // Python 2 takes the byte-order mark as a declaration of UTF-8.
                *contents = Blob::new(format!("\u{feff}{}", encoding::guess(contents)));
            }
        } else if Language::of_file(name).is_some()
            || path::is_header(name)
            || (is_main && language.is_some())
        {
            let text = encoding::guess(contents);
            if text.as_bytes() != &**contents {
                *contents = Blob::new(text.into_owned());
            }
        } else if has_command && (is_main || path::is_source(name) || path::is_makefile(name)) {
            *contents = helpers::tidy(contents.clone());
        }
    }
}

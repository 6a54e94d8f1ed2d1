//! Puts a submission's files and a suite's support files together as one program, so that the
//! result is the same wherever the student keeps the work, and whatever other files are there.

mod clean;
mod rename;
mod support;
mod working_folder;

use crate::config::helpers;
use crate::course::Suite;
use crate::exec::{Engine, ProgramRunner};
use crate::languages::{self, custom};
use crate::model::{Files, Found, Program, Submission};

impl Engine {
    /// The suite's program in this submission, if it is there.
    pub fn runner_for(&self, suite: &Suite, submission: &Submission) -> Option<ProgramRunner<'_>> {
        let Found::File(found) = &submission.parts.get(&suite.program)?.found else { return None };
        Some(self.program_runner(assemble(suite, &submission.files, found)))
    }
}

/// `found` is the student's file that matches the suite's `program`.
fn assemble(suite: &Suite, files: &Files, found: &str) -> Program {
    let mut program =
        Program { files: files.clone(), main: found.to_owned(), recipe: suite.recipe.clone() };
    let recipe = &mut program.recipe;
    recipe.language = recipe.language.or_else(|| languages::infer(found, recipe.run.is_some()));
    let is_compiled = |choice| languages::of_file(choice).is_some_and(|it| it.info().is_compiled);
    if suite.recipe.language.is_none()
        && !is_compiled(found)
        && suite.program.choices().any(is_compiled)
    {
        // With a choice of languages, the flags are for the compiler.
        recipe.flags.clear();
    }
    let language = languages::get(recipe.language);
    if suite.default_case.unit_suite().is_some() {
        rename::to_expected_name(&mut program, suite);
    }
    if !suite.keeps_folder_layout() {
        working_folder::choose(&mut program, suite);
        language.adjust_working_folder(&mut program);
    }
    clean::remove_expected_files(&mut program, suite);
    support::overlay(&mut program, suite);
    decode_sources(&mut program);
    clean::remove_build_products(&mut program);
    language.resolve_imports(&mut program);
    program
}

/// Gives the tools an encoding that they accept, however an editor saved the source.
fn decode_sources(Program { files, main, recipe }: &mut Program) {
    let own = recipe.language.map(languages::get);
    for (name, contents) in files {
        let language = (own.filter(|it| name == main || it.info().has_extension(name)))
            .or_else(|| languages::of_source(name))
            .or_else(|| languages::is_header(name).then_some(&custom::Custom));
        if let Some(language) = language {
            *contents = language.decode(contents, recipe).unwrap_or_else(|| contents.clone());
        } else if recipe.run.is_some()
            && (name == main || languages::is_source(name) || languages::is_makefile(name))
        {
            *contents = helpers::normalize_text(contents.clone());
        }
    }
}

//! What a language is given in order to build a program, and what it returns.

use super::command::Args;
use super::run::Executable;
use super::tools::Tools;
use super::warm_compiler::{Compiled, WarmCompiler};
use crate::model::{Files, GraderError, Program, path};

/// A build that succeeded, or the compiler's errors. The outer error is not the program's fault.
pub type BuildResult = Result<Result<Executable, Vec<u8>>, GraderError>;

/// What local variables hold before the program sets them, in languages that leave it undefined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Locals {
    Zeroed,
    Unset,
}

pub struct Builder<'a> {
    pub tools: &'a Tools,
    pub locals: Locals,
    /// The suite's own `build`, which replaces the language's command.
    pub suite_command: Option<Args>,
    /// Whether a file is source code in any language.
    pub is_source: fn(&str) -> bool,
    /// Runs one command in a sandbox that holds these files.
    pub run: &'a dyn Fn(&Program, &Files, &Args) -> BuildResult,
    /// Compiles these files with these arguments. With `None`, the build has to run cold.
    pub run_warm: &'a dyn Fn(&WarmCompiler, &Files, &[String]) -> Option<Compiled>,
}

impl Builder<'_> {
    /// Runs the suite's command, or else the language's. With neither, the files stay as they are.
    pub fn compile(&self, program: &Program, command: Option<Args>) -> BuildResult {
        match self.suite_command.as_ref().or(command.as_ref()) {
            Some(args) => (self.run)(program, &program.files, args),
            None => Ok(Ok(Executable::new(program, program.files.clone()))),
        }
    }
}

/// The other files that the recipe's `sources` match, from the main file's folder or one above it.
pub fn listed_sources(program: &Program) -> Result<Vec<&String>, GraderError> {
    let mut patterns = Vec::new();
    for pattern in &program.recipe.sources {
        let glob = path::glob(pattern);
        patterns.push(glob.map_err(|error| GraderError(format!("`sources`: {error}")))?);
    }
    let working_folder = program.recipe.layout.folder.as_str();
    let is_listed = |name: &&String| {
        let matches_from = |base: &str| {
            // Above the working folder, only a pattern that names a folder can match.
            let rest = name.strip_prefix(base);
            let rest = rest.filter(|rest| base.starts_with(working_folder) || rest.contains('/'));
            rest.is_some_and(|rest| patterns.iter().any(|pattern| pattern.is_match(rest)))
        };
        **name != program.main && path::ancestors(path::folder(&program.main)).any(matches_from)
    };
    Ok(program.files.keys().filter(is_listed).collect())
}

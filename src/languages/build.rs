//! What a language is given in order to build a program, and what it returns.

use std::any::Any;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::command::Args;
use super::run::Executable;
use super::tools::Tools;
use super::warm_compiler::RunWarm;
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
    /// `None` in a cold run, and for a few submissions.
    pub class: Option<&'a dyn Class>,
    pub locals: Locals,
    /// The suite's own `build`, which replaces the language's command.
    pub suite_command: Option<Args>,
    /// Whether a file is source code in any language.
    pub is_source: fn(&str) -> bool,
    /// Runs one command in a sandbox that holds these files.
    pub run: &'a dyn Fn(&Program, &Files, &Args) -> BuildResult,
    pub run_warm: RunWarm<'a>,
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

/// What the builds of a whole class can share.
pub trait Class {
    fn submissions(&self) -> Vec<Files>;

    fn progress(&self) -> Progress;

    /// Whatever the language records between builds.
    fn state(&self) -> &OnceLock<Box<dyn Any + Send + Sync>>;

    /// Runs a command on a program that has no student's code. Moves its output file `name` to a
    /// read-only folder until Markwell ends, and returns the path there and the rest of the build.
    fn keep(
        &self,
        program: &Program,
        args: &Args,
        name: &str,
    ) -> Result<(PathBuf, Executable), GraderError>;

    /// As [`Builder::run`], in a sandbox that can read the kept files.
    fn run(&self, program: &Program, files: &Files, args: &Args) -> BuildResult;
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// How many submissions have been started, and how many have not.
    pub started: usize,
    pub left: usize,
    /// How many programs may compute at once.
    pub jobs: usize,
}

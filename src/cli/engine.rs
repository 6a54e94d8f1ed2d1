//! Starts the engine for any command that runs programs, with the flags that they share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::progress;
use crate::course::{Assignment, Course};
use crate::diag::Diagnostic;
use crate::exec::{self, Engine, Level};
use crate::grading::{self, Scope};
use crate::kinds::Readiness;
use crate::model::text::one_line;

/// What a shell reports of a process that Ctrl-C ended.
pub const INTERRUPTED: i32 = 130;

#[derive(clap::Args, Clone, Default)]
#[group(id = "engine")]
pub struct Args {
    /// How many programs to run at once [default: one for each core]
    #[arg(long, short, value_name = "N", display_order = 90)]
    pub jobs: Option<NonZeroUsize>,
    /// Run programs with limits but no isolation
    #[arg(long, display_order = 91)]
    pub no_sandbox: bool,
    /// Start a new Python for each case, instead of forking a warm one
    #[arg(long, display_order = 92)]
    pub cold: bool,
}

/// What a command asks of its engine.
#[derive(Default)]
pub struct Terms<'a> {
    /// What no program may read, besides the course.
    pub private: Vec<&'a Path>,
    /// The programs are other people's, so running them with no isolation needs the flag.
    pub strangers: bool,
    /// The folder to keep runs in, and whether those already there count.
    pub cache: Option<PathBuf>,
    pub reuse: bool,
}

impl Args {
    /// From here on, Ctrl-C ends every program before it ends this process.
    pub fn start(&self, course: &Course, terms: Terms) -> anyhow::Result<Engine> {
        let parts = ["rubrics", "testcases", "reference"];
        let course =
            course.folder().into_iter().flat_map(|folder| parts.map(|part| folder.join(part)));
        let private = course.chain(terms.private.iter().map(|path| path.to_path_buf()));
        let run = exec::Options {
            level: self.no_sandbox.then_some(Level::None),
            cold: self.cold,
            jobs: self.jobs.map_or(0, usize::from),
            private: private.filter_map(|path| std::path::absolute(path).ok()).collect(),
        };
        // Setting it a second time, in a command that starts two engines, changes nothing.
        let _ = ctrlc::set_handler(|| {
            exec::interrupt();
            progress::clear();
            std::process::exit(INTERRUPTED);
        });
        let engine =
            Engine::new(exec::engine::Options { run, cache: terms.cache, reuse: terms.reuse })?;
        if terms.strangers && !self.no_sandbox && engine.runner().level() == Level::None {
            let message =
                "this machine can't isolate programs, so they could read and change your files";
            let help =
                "`markwell doctor` says how to mend that; or accept the risk with --no-sandbox";
            return Err(Diagnostic::new(message, help).into());
        }
        Ok(engine)
    }
}

/// The assignment, ready to grade with: every case expects something.
pub fn complete(mut assignment: Assignment, engine: &Engine) -> anyhow::Result<Assignment> {
    refuse_unready(&assignment, true)?;
    grading::generate::expand(engine, &mut assignment, Scope::GRADE)?;
    Ok(assignment)
}

/// The assignment, ready to check with: every visible case expects something.
pub fn visible(mut assignment: Assignment, engine: &Engine) -> anyhow::Result<Assignment> {
    refuse_unready(&assignment, false)?;
    grading::generate::expand(engine, &mut assignment, Scope::CHECK)?;
    Ok(assignment)
}

/// Refuses a case that could pass nobody: one that expects nothing, among the `hidden` ones too.
pub fn refuse_unready(assignment: &Assignment, hidden: bool) -> Result<(), Diagnostic> {
    let id = &assignment.id;
    for suite in &assignment.suites {
        for case in suite.cases.iter().filter(|case| hidden || !case.hidden) {
            let name = one_line(&case.name);
            let problem = match case.kind.readiness() {
                Readiness::Ready => continue,
                Readiness::Unrecorded => Diagnostic::new(
                    format!("the case `{name}` expects nothing"),
                    format!(
                        "give it a `stdout` or `returns`, or fill that in with `markwell record {id}`"
                    ),
                ),
                Readiness::Withheld => Diagnostic::new(
                    "this is a student's kit, which lacks the hidden cases",
                    "use `markwell check` here, or give --course the whole course",
                ),
            };
            return Err(problem.in_file(format!("testcases/{id}/{}.toml", suite.name)));
        }
    }
    Ok(())
}

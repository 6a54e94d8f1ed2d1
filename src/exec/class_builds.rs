//! Keeps files that hold no student's code, such as precompiled headers, where the builds of a
//! whole class can read them.

use std::any::Any;
use std::cell::Cell;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::class_state::ClassState;
use super::launch;
use super::runner::Runner;
use super::toolchain::Toolchain;
use crate::languages::command::Args;
use crate::languages::{BuildResult, Class, Executable, Progress};
use crate::model::{Files, GraderError, Program, Recipe, text};
use crate::sandbox::Folder;

/// A smaller class would not repay the work.
const MIN_SUBMISSIONS: usize = 6;

impl Runner {
    /// Announces a class. Each of its submissions then calls [`Self::start_submission`].
    pub fn expect_submissions(&self, submissions: Vec<Files>) {
        if let Some(class) = &self.class {
            let left = submissions.len();
            *class.submissions.lock() = submissions;
            *class.progress.lock() = Progress { started: 0, left, jobs: self.pool.jobs };
        }
    }

    pub fn start_submission(&self) {
        if let Some(mut progress) = self.class.as_ref().map(|class| class.progress.lock())
            && progress.left > 0
        {
            progress.left -= 1;
            progress.started += 1;
        }
    }

    /// `None` for a cold run, and for a few submissions.
    pub(super) fn class_builds(&self) -> Option<ClassBuilds<'_>> {
        let state = self.class.as_ref()?;
        let Progress { started, left, .. } = *state.progress.lock();
        (started + left >= MIN_SUBMISSIONS).then_some(ClassBuilds { runner: self, state })
    }
}

pub struct ClassBuilds<'a> {
    runner: &'a Runner,
    state: &'a ClassState,
}

impl ClassBuilds<'_> {
    /// The recipe's tools, and the folder. They have sandboxes of their own, so no job sees it.
    fn toolchain(&self, recipe: &Recipe) -> Result<Arc<Toolchain>, GraderError> {
        let mut recipe = recipe.clone();
        recipe.libraries.push(self.state.folder()?.path().to_owned());
        self.runner.toolchain(&recipe)
    }
}

impl Class for ClassBuilds<'_> {
    fn submissions(&self) -> Vec<Files> {
        self.state.submissions.lock().clone()
    }

    fn progress(&self) -> Progress {
        *self.state.progress.lock()
    }

    fn state(&self) -> &OnceLock<Box<dyn Any + Send + Sync>> {
        &self.state.of_language
    }

    fn keep(
        &self,
        program: &Program,
        args: &Args,
        name: &str,
    ) -> Result<(PathBuf, Executable), GraderError> {
        let (folder, toolchain) = (self.state.folder()?, self.toolchain(&program.recipe)?);
        let path = Cell::default();
        let keep = |work: &Folder| folder.add(name, work.take(name)?).map(|it| path.set(it));
        let files = &program.files;
        match launch::build_step_then(self.runner, &toolchain, program, files, args, &keep)? {
            Ok(built) => Ok((path.take(), built)),
            Err(errors) => Err(GraderError(text::excerpt(&errors))),
        }
    }

    fn run(&self, program: &Program, files: &Files, args: &Args) -> BuildResult {
        launch::build_step(self.runner, &*self.toolchain(&program.recipe)?, program, files, args)
    }
}

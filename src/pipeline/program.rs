//! Puts a submission's files and a suite's support files together as one program.

use super::{Engine, Trial};
use crate::course::Suite;
use crate::model::{Found, Language, Program, Submission};

impl Engine {
    /// The suite's program in this submission, if it is there.
    pub fn trial_of(&self, suite: &Suite, submission: &Submission) -> Option<Trial<'_>> {
        let Found::File(main) = &submission.parts.get(&suite.program)?.found else { return None };
        let mut program = Program {
            files: submission.files.clone(),
            main: main.clone(),
            recipe: suite.recipe.clone(),
        };
        program.files.extend(suite.support.clone());
        program.recipe.language = program.recipe.language.or_else(|| Language::of_file(main));
        Some(self.trial(program))
    }
}

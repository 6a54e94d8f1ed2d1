//! Works out how a suite's files must change for the reference to pass its cases.
//!
//! A case that the reference passes is never changed, so patterns and tolerances stay.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use toml_edit::DocumentMut;

use crate::course::{Suite, draft, edit};
use crate::grading::oracle::Oracle;
use crate::grading::{Grader, Scope};
use crate::kinds::record::Answer;
use crate::kinds::{Case, Readiness};
use crate::model::{Failure, SuiteName};

/// The changes to one suite.
#[derive(Default)]
pub struct Recording {
    pub suite: SuiteName,
    /// The suite's file, with every change.
    pub text: DocumentMut,
    /// Files beside the suite that hold expected output, with their new contents.
    pub files: BTreeMap<String, Vec<u8>>,
    /// How many cases expected nothing and now do.
    pub filled: usize,
    /// How many cases now expect something else.
    pub overwritten: usize,
    /// The cases that could not be recorded, by name.
    pub refused: Vec<(String, Failure)>,
}

pub fn suite(grader: &Grader, suite: &Suite) -> Result<Recording> {
    let oracle = Oracle::new(grader, suite)?;
    let scope = Scope { memory: false, ..Scope::TRUSTED };
    let results = grader.run_suite(suite, &grader.reference, scope).cases;
    let mut failed = Vec::from_iter(suite.cases.iter().zip(results).enumerate());
    failed.retain(|(_, (case, result))| {
        !result.outcome.passed() && case.kind.readiness() != Readiness::Withheld
    });
    let answers = oracle.answer_all(&Vec::from_iter(failed.iter().map(|(_, (case, _))| *case)))?;
    let text = draft::editable(&draft::document(grader.assignment, &suite.name)?)?;
    let mut recording = Recording { suite: suite.name.clone(), text, ..Recording::default() };
    for ((index, (case, result)), answer) in failed.into_iter().zip(answers) {
        let failure = match answer.and_then(|answer| recording.update(index, case, answer)) {
            Ok(true) => continue,
            // The answer is the expected one, so the case fails for some other reason.
            Ok(false) => result.outcome.failure.map_or_else(|| Failure::new("fails"), |it| *it),
            Err(failure) => failure,
        };
        recording.refused.push((case.name.clone(), failure));
    }
    Ok(recording)
}

impl Recording {
    /// Writes the changes to the assignment's `testcases` folder.
    pub fn save(&self, folder: &Path) -> std::io::Result<()> {
        if self.filled + self.overwritten == 0 {
            return Ok(());
        }
        edit::save_toml(&folder.join(format!("{}.toml", self.suite)), &self.text.to_string())?;
        self.files.iter().try_for_each(|(file, bytes)| edit::save(&folder.join(file), bytes))
    }

    /// Puts `answer` into the case at `index` in the file. Returns whether that changed anything.
    fn update(&mut self, index: usize, case: &Case, answer: Answer) -> Result<bool, Failure> {
        let item = self.text.get_mut("case").and_then(|cases| cases.get_mut(index));
        let item = item.ok_or_else(|| Failure::new("is not in the suite's file"))?;
        // On a copy, so that a case is recorded completely or not at all.
        let mut copy = item.clone();
        let Some(table) = copy.as_table_like_mut() else { return Ok(false) };
        let change = case.kind.record(table, answer)?;
        *item = copy;
        self.files.extend(change.files);
        self.overwritten += usize::from(change.overwrites);
        self.filled += usize::from(change.fills && !change.overwrites);
        Ok(change.fills || change.overwrites)
    }
}

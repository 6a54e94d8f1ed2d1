//! Works out how a suite's files must change for the reference to pass its cases.
//!
//! A case that the reference passes is never touched, so patterns and tolerances stay.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use toml_edit::DocumentMut;

use crate::course::{Assignment, Suite, draft};
use crate::exec::Engine;
use crate::grading::Scope;
use crate::grading::answer::Oracle;
use crate::kinds::record::Answer;
use crate::kinds::{Case, Readiness};
use crate::model::{Failure, Submission, SuiteName};

/// What recording one suite comes to. Nothing is written yet.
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

pub fn suite(
    engine: &Engine,
    assignment: &Assignment,
    suite: &Suite,
    reference: &Submission,
) -> Result<Recording> {
    let oracle = Oracle::new(engine, assignment, suite, reference)?;
    let results = engine.run_suite(assignment, suite, reference, Scope::TRUSTED).cases;
    let open = |&at: &usize| {
        !results[at].outcome.passed() && suite.cases[at].kind.readiness() != Readiness::Withheld
    };
    let open: Vec<usize> = (0..suite.cases.len()).filter(open).collect();
    let answers: Vec<_> =
        engine.install(|| open.par_iter().map(|&at| oracle.answer(&suite.cases[at])).collect());
    let mut recording = Recording {
        suite: suite.name.clone(),
        text: draft::editable(&draft::document(assignment, &suite.name)?)?,
        files: BTreeMap::new(),
        filled: 0,
        overwritten: 0,
        refused: Vec::new(),
    };
    for (at, answer) in open.into_iter().zip(answers) {
        let case = &suite.cases[at];
        let failure = match answer?.and_then(|answer| recording.take(at, case, answer)) {
            Ok(true) => continue,
            // The answer is the one expected, so the case fails for some other reason.
            Ok(false) => results[at]
                .outcome
                .failure
                .as_deref()
                .cloned()
                .unwrap_or_else(|| Failure::new("fails")),
            Err(failure) => failure,
        };
        recording.refused.push((case.name.clone(), failure));
    }
    Ok(recording)
}

impl Recording {
    /// Puts `answer` into the case that is `at` in the file; tells whether that changed anything.
    fn take(&mut self, at: usize, case: &Case, answer: Answer) -> Result<bool, Failure> {
        let item = self.text.get_mut("case").and_then(|cases| cases.get_mut(at));
        let item = item.ok_or_else(|| Failure::new("is not in the suite's file"))?;
        // On a copy, so that a case is recorded whole or not at all.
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

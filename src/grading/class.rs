//! Grades a whole class.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::generate::counterexample;
use super::{control, findings, submission};
use crate::course::Assignment;
use crate::exec::cache_file::State;
use crate::exec::{Engine, ProgramRunner};
use crate::kinds::Scope;
use crate::model::{ClassRun, Outcome, Submission, SubmissionResult};

impl Engine {
    /// Runs and judges every submission. `tick` is called once for each suite of each.
    pub fn examine(
        &self,
        assignment: &Assignment,
        submissions: &[Submission],
        scope: Scope,
        tick: &(dyn Fn() + Sync),
    ) -> ClassRun {
        let mut records = self.records(assignment, submissions, scope, tick);
        let mut warnings = Vec::new();
        if !scope.trusted {
            // A stored pass of the reference says nothing about the machine as it is today.
            let mut check = || control::apply(self, assignment, &mut records, scope);
            let report =
                if self.cache.is_all_checked() { check() } else { self.cache.bypass(check) };
            warnings.extend(report.warnings);
            warnings.extend(counterexample::add(
                self,
                assignment,
                submissions,
                &mut records,
                scope,
            ));
            self.cache.finish(if report.suspect { State::Suspect } else { State::Checked });
        }
        ClassRun {
            assignment: assignment.id.clone(),
            rubric: assignment.rubric.clone(),
            sandbox: self.runner().level().name().to_owned(),
            toolchains: self.toolchains(assignment),
            reference: submission::entries(&assignment.reference),
            warnings,
            records,
        }
    }

    /// A record of each submission, with no stored failure that the machine may have caused.
    fn records(
        &self,
        assignment: &Assignment,
        submissions: &[Submission],
        scope: Scope,
        tick: &(dyn Fn() + Sync),
    ) -> Vec<SubmissionResult> {
        let judges = assignment
            .suites
            .iter()
            .flat_map(|suite| &suite.cases)
            .filter_map(|case| case.kind.helper_program());
        let _built_once: Vec<ProgramRunner> =
            judges.map(|judge| self.program_runner(judge.clone())).collect();
        self.install(|| {
            let pace = findings::ReferenceTimings::of_reference(self, assignment, scope);
            let record =
                |submission, tick| submission::of(self, assignment, submission, scope, &pace, tick);
            let submissions = || submissions.par_iter().with_max_len(1);
            let mut records: Vec<SubmissionResult> =
                submissions().map(|one| record(one, tick)).collect();
            let in_doubt: fn(&Outcome) -> bool = match self.cache.worst_read() {
                State::Checked => return records,
                State::Unchecked => control::crashed,
                State::Suspect => control::failed,
            };
            self.cache.bypass(|| {
                submissions().zip(&mut records).for_each(|(submission, stored)| {
                    let mut cases = stored.suites.iter().flat_map(|suite| &suite.cases);
                    if cases.any(|case| in_doubt(&case.outcome)) {
                        *stored = record(submission, &|| {});
                    }
                });
            });
            records
        })
    }

    /// The version of each toolchain that the assignment needs and this machine has.
    pub fn toolchains(&self, assignment: &Assignment) -> BTreeMap<String, String> {
        let found = assignment
            .suites
            .iter()
            .filter_map(|suite| self.runner().toolchain(&suite.recipe).ok());
        // A suite that only reads a document has no tools.
        let found = found.filter(|toolchain| !toolchain.version.is_empty());
        found.map(|toolchain| (toolchain.name.to_string(), toolchain.version.clone())).collect()
    }
}

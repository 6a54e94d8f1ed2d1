//! Gathers everything about one submission into its record.

use rayon::prelude::*;

use super::Scope;
use super::findings::{Reading, ReferenceTimings};
use crate::course::{Assignment, Suite};
use crate::exec::{Engine, ProgramRunner};
use crate::model::{FileEntry, Files, Submission, SubmissionResult, SuiteResult};

pub fn of(
    engine: &Engine,
    assignment: &Assignment,
    submission: &Submission,
    scope: Scope,
    pace: &ReferenceTimings,
    tick: &(dyn Fn() + Sync),
) -> SubmissionResult {
    // Held to the end, so that suites and rules share each build.
    let trials = assignment.suites.iter().filter_map(|suite| engine.runner_for(suite, submission));
    let _trials: Vec<ProgramRunner> = trials.collect();
    let examine = |suite: &Suite| {
        let result = engine.run_suite(assignment, suite, submission, scope);
        tick();
        result
    };
    let suites: Vec<SuiteResult> =
        assignment.suites.par_iter().with_max_len(1).map(examine).collect();
    let reading = Reading { engine, assignment, submission, suites: &suites };
    let mut findings = reading.rules(&assignment.rules);
    if scope.hidden {
        findings.extend(reading.for_markers(pace));
    }
    SubmissionResult {
        who: submission.who.clone(),
        files: entries(&submission.files),
        parts: submission.parts.clone(),
        due: submission.due,
        notes: submission.notes.clone(),
        gates: reading.gates(),
        findings,
        suites,
        counterexamples: Vec::new(),
    }
}

pub fn entries(files: &Files) -> Vec<FileEntry> {
    let entry = |(path, blob): (&String, &crate::model::Blob)| FileEntry {
        path: path.clone(),
        digest: blob.digest(),
        size: blob.len() as u64,
    };
    files.iter().map(entry).collect()
}

//! Finds the artifacts of a run. They are stored by digest, beside the submitted files.

use std::collections::BTreeSet;

use crate::model::{Artifact, Blob, CaseResult, ClassRun, Digest, Evidence, SubmissionResult};

/// All the evidence of a submission's cases, suite failures and counterexamples.
pub fn evidence(record: &SubmissionResult) -> impl Iterator<Item = &Evidence> {
    let of_cases = record.cases().flat_map(|(_, CaseResult { outcome, .. })| {
        outcome.evidence.iter().chain(outcome.failure.iter().flat_map(|failure| &failure.evidence))
    });
    let failures = record.suites.iter().flat_map(|suite| &suite.suite_failure);
    let failures = failures.chain(record.counterexamples.iter().map(|example| &example.failure));
    of_cases.chain(failures.flat_map(|failure| &failure.evidence))
}

/// The outputs of the cells of a submission's notebooks.
pub fn cell_outputs(record: &SubmissionResult) -> impl Iterator<Item = &Evidence> {
    let notebooks = record.suites.iter().flat_map(|suite| &suite.details.notebook);
    notebooks.flat_map(|it| &it.cells).flat_map(|cell| &cell.outputs)
}

/// The contents of the artifacts that this process produced. A loaded run has only digests.
pub(super) fn contents(run: &ClassRun) -> impl Iterator<Item = &Blob> {
    all(run).filter_map(Artifact::contents)
}

/// The digest of every file that `run` refers to: submitted, reference and artifacts.
pub(super) fn digests(run: &ClassRun) -> BTreeSet<Digest> {
    let files = run.records.iter().flat_map(|record| &record.files).chain(&run.reference);
    files.map(|file| file.digest).chain(all(run).map(|artifact| artifact.digest)).collect()
}

pub(super) fn all(run: &ClassRun) -> impl Iterator<Item = &Artifact> {
    let all = run.records.iter().flat_map(|it| evidence(it).chain(cell_outputs(it)));
    all.filter_map(Evidence::artifact)
}

//! Grades a whole class.

use super::generate::counterexample;
use super::grader::Grader;
use super::rule_results::{RuleContext, reference_timings};
use super::{control, control_memory};
use crate::exec::cache_file::State;
use crate::kinds::Scope;
use crate::model::{
    Blob, ClassRun, FileEntry, Files, Outcome, Submission, SubmissionResult, SuiteResult,
};

/// Reports progress. It is called once for each suite of each submission.
type Tick<'a> = &'a (dyn Fn() + Sync);

impl Grader<'_> {
    pub fn grade(&self, submissions: &[Submission], scope: Scope, tick: Tick) -> ClassRun {
        let cache = &self.engine.cache;
        let mut records = self.records(submissions, scope, tick);
        let mut warnings =
            Vec::from_iter(self.assignment.suites.iter().flat_map(|it| it.warnings.clone()));
        if !scope.trusted {
            // A cached pass of the reference says nothing about the machine as it is today.
            let mut check = || control::apply(self, &mut records, scope);
            let report = if cache.is_all_checked() { check() } else { cache.bypass(check) };
            warnings.extend(report.warnings);
            if scope.hidden {
                warnings.extend(counterexample::add(self, submissions, &mut records));
            }
            cache.finish(if report.suspect { State::Suspect } else { State::Checked });
        }
        ClassRun {
            assignment: self.assignment.id.clone(),
            rubric: self.assignment.rubric.clone(),
            sandbox: self.engine.runner().level().name().to_owned(),
            toolchains: self.toolchains(),
            reference: file_entries(&self.assignment.reference),
            warnings,
            records,
        }
    }

    /// The result of each submission, with no cached failure that the machine may have caused.
    fn records(&self, class: &[Submission], scope: Scope, tick: Tick) -> Vec<SubmissionResult> {
        let cases = self.assignment.suites.iter().flat_map(|suite| &suite.cases);
        let helpers = cases.filter_map(|case| case.kind.helper_program());
        let _builds: Vec<_> =
            helpers.map(|helper| self.engine.program_runner(helper.clone())).collect();
        let timings = reference_timings(self, scope);
        self.engine.runner().expect_submissions(class.iter().map(|it| it.files.clone()).collect());
        let records = self.par_map(class, |work| self.record(work, scope, &timings, tick));
        let is_suspect: fn(&Outcome) -> bool = match self.engine.cache.worst_read() {
            State::Checked => return records,
            State::Unchecked => control::crashed,
            State::Suspect => |it| control::failed(it) || control_memory::failed(it),
        };
        let recheck = |(work, cached): (&Submission, SubmissionResult)| {
            let mut cases = cached.suites.iter().flat_map(|suite| &suite.cases);
            let run_again = cases.any(|case| is_suspect(&case.outcome));
            if run_again { self.record(work, scope, &timings, &|| {}) } else { cached }
        };
        self.engine.cache.bypass(|| self.par_map((class, records), recheck))
    }

    fn record(
        &self,
        work: &Submission,
        scope: Scope,
        timings: &[SuiteResult],
        tick: Tick,
    ) -> SubmissionResult {
        self.engine.runner().start_submission();
        let _builds = self.keep_builds(work);
        let mut suites: Vec<SuiteResult> = self.par_map(&self.assignment.suites, |suite| {
            let result = self.run_suite(suite, work, scope);
            tick();
            result
        });
        keep_outputs_once(&mut suites, work);
        let context = RuleContext { grader: self, work, suites: &suites };
        let mut rule_results = context.rules();
        if scope.hidden {
            rule_results.extend(context.for_markers(timings));
        }
        SubmissionResult {
            who: work.who.clone(),
            files: file_entries(&work.files),
            parts: work.parts.clone(),
            due: work.due,
            notes: work.notes.clone(),
            gates: context.gates(),
            rule_results,
            suites,
            counterexamples: Vec::new(),
        }
    }
}

/// Leaves each notebook's outputs with one of its suites. Suites with other support files may have
/// other outputs, so it is the first of those with a visible case and the fewest failed cells.
fn keep_outputs_once(suites: &mut [SuiteResult], work: &Submission) {
    let mut ran = Vec::from_iter(suites.iter_mut().filter(|it| it.details.notebook.is_some()));
    ran.sort_by_cached_key(|suite| {
        let failed = suite.details.notebook.iter().flat_map(|it| it.failed()).count();
        (suite.cases.iter().all(|case| case.hidden), failed)
    });
    let mut files = Vec::new();
    for suite in ran {
        let file = work.parts.get(&suite.program).map(|part| &part.found);
        suite.details.notebook.take_if(|_| files.contains(&file));
        files.push(file);
    }
}

fn file_entries(files: &Files) -> Vec<FileEntry> {
    let entry = |(path, blob): (&String, &Blob)| FileEntry {
        path: path.clone(),
        digest: blob.digest(),
        size: blob.len() as u64,
    };
    files.iter().map(entry).collect()
}

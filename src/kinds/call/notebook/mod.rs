//! Function cases on a notebook. Its cells run once for all the cases that can share a run, in any
//! suite, and each case runs in a copy of that process.
//!
//! Hidden cases never share a run with visible ones, since a cell could read and print their code.

mod batch;
mod cells;
mod failed_cell;
pub mod keys;
mod outputs;
mod reply;

use std::collections::HashMap;

use batch::{Batch, Finished, Step, Stopped};
use cells::Cells;
use failed_cell::FailedCell;
use keys::Position;

use super::config::{Call, CallCase, Case};
use super::form::Form;
use super::judge::{self, Report, short};
use super::request::{self, Binding, Fields};
use crate::exec::RunError;
use crate::kinds::context::{SuiteContext, SuiteOutcome};
use crate::languages::notebook::{self, NOTEBOOK};
use crate::model::{
    Digest, End, Job, NotebookOutputs, Observation, Outcome, Status, SuiteDetails, text,
};
use crate::notebook::to_python;
use crate::runtime::{Value, wire};

pub fn is_run_by(context: &SuiteContext) -> bool {
    context.runner.program().recipe.language == Some(NOTEBOOK)
}

/// The run of one case, before it is judged.
pub struct CaseRun {
    pub report: Report,
    failed_cells: Vec<(FailedCell, Vec<String>)>,
    guess: Option<String>,
    was_reached: bool,
}

impl CaseRun {
    pub fn outcome(&self, case: &Case, call: &Call) -> Outcome {
        if !self.was_reached {
            let reason = "the notebook was stopped too often to reach this case";
            return Outcome::not_run(Status::NeedsReview(reason.to_owned()));
        }
        let outcome = judge::outcome(case, call, &self.report);
        let outcome = failed_cell::explain(outcome, &self.failed_cells);
        self.guess.iter().filter(|_| !outcome.passed()).fold(outcome.clone(), Outcome::guessed)
    }
}

pub fn run(
    context: &SuiteContext,
    cases: &[Case],
    peers: &[Case],
) -> Result<SuiteOutcome, RunError> {
    let calls = with_calls(cases);
    let (runs, outputs) = run_batches(context, &calls, &with_calls(peers))?;
    let outcomes = calls.iter().zip(runs).map(|(&(case, call), run)| run.outcome(case, call));
    Ok(SuiteOutcome {
        details: SuiteDetails::of_notebook(outputs),
        ..SuiteOutcome::of(cases, outcomes)
    })
}

pub fn results(context: &SuiteContext, calls: &[CallCase]) -> Result<Vec<CaseRun>, RunError> {
    Ok(run_batches(context, calls, &[])?.0)
}

fn with_calls<'a>(cases: &'a [Case<'a>]) -> Vec<CallCase<'a>> {
    cases.iter().filter_map(|case| Some((case, case.call()?))).collect()
}

/// A case, with all that decides how it is run.
struct Entry<'a> {
    case: &'a Case<'a>,
    position: &'a Position,
    /// What the cells run with.
    job: Job,
    fields: Fields,
    /// Equal for cases whose cells run in the same way.
    setting: Digest,
    id: Digest,
}

impl<'a> Entry<'a> {
    fn new(&(case, call): &CallCase<'a>, redefined: &Value) -> Self {
        let Job { args, files, limits, seed, .. } = case.job.clone();
        let job = Job { args, files, limits, seed, ..Job::default() };
        let mut code = call.clone();
        if matches!(call.form, Form::Script { .. }) {
            code.expression = to_python(&call.expression);
        }
        let mut request = request::for_call(case, &code, &Binding::default(), redefined.clone());
        request.push(request::limit(limits.output));
        let fields = vec![
            ("request", request::dictionary(request)),
            ("stdin", Value::Bytes(case.job.stdin.to_vec())),
            (
                "collect",
                Value::List(case.job.collect.iter().map(|it| it.as_str().into()).collect()),
            ),
            ("merge_stderr", Value::Bool(case.job.merge_stderr)),
            ("output_limit", Value::Int(limits.output.into())),
        ];
        let setting =
            Digest::of_value(&(&job, &case.suite.setup, format!("{:?}", case.suite.notebook)));
        let encoded = wire::encode(&request::dictionary(fields.clone()));
        let id = Digest::of_value(&(setting, case.hidden, &call.position, encoded));
        Self { case, position: &call.position, job, fields, setting, id }
    }

    fn batch(&self) -> (Digest, bool) {
        (self.setting, self.case.hidden)
    }
}

/// The runs are in the order of `calls`. Every suite asks for the same jobs, which hold the
/// `peers` too, so all but the first get them from the cache.
fn run_batches(
    context: &SuiteContext,
    calls: &[CallCase],
    peers: &[CallCase],
) -> Result<(Vec<CaseRun>, NotebookOutputs), RunError> {
    let runner = &context.runner;
    let notebook = notebook::read(runner.program()).map_err(|why| RunError::Build(why.into()))?;
    let redefined = request::redefined_builtins(context.reference);
    let own = Vec::from_iter(calls.iter().map(|call| Entry::new(call, &redefined)));
    let peers = Vec::from_iter(peers.iter().map(|call| Entry::new(call, &redefined)));
    let is_graded = own.iter().all(|entry| peers.iter().any(|peer| peer.id == entry.id));
    let all = if is_graded { &peers } else { &own };
    let Some(first) = all.iter().min_by_key(|entry| entry.case.hidden) else {
        return Ok(Default::default());
    };

    // The outputs come from the first visible case's batch. Students see them, so with no visible
    // case they come from a run without the hidden files.
    let shown = is_graded.then_some((first.setting, false));
    let mut batches = Vec::from_iter(shown);
    for entry in &own {
        if !batches.contains(&entry.batch()) {
            batches.push(entry.batch());
        }
    }
    let (mut runs, mut outputs) = (HashMap::new(), NotebookOutputs::default());
    let mut stopped: HashMap<Digest, Stopped> = HashMap::new();
    for batch in batches {
        let entries = Vec::from_iter(all.iter().filter(|entry| entry.batch() == batch));
        let model = entries.first().copied().unwrap_or(first);
        let public = Job { limits: model.job.limits, seed: model.job.seed, ..Job::default() };
        let job = if entries.is_empty() { &public } else { &model.job };
        let keys = &model.case.suite.notebook;
        let cells = &Cells::new(&notebook, &keys.cells);
        let step = |entry: &&Entry| {
            let place = cells.place(entry.position);
            let fields =
                [&entry.fields[..], &[("is_misplaced", Value::Bool(place.is_guess))]].concat();
            Step { place, fields }
        };
        let (steps, wants_outputs) = (entries.iter().map(step).collect(), shown == Some(batch));
        let stopped = stopped.entry(Digest::of_value(&(batch.0, job))).or_default();
        let finished = Batch { runner, cells, keys, job, steps, wants_outputs }.run(stopped)?;
        if wants_outputs {
            outputs = outputs::of(cells, &finished.cells);
        }
        let finished = std::rc::Rc::new(finished);
        runs.extend(
            entries.iter().enumerate().map(|(index, it)| (it.id, (finished.clone(), index))),
        );
    }
    let run = |entry: &Entry| case_run(entry, &runs[&entry.id].0, runs[&entry.id].1);
    Ok((own.iter().map(run).collect(), outputs))
}

fn case_run(entry: &Entry, finished: &Finished, index: usize) -> CaseRun {
    let Some(reply) = &finished.cases[index] else {
        let report = Report::of(Observation::default());
        return CaseRun { report, failed_cells: Vec::new(), guess: None, was_reached: false };
    };
    let (mut seen, limit) = (reply.seen.clone(), entry.job.limits.output as usize);
    seen.interference.wrote_too_much |= seen.files.values().any(|bytes| bytes.len() > limit);
    if seen.stdout.len() > limit || seen.files.values().any(|bytes| bytes.len() > limit) {
        seen.end = End::OutputLimit;
    }
    let failed = |(cell, names): &(usize, Vec<String>)| {
        Some((finished.failed.get(cell)?.clone(), names.clone()))
    };
    let guess = match (entry.position, reply.reassigned.first()) {
        (Position::Before(cell) | Position::After(cell), Some(name)) => Some(format!(
            "the notebook has no cell `{}` and sets `{}` more than once, so the case may have run in the wrong place",
            text::one_line(cell),
            short(name)
        )),
        _ => None,
    };
    let failed_cells = reply.failed_cells.iter().filter_map(failed).collect();
    CaseRun { report: Report::of(seen), failed_cells, guess, was_reached: true }
}

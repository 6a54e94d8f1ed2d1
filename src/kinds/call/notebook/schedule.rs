//! Divides cases into batches, each of which shares a run of the notebook.
//!
//! Hidden cases never share a run with visible ones, since a cell could read and print their code.

use std::collections::HashMap;
use std::sync::Arc;

use super::batch::{Batch, Step, Stopped};
use super::case_run::CaseRun;
use super::cells::Cells;
use super::keys::Position;
use super::outputs;
use crate::exec::RunError;
use crate::kinds::call::config::{CallCase, Case};
use crate::kinds::call::form::Form;
use crate::kinds::call::request::{self, Binding, Fields};
use crate::kinds::context::SuiteContext;
use crate::languages::notebook;
use crate::model::{Digest, Job, NotebookOutputs};
use crate::notebook::to_python;
use crate::runtime::{Value, wire};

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
pub fn run_batches(
    context: &SuiteContext,
    calls: &[CallCase],
    peers: &[CallCase],
) -> Result<(Vec<CaseRun>, NotebookOutputs), RunError> {
    let runner = &context.runner;
    let notebook = notebook::read(runner.program()).map_err(|why| RunError::Build(why.into()))?;
    let redefined = request::redefined_builtins(context, true);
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
    // Later batches skip the statements that ended an earlier one, which a hidden case may not decide.
    batches.sort_by_key(|&(_, is_hidden)| is_hidden);
    let (mut runs, mut outputs) = (HashMap::new(), NotebookOutputs::default());
    let mut stopped: HashMap<Digest, Stopped> = HashMap::new();
    for batch in batches {
        let entries = Vec::from_iter(all.iter().filter(|entry| entry.batch() == batch));
        let model = entries.first().copied().unwrap_or(first);
        let public = Job { limits: model.job.limits, seed: model.job.seed, ..Job::default() };
        let job = if entries.is_empty() { &public } else { &model.job };
        let (keys, setup) = (&model.case.suite.notebook, &model.case.suite.setup);
        let cells = &Cells::new(&notebook, &keys.cells);
        let step = |entry: &&Entry| {
            let place = cells.place(entry.position);
            let fields =
                [&entry.fields[..], &[("is_misplaced", Value::Bool(place.is_guess))]].concat();
            Step { place, fields, suite: Arc::as_ptr(&entry.case.suite).addr() }
        };
        let (steps, wants_outputs) = (entries.iter().map(step).collect(), shown == Some(batch));
        let stopped = stopped.entry(Digest::of_value(&(batch.0, job))).or_default();
        let give_up_after = context.scope.give_up_after;
        let finished =
            Batch { runner, cells, keys, setup, job, steps, wants_outputs, give_up_after }
                .run(stopped)?;
        if wants_outputs {
            outputs = outputs::of(cells, &finished.cells);
        }
        let ids = entries.iter().map(|entry| entry.id).zip(&finished.cases);
        for (id, result) in ids.filter(|(id, _)| own.iter().any(|entry| entry.id == *id)) {
            runs.insert(id, (result.clone(), finished.failed.clone()));
        }
    }
    let run = |entry: &Entry| {
        let (result, failed) = &runs[&entry.id];
        CaseRun::new(result.clone(), failed, entry.position, &entry.job.limits)
    };
    Ok((own.iter().map(run).collect(), outputs))
}

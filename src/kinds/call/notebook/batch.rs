//! Runs a notebook for a batch of cases. One run is enough unless something ends it early: then
//! the notebook runs again for the remaining cases, without the statement that ended it.

use std::collections::BTreeMap;
use std::time::Duration;

use super::cells::{Cells, Place, PlannedCell};
use super::failed_cell::FailedCell;
use super::keys::CellKeys;
use super::reply::{CaseReply, CellReply, Progress, RunReply};
use crate::exec::{ProgramRunner, RunError};
use crate::kinds::call::plot::CLOCK_MARKERS;
use crate::kinds::call::request::{self, Fields};
use crate::model::{End, GraderError, Job, Limits, Observation, Steps, text};
use crate::notebook::to_python;
use crate::runtime::{self, Value};

const CELL_CPU: Duration = Duration::from_secs(10);
/// How many cells may end a run before the remaining cases go to manual review.
const MAX_STOPPED: usize = 12;
/// Room in the reply for the cells' outputs.
const OUTPUT_BYTES: u64 = 16 << 20;

/// A case as the driver gets it.
pub struct Step {
    pub place: Place,
    pub fields: Fields,
    /// Equal for the cases of one suite.
    pub suite: usize,
}

#[derive(Clone)]
pub enum StepResult {
    Waiting,
    Ran(Box<CaseReply>),
    /// Too many cases of its suite ran out of time.
    GaveUp,
}

impl StepResult {
    fn is_waiting(&self) -> bool {
        matches!(self, Self::Waiting)
    }

    fn is_timeout(&self) -> bool {
        matches!(self, Self::Ran(case) if matches!(case.seen.end, End::CpuLimit | End::WallLimit))
    }
}

/// The cells that ended a run, by index, each with the position of the statement that did.
pub type Stopped = BTreeMap<usize, (usize, FailedCell)>;

pub struct Batch<'a> {
    pub runner: &'a ProgramRunner<'a>,
    pub cells: &'a Cells<'a>,
    pub keys: &'a CellKeys,
    pub setup: &'a str,
    /// The files, the seed and the limits of each case.
    pub job: &'a Job,
    pub steps: Vec<Step>,
    /// Whether to run every cell, and to keep what it displays.
    pub wants_outputs: bool,
    pub give_up_after: Option<usize>,
}

pub struct Finished {
    /// In the order of the steps.
    pub cases: Vec<StepResult>,
    pub cells: BTreeMap<usize, CellReply>,
    pub failed: BTreeMap<usize, FailedCell>,
}

impl Batch<'_> {
    pub fn run(&self, stopped: &mut Stopped) -> Result<Finished, RunError> {
        let mut cases = vec![StepResult::Waiting; self.steps.len()];
        let mut cells: BTreeMap<usize, CellReply> = BTreeMap::new();
        let mut needs_outputs = self.wants_outputs;
        while (needs_outputs || cases.iter().any(StepResult::is_waiting))
            && stopped.len() <= MAX_STOPPED
        {
            let job = self.job(&cases, stopped, needs_outputs);
            let run = self.runner.run_shared(&job)?;
            let reply = RunReply::read(&run);
            check_machine(&run, reply.progress)?;
            let mut has_progressed = false;
            // If the cases filled the reply between them, the last is not to blame.
            let is_full = run.end == End::OutputLimit && reply.cases.len() > 1;
            for (index, case) in reply.cases {
                let is_cut_off = is_full && reply.progress == Progress::InCase(index);
                if let Some(slot @ StepResult::Waiting) =
                    cases.get_mut(index).filter(|_| !is_cut_off)
                {
                    (*slot, has_progressed) = (StepResult::Ran(Box::new(case)), true);
                }
            }
            self.give_up(&mut cases);
            let current =
                if let Progress::InCell(index) = reply.progress { Some(index) } else { None };
            for (index, cell) in reply.cells.into_iter().filter(|it| it.0 < self.cells.all.len()) {
                if current == Some(index) {
                    has_progressed |= self.stop(stopped, index, &cell, run.end, &job.limits);
                }
                // The first run of a cell has all of its outputs.
                cells.entry(index).or_insert(cell);
            }
            needs_outputs &= reply.progress != Progress::Done;
            if !has_progressed {
                break;
            }
        }
        let raised = |(&index, cell): (&usize, _)| {
            Some((index, FailedCell::raised(self.cells.all[index].name(), cell)?))
        };
        let mut failed = BTreeMap::from_iter(cells.iter().filter_map(raised));
        for (&index, (_, cell)) in stopped.iter() {
            failed.insert(index, cell.clone());
            let outputs = &mut cells.entry(index).or_default().outputs;
            outputs.push(("error".to_owned(), cell.details.clone().into_bytes()));
        }
        Ok(Finished { cases, cells, failed })
    }

    fn give_up(&self, results: &mut [StepResult]) {
        let Some(allowed) = self.give_up_after else { return };
        let timeouts = self.steps.iter().zip(&*results).filter(|(_, result)| result.is_timeout());
        let suites = Vec::from_iter(timeouts.map(|(step, _)| step.suite));
        for (step, result) in self.steps.iter().zip(results).filter(|(_, it)| it.is_waiting()) {
            if suites.iter().filter(|suite| **suite == step.suite).count() >= allowed {
                *result = StepResult::GaveUp;
            }
        }
    }

    /// Records where a run ended. Returns false if the next run would be the same.
    fn stop(
        &self,
        stopped: &mut Stopped,
        index: usize,
        cell: &CellReply,
        end: End,
        limits: &Limits,
    ) -> bool {
        let (planned, (position, line)) = (&self.cells.all[index], cell.statement);
        let label = planned.label(&self.runner.program().main);
        let source = planned.source.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let place = format!("{label}, line {}\n  {}", line.max(1), source.trim());
        let is_new = stopped.get(&index).is_none_or(|(earlier, _)| position < *earlier);
        if is_new {
            let failed = FailedCell::stopped(planned.name(), &place, cell, end, limits);
            stopped.insert(index, (position, failed));
        }
        is_new
    }

    fn cell_fields(&self, cell: &PlannedCell, stop: Option<&(usize, FailedCell)>) -> Fields {
        vec![
            ("label", Value::Str(cell.label(&self.runner.program().main))),
            ("source", cell.source.as_str().into()),
            ("code", Value::Str(to_python(&cell.source))),
            ("stop_at", stop.map_or(Value::None, |(position, _)| (*position).into())),
        ]
    }

    /// The job for the cases that have no result yet.
    fn job(&self, results: &[StepResult], stopped: &Stopped, needs_outputs: bool) -> Job {
        let waiting =
            self.steps.iter().enumerate().filter(|(index, _)| results[*index].is_waiting());
        let waiting = Vec::from_iter(waiting);
        let last = waiting.iter().map(|(_, step)| step.place.after).max().unwrap_or(0);
        let last = if needs_outputs { self.cells.all.len() } else { last };
        let entry = |kind: &str, index: usize, fields: Fields| {
            let fields = fields.into_iter().chain([("index", index.into())]);
            Value::Tuple(vec![kind.into(), request::dictionary(fields)])
        };
        let mut plan = Vec::new();
        for at in 0..=last {
            let here = waiting.iter().filter(|(_, step)| step.place.after == at);
            plan.extend(here.map(|(index, step)| entry("case", *index, step.fields.clone())));
            // An empty cell still runs before a case, which may ask for the figures that it showed.
            let has_case = waiting.iter().any(|(_, step)| step.place.after == at + 1);
            let is_run = |cell: &&PlannedCell| has_case || !cell.source.trim().is_empty();
            let cell = self.cells.all.get(at).filter(|cell| at < last && is_run(cell));
            plan.extend(
                cell.map(|cell| entry("cell", at, self.cell_fields(cell, stopped.get(&at)))),
            );
        }
        let each = self.job.limits;
        let cpu = self.keys.cell_timeout.map_or(CELL_CPU.max(each.cpu), Duration::from_secs_f64);
        let wall = Limits::with_cpu(cpu).wall;
        // A case may fill its reply, both of its streams and a file.
        let output = OUTPUT_BYTES + 4 * each.output * waiting.len().min(16) as u64;
        let ([begin, end], total) = (CLOCK_MARKERS, wall.max(each.wall) * (plan.len() as u32 + 1));
        let request = request::dictionary([
            ("plan", Value::List(plan)),
            ("markers", Value::Tuple(vec![begin.into(), end.into()])),
            ("setup", self.setup.into()),
            ("cell_setup", self.keys.cell_setup.as_str().into()),
            ("outputs", Value::Bool(needs_outputs)),
            request::limit(output),
        ]);
        Job {
            driver: Some(runtime::driver("markwell_notebook.driver", request)),
            limits: Limits { cpu, wall, output, ..each },
            steps: Some(Steps { begin, end, cpu: each.cpu, wall: each.wall, total }),
            ..self.job.clone()
        }
    }
}

/// A cell that the machine made fail would cost marks in later runs, so no case is graded.
fn check_machine(run: &Observation, progress: Progress) -> Result<(), GraderError> {
    if progress == Progress::NotStarted {
        let message = "notebooks need Python 3.8 or later, and could not start";
        return Err(GraderError(format!("{message}: {}", text::excerpt(&run.stderr))));
    }
    let obstacle = run.interference.obstacle().filter(|_| matches!(progress, Progress::InCell(_)));
    obstacle.map_or(Ok(()), |why| Err(GraderError(why)))
}

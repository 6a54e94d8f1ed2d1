//! Runs a case as Moodle VPL does, for the keys `terminal` and `after_last_input`.

use serde::{Deserialize, Serialize};

use super::config::Expected;
use crate::exec::{Answer, Partner, RunError};
use crate::kinds::context::{CaseRef, SuiteContext};
use crate::model::{Blob, End, Job, Observation};

/// Only this many lines at the end of the input are typed one by one, since each needs a wait.
const TYPED_LINES: usize = 200;

/// The run to judge. A case that fails with all its input at once is run again line by line.
pub fn observe(context: &SuiteContext, case: &CaseRef<Expected>) -> Result<Observation, RunError> {
    let strip_returns = |mut seen: Observation| {
        seen.stdout.retain(|&byte| byte != b'\r' || !case.terminal);
        seen
    };
    let passes = |seen: &Observation| super::judge::outcome(case, case.job, seen, None).passed();
    let plain = strip_returns(context.runner.run(case.job)?);
    let may_retry = (case.terminal || case.options.after_last_input)
        && case.checker.is_none()
        && matches!(plain.end, End::Exit(_) | End::Signal(_));
    if !may_retry || passes(&plain) {
        return Ok(plain);
    }
    let TypedRun { whole, answer_start, .. } = run_typed(context, case.job)?;
    let answer = answer_start.filter(|_| case.options.after_last_input).and_then(|start| {
        Some(Observation { stdout: whole.stdout.get(start..)?.to_vec(), ..whole.clone() })
    });
    Ok([whole].into_iter().chain(answer).map(strip_returns).find(passes).unwrap_or(plain))
}

/// A run whose input was typed line by line.
#[derive(Default, Serialize, Deserialize)]
pub struct TypedRun {
    whole: Observation,
    /// How much it had printed when it was given the last line that is not blank.
    answer_start: Option<usize>,
    /// How much it had printed each time that it waited.
    waits: Vec<usize>,
}

impl TypedRun {
    /// What was printed between each wait for input and the one before.
    pub fn before_reads(&self) -> Vec<String> {
        let starts = [0].into_iter().chain(self.waits.iter().copied());
        let texts = starts.zip(&self.waits).filter_map(|(at, &end)| self.whole.stdout.get(at..end));
        texts.map(|text| String::from_utf8_lossy(text).into_owned()).collect()
    }
}

pub fn run_typed(context: &SuiteContext, job: &Job) -> Result<TypedRun, RunError> {
    context.runner.remember(&("typed", job), || {
        let lines: Vec<&[u8]> = job.stdin.split_inclusive(|&byte| byte == b'\n').collect();
        let (at_once, lines) = lines.split_at(lines.len().saturating_sub(TYPED_LINES));
        let start = Job { stdin: Blob::new(at_once.concat()), ..job.clone() };
        let mut feeder = LineFeeder { lines, run: TypedRun::default() };
        let whole =
            context.engine.runner().converse(context.runner.built()?, &start, &mut feeder)?;
        Ok(TypedRun { whole, ..feeder.run })
    })
}

struct LineFeeder<'a> {
    /// The lines that are still to be typed.
    lines: &'a [&'a [u8]],
    run: TypedRun,
}

impl Partner for LineFeeder<'_> {
    fn answer(&mut self, stdout: &[u8], _reply: &[u8]) -> Answer {
        let printed = self.run.waits.last().unwrap_or(&0) + stdout.len();
        self.run.waits.push(printed);
        let Some(line) = self.lines.split_off_first() else { return Answer::EndOfInput };
        if self.lines.iter().all(|line| line.trim_ascii().is_empty()) {
            self.run.answer_start.get_or_insert(printed);
        }
        Answer::Type(line.to_vec())
    }
}

//! Adds a memory result to each case that ran.

use rayon::prelude::*;

use super::config::Expected;
use super::judge;
use crate::exec::RunError;
use crate::kinds::context::{CaseRef, SuiteContext};
use crate::model::{Failure, MemoryCause, Observation, Outcome, Status, Verdict};

/// A case that ran, with its ordinary run.
type Ran<'a, 'b> = (&'a CaseRef<'b, Expected>, &'a mut Outcome, Observation);

pub fn add(
    context: &SuiteContext,
    cases: &[CaseRef<Expected>],
    outcomes: &mut [Outcome],
) -> Result<(), RunError> {
    let Some(memcheck) = context.memcheck(context.runner.program()) else { return Ok(()) };
    let ran = cases.par_iter().zip(outcomes).with_max_len(1);
    let ran =
        ran.filter(|(_, outcome)| outcome.verdict != Verdict::NotRun).map(|(case, outcome)| {
            let plain = context.runner.run(case.job)?;
            // Wrong output, or output that a checker judges, may vary from run to run.
            let is_faithful = |seen: &Observation| match outcome.passed() && case.checker.is_none()
            {
                _ if seen.stdout == plain.stdout => true,
                true => judge::outcome(case, case.job, seen, None).passed(),
                false => !seen.stdout.is_empty(),
            };
            let mut memory = memcheck.check(case.job, &plain, is_faithful);
            if let Some(failure) = &mut memory.failure {
                failure.evidence.splice(0..0, judge::input_evidence(case.job));
            }
            outcome.memory = Some(Box::new(memory));
            Ok((case, outcome, plain))
        });
    let ran: Vec<Ran> = ran.collect::<Result<_, RunError>>()?;
    if let Some(idle) = idle_result(&ran) {
        let results = ran.into_iter().filter_map(|(_, outcome, _)| outcome.memory.as_deref_mut());
        results.filter(|memory| memory.passed()).for_each(|memory| *memory = idle.clone());
    }
    Ok(())
}

/// The result for a program that is wrong and gives the same output whatever the case. A program
/// that does nothing has no memory errors, and must not earn marks for that.
fn idle_result(ran: &[Ran]) -> Option<Outcome> {
    let (first_case, _, first) = ran.first()?;
    let is_constant = ran.iter().all(|it| it.2.stdout == first.stdout && it.2.files == first.files);
    if !is_constant || ran.iter().all(|(_, outcome, _)| outcome.passed()) {
        return None;
    }
    let failed = || ran.iter().filter(|(_, outcome, _)| !outcome.passed());
    let expects_more = |case: &Expected| {
        let prints = case.first_output().is_some_and(|text| !text.trim_ascii().is_empty());
        prints || !case.files.is_empty() || case.checker.is_some()
    };
    let is_silent = first.stdout.trim_ascii().is_empty() && first.files.is_empty();
    if is_silent && failed().any(|(case, ..)| expects_more(case)) {
        let advice =
            "A program that gives no output in any case earns no marks for its memory use.";
        let failure = Failure::new(MemoryCause::NoOutput.phrase()).advise(advice);
        return Some(Outcome::failed(Verdict::Error, failure));
    }
    let expected = |case: &Expected| {
        let files = case.files.values().flat_map(|expect| &expect.0).map(|it| it.text.digest());
        (case.first_output().map(|text| text.digest()), Vec::from_iter(files), case.exit)
    };
    let should_vary = ran.iter().any(|(case, ..)| {
        case.checker.is_some() && case.job.stdin != first_case.job.stdin
            || expected(case) != expected(first_case)
    });
    let reason = "the program gives the same output in every case, so it may have no memory \
                  errors only because it does not do the work";
    should_vary.then(|| Outcome::not_run(Status::NeedsReview(reason.to_owned())))
}

//! Finds out whether unexpected output is a prompt, by watching when the program waits for input.

use super::terminal;
use crate::compare::prompt;
use crate::course::Case;
use crate::exec::RunError;
use crate::grading::SuiteContext;
use crate::model::{Outcome, Verdict};

/// Names prompts as the cause of the failures that they explain. It changes no verdict.
pub fn name(
    bench: &SuiteContext,
    cases: &[&Case],
    outcomes: &mut [Outcome],
) -> Result<(), RunError> {
    // One more run serves the whole suite.
    let mut before_reads = None;
    for (case, outcome) in cases.iter().zip(outcomes) {
        let wrong = outcome.verdict == Verdict::WrongOutput && !case.job.stdin.is_empty();
        let Some(failure) = outcome.failure.as_mut().filter(|it| wrong && prompt::may_explain(it))
        else {
            continue;
        };
        let stdout = bench.trial.run(&case.job)?.stdout;
        if !prompt::has_unexpected_words(case, &stdout) {
            continue;
        }
        let texts = before_reads.get_or_insert_with(|| {
            terminal::typed(bench, &case.job).map(|run| run.before_reads()).unwrap_or_default()
        });
        prompt::explain(failure, case, &stdout, texts);
    }
    Ok(())
}

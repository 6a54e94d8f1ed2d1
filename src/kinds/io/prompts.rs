//! Detects prompts in unexpected output: a prompt is printed just before a read.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::config::Expected;
use super::terminal;
use crate::compare::cause::{EXTRA_LINES, EXTRA_TEXT, WRONG_OUTPUT};
use crate::compare::output;
use crate::exec::RunError;
use crate::kinds::context::{CaseRef, SuiteContext};
use crate::languages;
use crate::model::{Failure, Outcome, Verdict};

/// Words with which a line asks for something, even if it ends like a statement.
const REQUESTS: [&str; 6] = ["enter ", "type ", "input ", "please ", "give ", "choose "];

/// Names prompts as the cause of the failures that they explain. It changes no verdict.
pub fn explain_failures(
    context: &SuiteContext,
    cases: &[CaseRef<Expected>],
    outcomes: &mut [Outcome],
) -> Result<(), RunError> {
    // One extra run serves the whole suite.
    let mut before_reads = None;
    for (case, outcome) in cases.iter().zip(outcomes) {
        let wrong = outcome.verdict == Verdict::WrongOutput && !case.job.stdin.is_empty();
        let is_vague = |it: &Failure| [WRONG_OUTPUT, EXTRA_TEXT, EXTRA_LINES].contains(&&*it.cause);
        let Some(failure) = outcome.failure.as_mut().filter(|it| wrong && is_vague(it)) else {
            continue;
        };
        let actual = String::from_utf8_lossy(&context.runner.run(case.job)?.stdout).into_owned();
        let expected = String::from_utf8_lossy(case.first_output().map_or(&[], |text| text));
        if !has_unexpected_words(&expected, &actual) {
            continue;
        }
        let texts = before_reads.get_or_insert_with(|| {
            let run = terminal::run_typed(context, case.job);
            let run = run.inspect_err(|error| log::debug!("cannot look for prompts: {error:?}"));
            run.map(|run| run.before_reads()).unwrap_or_default()
        });
        if has_prompt(case, &expected, &actual, texts) {
            failure.cause = "a prompt is part of the output".to_owned();
            let example =
                languages::get(context.runner.program().recipe.language).info().plain_read;
            failure.advice = Some(format!(
                "Everything that the program prints is compared, including prompts. \
                 Read the input without a prompt{}.",
                example.map(|it| format!(": use {it}")).unwrap_or_default()
            ));
        }
    }
    Ok(())
}

fn has_unexpected_words(expected: &str, actual: &str) -> bool {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
    }
    let known = LazyCell::new(|| words(expected).collect::<HashSet<_>>());
    words(actual).any(|word| !known.contains(word))
}

/// Whether any of the texts printed `before_reads` ends in an unexpected prompt.
fn has_prompt(case: &Expected, expected: &str, actual: &str, before_reads: &[String]) -> bool {
    let Some(expect) = &case.stdout else { return false };
    let last_lines = before_reads.iter().filter_map(|text| text.split_inclusive('\n').next_back());
    let mut candidates: Vec<&str> = last_lines
        .filter(|line| line.contains(char::is_alphabetic))
        .filter(|line| actual.contains(line) && !expected.contains(line.trim()))
        .collect();
    candidates.sort_unstable();
    candidates.dedup();
    // A whole line that asks nothing is more likely a result, or a debug print.
    candidates.retain(|line| asks(line) || !line.ends_with('\n'));
    let rest = candidates.iter().fold(actual.to_owned(), |rest, line| rest.replace(line, ""));
    let rest_matches = || output::compare(expect, "output", rest.as_bytes()).is_none();
    candidates.iter().any(|line| asks(line)) || !candidates.is_empty() && rest_matches()
}

fn asks(line: &str) -> bool {
    let line = line.trim().to_lowercase();
    line.ends_with([':', '?', '>', '=']) || REQUESTS.iter().any(|word| line.starts_with(word))
}

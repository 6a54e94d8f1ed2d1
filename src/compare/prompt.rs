//! Tells a prompt from other unexpected output: a prompt is printed just before a read.

use std::collections::HashSet;

use super::cause::{EXTRA_LINES, EXTRA_TEXT, WRONG_OUTPUT};
use super::output;
use crate::course::Case;
use crate::model::Failure;

/// Words with which a line asks for something, even if it ends like a statement.
const REQUESTS: [&str; 6] = ["enter ", "type ", "input ", "please ", "give ", "choose "];

/// Whether a prompt would be a more exact cause than the one that `failure` has.
pub fn may_explain(failure: &Failure) -> bool {
    [WRONG_OUTPUT, EXTRA_TEXT, EXTRA_LINES].contains(&failure.cause.as_str())
}

pub fn has_unexpected_words(case: &Case, stdout: &[u8]) -> bool {
    let (expected, actual) = (expected(case), String::from_utf8_lossy(stdout));
    let mut words = actual.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let known: HashSet<&str> = expected.split(|c: char| !c.is_alphabetic()).collect();
    words.any(|word| !known.contains(word))
}

/// Names prompts as the cause, if any of the texts printed `before_reads` is one.
pub fn explain(failure: &mut Failure, case: &Case, stdout: &[u8], before_reads: &[String]) {
    let Some(expect) = &case.expected.stdout else { return };
    let (expected, actual) = (expected(case), String::from_utf8_lossy(stdout));
    let last_lines = before_reads.iter().filter_map(|text| text.split_inclusive('\n').next_back());
    let mut suspects: Vec<&str> = last_lines
        .filter(|line| line.contains(char::is_alphabetic))
        .filter(|line| actual.contains(line) && !expected.contains(line.trim()))
        .collect();
    suspects.sort_unstable();
    suspects.dedup();
    // A whole line that asks nothing is more likely a result, or a debug print.
    suspects.retain(|line| asks(line) || !line.ends_with('\n'));
    let rest = suspects.iter().fold(actual.to_string(), |rest, line| rest.replace(line, ""));
    let is_only_fault = || output::compare(expect, "output", rest.as_bytes()).is_none();
    if suspects.iter().any(|line| asks(line)) || !suspects.is_empty() && is_only_fault() {
        failure.cause = "a prompt is part of the output".to_owned();
        let advice = "Everything that the program prints is compared, prompts and labels too. \
             Read the input without one: in Python, input() with nothing in the brackets.";
        failure.advice = Some(advice.to_owned());
    }
}

fn asks(line: &str) -> bool {
    let line = line.trim().to_lowercase();
    line.ends_with([':', '?', '>', '=']) || REQUESTS.iter().any(|word| line.starts_with(word))
}

fn expected(case: &Case) -> String {
    let first = case.expected.stdout.as_ref().and_then(|expect| expect.0.first());
    first.map_or_else(String::new, |first| String::from_utf8_lossy(&first.text).into_owned())
}

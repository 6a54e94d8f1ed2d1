//! The lines of an item's evidence that say what the memory checks found.

use super::cases::Cases;
use crate::model::group;
use crate::model::text::{count, sentence};

/// How many distinct errors are listed, for the visible cases and for the hidden ones.
const MAX_LISTED: usize = 3;

pub struct MemoryEvidence {
    /// Says that the results are not scored, if that is so and any is not clean.
    pub summary: Vec<String>,
    pub visible: Vec<String>,
    /// For the instructor only, since a size or a line can reveal the input.
    pub hidden: Vec<String>,
}

pub fn evidence(cases: &Cases, is_scored: bool) -> MemoryEvidence {
    let results = || cases.selected.iter().filter_map(|case| case.outcome.memory.as_deref());
    let failed = results().filter(|memory| memory.is_final_failure()).count();
    let undecided = results().filter(|memory| !memory.status.is_final()).count();
    let counts = [(failed, "failed"), (undecided, "was not decided")].into_iter();
    let summary = counts.filter(|(cases, _)| !is_scored && *cases > 0).map(|(cases, what)| {
        format!("The memory check {what} in {}. That costs no marks.", count(cases, "case"))
    });
    let hidden = errors(cases, true).into_iter().map(|line| format!("In a hidden case: {line}"));
    MemoryEvidence {
        summary: summary.collect(),
        visible: errors(cases, false),
        hidden: hidden.collect(),
    }
}

/// The most common errors. A leak's size varies with the case, so only the first is named.
fn errors(cases: &Cases, hidden: bool) -> Vec<String> {
    let cases = cases.selected.iter().filter(|case| case.hidden == hidden);
    let errors = cases.flat_map(|case| case.outcome.memory_errors());
    let mut errors =
        group(errors.map(|text| (text.split_once(" leaked").map_or(text, |it| it.1), text)));
    errors.sort_by_key(|(_, same)| std::cmp::Reverse(same.len()));
    errors.iter().take(MAX_LISTED).map(|(_, same)| sentence(same[0])).collect()
}

//! Renders results as text, HTML, JSON and CSV. Nothing here computes a mark.

pub mod gradebook;
pub mod history;
pub mod html;
pub mod json;
pub mod terminal;

use crate::model::text::{count, sentence};
use crate::model::{
    Adjustment, CaseResult, Grade, ItemGrade, ItemState, Points, Rubric, Source, SuiteResult,
};

const ABOUT_HIDDEN_CASES: &str = "A hidden case is a test that counts like any other, but its \
    input and expected output are not shown. It checks that a program solves the whole problem, \
    and not only the examples.";

const ABOUT_COUNTEREXAMPLE: &str = "This input was generated to show a mistake in the program. \
    It is not one of the hidden cases, and it does not affect the marks.";

/// The adjustments, plus a rounding line if the rounded figures do not add up to the total.
pub fn adjustments_shown(grade: &Grade) -> Vec<Adjustment> {
    let items = grade.items.iter().filter_map(|item| item.score.as_ref());
    let sum: Points =
        items.chain(grade.adjustments.iter().map(|adjustment| &adjustment.marks)).sum();
    let rounding = Adjustment {
        reason: "rounding (the total is calculated from the exact marks)".to_owned(),
        marks: &grade.score - &sum,
    };
    grade.adjustments.iter().cloned().chain((sum != grade.score).then_some(rounding)).collect()
}

/// The counts for a suite's heading. An undecided case does not count as failed.
fn case_summary(cases: &[&CaseResult]) -> String {
    let passed = cases.iter().filter(|case| case.outcome.passed()).count();
    let undecided = cases.iter().filter(|case| !case.outcome.status.is_final()).count();
    let all = count(cases.len(), "case");
    match (cases.len(), passed) {
        (total, _) if undecided == total => format!("{all} not decided"),
        (1, 1) => format!("{all} passed"),
        (1, _) => format!("{all} failed"),
        _ if undecided > 0 => format!("{passed} of {all} passed, {undecided} not decided"),
        _ => format!("{passed} of {all} passed"),
    }
}

/// The memory results of a suite that has any. A failure of the whole suite is shown only once,
/// with the verdicts.
fn memory_view(suite: &SuiteResult) -> Option<SuiteResult> {
    suite.has_memory_results().then(|| SuiteResult { suite_failure: None, ..suite.memory_view() })
}

fn is_bonus(item: &ItemGrade, rubric: &Rubric) -> bool {
    item.target.item(rubric).is_some_and(|item| item.bonus)
}

fn bonus_suffix(is_bonus: bool) -> &'static str {
    if is_bonus { " (bonus)" } else { "" }
}

/// An optional manual item that has no mark is neither met nor failed.
fn is_unapplied(item: &ItemGrade, rubric: &Rubric) -> bool {
    let source = item.target.item(rubric).map(|item| &item.source);
    item.state == ItemState::Automatic && source == Some(&Source::Manual { optional: true })
}

/// An item's score, or why it has none.
fn score_text(item: &ItemGrade) -> String {
    match (&item.score, item.state) {
        (Some(score), _) => score.to_string(),
        (None, ItemState::NotGraded) => "not graded".to_owned(),
        (None, _) => "manual review".to_owned(),
    }
}

fn signed(marks: &Points) -> String {
    format!("{}{marks}", if marks.is_positive() { "+" } else { "" })
}

fn adjustment_title(adjustment: &Adjustment) -> String {
    sentence(&adjustment.reason).trim_end_matches('.').to_owned()
}

//! Renders results as text, HTML, JSON and CSV. Nothing here computes a mark.

pub mod gradebook;
pub mod html;
pub mod json;
pub mod terminal;

use crate::model::text::{count, sentence};
use crate::model::{
    Adjustment, CaseResult, Digest, Grade, ItemGrade, ItemState, Points, Rubric, Source,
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

fn is_bonus(item: &ItemGrade, rubric: &Rubric) -> bool {
    item.target.item(rubric).is_some_and(|item| item.bonus)
}

fn bonus_suffix(is_bonus: bool) -> &'static str {
    if is_bonus { " (bonus)" } else { "" }
}

/// An optional manual item that has no mark is neither met nor failed.
fn is_unapplied(item: &ItemGrade, rubric: &Rubric) -> bool {
    let source = item.target.item(rubric).map(|item| &item.source);
    item.state == ItemState::Automatic && source == Some(&Source::Person { optional: true })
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

/// Leaves room, within any file system's 255 bytes, for a digest and the extension.
const LONGEST_STEM: usize = 200;

/// Where a student's page lies in a results folder. An id may be any text, so what a
/// path can't hold is written as `%XX`, and no two ids share a file.
pub fn feedback_path(id: &str) -> String {
    let device = id.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let reserved = ["CON", "PRN", "AUX", "NUL"].contains(&device.as_str())
        || (device.len() == 4
            && ["COM", "LPT"].contains(&device.trim_end_matches(char::is_numeric)));
    let mut stem = String::new();
    for (at, c) in id.char_indices() {
        let unsafe_start = at == 0 && (reserved || c == '.');
        if unsafe_start || c.is_control() || r#"/\:*?"<>|%"#.contains(c) {
            stem.extend(c.to_string().bytes().map(|byte| format!("%{byte:02X}")));
        } else {
            stem.push(c);
        }
    }
    if stem.len() > LONGEST_STEM || stem.is_empty() {
        stem.truncate(stem.floor_char_boundary(LONGEST_STEM));
        stem += &format!("%-{:.16}", Digest::of(id.as_bytes()).to_string());
    }
    format!("feedback/{stem}.html")
}

#[cfg(test)]
mod tests {
    use super::feedback_path;

    #[test]
    fn an_id_never_leaves_the_folder_or_meets_another() {
        assert_eq!(feedback_path("Zoë 李"), "feedback/Zoë 李.html");
        assert_eq!(feedback_path("../a"), "feedback/%2E.%2Fa.html");
        assert_eq!(feedback_path("con"), "feedback/%63on.html");
        assert_ne!(feedback_path("a/b"), feedback_path("a%2Fb"));
        let long = "é".repeat(300);
        assert!(feedback_path(&long).len() < 255);
        assert_ne!(feedback_path(&long), feedback_path(&format!("{long}x")));
    }
}

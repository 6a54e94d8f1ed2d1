//! One student's grade as plain text, for the platforms that show it to the student.

use std::fmt::Write;

use anstream::adapter::strip_str;

use crate::model::text::{count, one_line, printable};
use crate::model::{
    CaseResult, Failure, GradeStatus, ItemGrade, ItemState, Points, Results, Rubric, Source,
    Student, SuiteResult,
};
use crate::report::terminal;
use crate::results::StudentView;

/// How many failed cases of one item are shown in full.
const SHOWN: usize = 3;

/// One student's grade, without any details of hidden cases.
pub struct StudentReport<'a> {
    pub rubric: &'a Rubric,
    pub student: StudentView,
    /// Used only to find which hidden cases count for an item, because the view drops their tags.
    unfiltered: &'a Student,
}

/// Which total to report for a student whose work still needs manual review.
#[derive(Clone, Copy, PartialEq)]
pub enum PendingTotal {
    /// No total, as in every export.
    Omit,
    /// The marks so far, for a platform where a marker can add to them.
    SoFar,
}

impl<'a> StudentReport<'a> {
    pub fn new(rubric: &'a Rubric, unfiltered: &'a Student) -> Self {
        Self { rubric, student: StudentView::of(unfiltered), unfiltered }
    }

    pub fn all(results: &'a Results) -> impl Iterator<Item = Self> {
        results.students.iter().map(|student| Self::new(&results.rubric, student))
    }

    pub fn max(&self) -> Points {
        self.rubric.max.round(self.rubric.decimals)
    }

    /// What an item adds to the maximum: nothing, for a bonus.
    pub fn counted_max(&self, item: &ItemGrade) -> Points {
        let is_bonus = item.target.item(self.rubric).is_some_and(|item| item.bonus);
        if is_bonus { Points::zero() } else { item.max.clone() }
    }

    /// The total, or `None` if a grader error left it incomplete.
    pub fn score(&self) -> Option<&Points> {
        Some(&self.student.grade.score)
            .filter(|_| self.student.grade.status != GradeStatus::NotGraded)
    }

    /// The total that the platform should record, if any.
    pub fn grade(&self, pending: PendingTotal) -> Option<&Points> {
        let is_final = self.student.grade.status == GradeStatus::Graded;
        self.score().filter(|_| is_final || pending == PendingTotal::SoFar)
    }

    /// The total, and how much of it is not decided yet.
    pub fn headline(&self) -> String {
        let grade = &self.student.grade;
        let Some(score) = self.score() else {
            return "Not graded: the grader failed, not your work. Tell your instructor.".into();
        };
        let mut text = format!("{score} of {}", self.max());
        if grade.status == GradeStatus::NeedsReview || grade.withheld.is_positive() {
            text += " so far";
        }
        if grade.withheld.is_positive() {
            let _ = write!(text, "; {} more depend on hidden cases", grade.withheld);
        }
        let waiting = grade.items.iter().filter(|item| item.state == ItemState::NeedsReview);
        let waiting: Vec<Points> = waiting.map(|item| self.counted_max(item)).collect();
        if !waiting.is_empty() {
            let items = count(waiting.len(), "item");
            let marks: Points = waiting.into_iter().sum();
            let _ = write!(text, "; manual review of {items}, worth {marks}, is pending");
        }
        text + "."
    }

    /// The suite and the cases whose verdicts decide an item, if any do. The evidence of an item
    /// that scores memory already lists its errors.
    pub fn cases(&self, item: &ItemGrade) -> Option<(&SuiteResult, Vec<&CaseResult>)> {
        let item = item.target.item(self.rubric).filter(|item| !item.memory)?;
        let Source::Cases { suite, tag, .. } = &item.source else {
            return None;
        };
        let (shown, all) =
            (self.student.record.suite(suite)?, self.unfiltered.record.suite(suite)?);
        let counts = |case: &CaseResult| tag.as_ref().is_none_or(|tag| case.tags.contains(tag));
        let cases = shown.cases.iter().zip(&all.cases).filter(|(_, case)| counts(case));
        Some((shown, cases.map(|(shown, _)| shown).collect()))
    }

    /// Describes the failed cases of an item. It is empty if there are none.
    pub fn failures(&self, item: &ItemGrade) -> String {
        let Some((suite, mut failed)) = self.cases(item).filter(|_| item.met != Some(true)) else {
            return String::new();
        };
        let mut blocks: Vec<String> = suite.suite_failure.iter().map(failure_text).collect();
        failed.retain(|case| case.outcome.failure.is_some() && !case.hidden || case.hint.is_some());
        failed.sort_by_key(|case| case.hidden);
        let block = |case: &&CaseResult| format!("{}: {}", one_line(&case.name), explain(case));
        let example = self.student.record.counterexample(&suite.name).map(terminal::counterexample);
        blocks.extend(example.map(|text| strip_str(text.trim_end()).to_string()));
        blocks.extend(failed.iter().take(SHOWN).map(block));
        blocks.join("\n\n")
    }
}

/// A case's verdict, with its evidence and hint.
pub fn explain(case: &CaseResult) -> String {
    let verdict = || case.outcome.verdict.label().to_owned();
    let hint = case.hint.as_ref().map(|hint| format!("\nHint: {}", printable(hint)));
    let credit = case.outcome.credit_text().map(|text| format!("\nThis case earns {text}."));
    let text = case.outcome.failure.as_deref().map_or_else(verdict, failure_text);
    text + &credit.unwrap_or_default() + &hint.unwrap_or_default()
}

/// A failure as the terminal shows it, without colour.
pub fn failure_text(failure: &Failure) -> String {
    let rendered = format!("{}\n{}", one_line(&failure.cause), terminal::failure(failure));
    strip_str(&rendered).to_string().trim_end().to_owned()
}

/// An item's marks: "7.5 of 10", "-2", or why it has none.
pub fn marks(item: &ItemGrade) -> String {
    match &item.score {
        None if item.state == ItemState::NotGraded => "not graded".to_owned(),
        None => "needs manual review".to_owned(),
        Some(score) if item.max.is_zero() => score.to_string(),
        Some(score) => format!("{score} of {}", item.max),
    }
}

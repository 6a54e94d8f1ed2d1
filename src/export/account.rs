//! A grade in plain words, for platforms that show it to the student.

use std::fmt::Write;

use crate::model::text::{count, one_line, printable};
use crate::model::{
    CaseResult, Failure, GradeStatus, ItemGrade, ItemState, Points, Rubric, Source, Student,
    SuiteResult,
};
use crate::report::terminal;
use crate::results::view;

/// How many failed cases of one item are shown in full.
const SHOWN: usize = 3;

/// One student's grade, with nothing of a hidden case left in it.
pub struct Account<'a> {
    pub rubric: &'a Rubric,
    pub student: Student,
    /// Only to tell which hidden cases count for an item: the view drops their tags.
    whole: &'a Student,
}

/// What stands for the total of a student who still waits for a person.
#[derive(Clone, Copy, PartialEq)]
pub enum Waiting {
    /// Nothing, as in every export.
    Blank,
    /// The marks so far, where a platform has its own way for a person to add to them.
    SoFar,
}

impl<'a> Account<'a> {
    pub fn new(rubric: &'a Rubric, whole: &'a Student) -> Self {
        Self { rubric, student: view::for_student(whole), whole }
    }

    pub fn max(&self) -> Points {
        self.rubric.max.round(self.rubric.decimals)
    }

    /// What an item adds to the maximum: nothing, for a bonus.
    pub fn counted_max(&self, line: &ItemGrade) -> Points {
        let is_bonus = self.rubric.item(&line.id).is_some_and(|item| item.bonus);
        if is_bonus { Points::zero() } else { line.max.clone() }
    }

    /// The total, or `None` where a fault left it short.
    pub fn score(&self) -> Option<&Points> {
        Some(&self.student.grade.score)
            .filter(|_| self.student.grade.status != GradeStatus::NotGraded)
    }

    /// The total that a platform is to record, if any.
    pub fn grade(&self, waiting: Waiting) -> Option<&Points> {
        self.score().filter(|_| {
            waiting == Waiting::SoFar || self.student.grade.status == GradeStatus::Graded
        })
    }

    /// The total, and how much of it is still open.
    pub fn headline(&self) -> String {
        let grade = &self.student.grade;
        let Some(score) = self.score() else {
            return "Not graded, through a fault of the grader and not of this work. \
                    Tell your instructor."
                .to_owned();
        };
        let mut text = format!("{score} of {}", self.max());
        if grade.status == GradeStatus::NeedsReview || grade.withheld.is_positive() {
            text += " so far";
        }
        if grade.withheld.is_positive() {
            let _ = write!(text, "; {} more ride on hidden cases", grade.withheld);
        }
        let waiting = grade.items.iter().filter(|line| line.state == ItemState::Waiting);
        let waiting: Vec<Points> = waiting.map(|line| self.counted_max(line)).collect();
        if !waiting.is_empty() {
            let (items, marks) =
                (count(waiting.len(), "item"), waiting.into_iter().sum::<Points>());
            let _ = write!(text, "; a person marks {items}, worth {marks}");
        }
        text + "."
    }

    /// The suite and the cases that decide an item, if any do.
    pub fn cases(&self, line: &ItemGrade) -> Option<(&SuiteResult, Vec<&CaseResult>)> {
        let Source::Cases { suite, tag, .. } = &self.rubric.item(&line.id)?.source else {
            return None;
        };
        let (shown, whole) = (self.student.record.suite(suite)?, self.whole.record.suite(suite)?);
        let counts = |case: &CaseResult| tag.as_ref().is_none_or(|tag| case.tags.contains(tag));
        let cases = shown.cases.iter().zip(&whole.cases).filter(|(_, whole)| counts(whole));
        Some((shown, cases.map(|(shown, _)| shown).collect()))
    }

    /// What went wrong in an item's cases; empty where nothing did.
    pub fn failures(&self, line: &ItemGrade) -> String {
        let Some((suite, cases)) = self.cases(line).filter(|_| line.met != Some(true)) else {
            return String::new();
        };
        let mut blocks: Vec<String> = suite.suite_failure.iter().map(plain).collect();
        let mut failed: Vec<&CaseResult> = cases;
        failed.retain(|case| case.outcome.failure.is_some() && !case.hidden || case.hint.is_some());
        failed.sort_by_key(|case| case.hidden);
        let block = |case: &&CaseResult| format!("{}: {}", one_line(&case.name), explain(case));
        let example = self.student.record.counterexample(&suite.name).map(terminal::counterexample);
        blocks
            .extend(example.map(|text| anstream::adapter::strip_str(text.trim_end()).to_string()));
        blocks.extend(failed.iter().take(SHOWN).map(block));
        blocks.join("\n\n")
    }
}

/// A case's verdict, with all that shows it.
pub fn explain(case: &CaseResult) -> String {
    let verdict = || case.outcome.verdict.words().to_owned();
    let hint = case.hint.as_ref().map(|hint| format!("\nHint: {}", printable(hint)));
    case.outcome.failure.as_deref().map_or_else(verdict, plain) + &hint.unwrap_or_default()
}

/// A failure as the terminal shows it, without colour.
pub fn plain(failure: &Failure) -> String {
    let drawn = format!("{}\n{}", one_line(&failure.cause), terminal::failure(failure));
    anstream::adapter::strip_str(&drawn).to_string().trim_end().to_owned()
}

/// An item's marks: "7.5 of 10", "-2", or why it has none.
pub fn marks(line: &ItemGrade) -> String {
    match &line.score {
        None if line.state == ItemState::NotGraded => "not graded".to_owned(),
        None => "waits for a person".to_owned(),
        Some(score) if line.max.is_zero() => score.to_string(),
        Some(score) => format!("{score} of {}", line.max),
    }
}

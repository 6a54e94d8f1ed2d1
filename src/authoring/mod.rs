//! Tests the tests: is an assignment correct, and would its cases catch a wrong program?
//!
//! Everything here runs programs in the same way as grading does, and prints nothing.

pub mod hunt;
pub mod mutants;
pub mod mutate;
pub mod record;
pub mod reference;
pub mod search;
pub mod wrong;

use crate::config::helpers;
use crate::course::{Assignment, Course};
use crate::diag::Diagnostic;
use crate::grading::{Grader, Scope};
use crate::model::{
    Effect, GraderError, Item, ItemGrade, ItemState, Points, Rubric, Sharing, Source, Student,
    Submission, SubmissionResult,
};
use crate::{encoding, score};

/// The assignment with an item worth 0 marks for each suite that its rubric doesn't name.
/// Such suites test parts of the reference that no student submits.
pub fn with_spare_suites(course: &Course, original: &Assignment) -> Result<Assignment, Diagnostic> {
    let mut whole = original.clone();
    for name in helpers::suite_names(&original.helpers) {
        // Any other TOML file is there for a case to read.
        let text = encoding::guess(&original.helpers[&format!("{name}.toml")]);
        let has_tests =
            regex::regex!(r"(?m)^framework\s*=").is_match(&text) && text.contains("program");
        let is_suite = text.contains("[[case]]") || text.contains("[generate]") || has_tests;
        if !is_suite || original.suites.iter().any(|suite| suite.name == name) {
            continue;
        }
        let suite = course.suite(original, name)?;
        whole.rubric.items.push(Item {
            bonus: false,
            id: format!("{name}.toml").into(),
            title: name.to_owned(),
            group: None,
            effect: Effect::Adds(Points::zero()),
            source: Source::Cases { suite: name.into(), tag: None, sharing: Sharing::AllOrNothing },
            memory: false,
            needs: Vec::new(),
            file: Some(suite.program.clone()),
            marking_points: Vec::new(),
            show: Vec::new(),
            answer: None,
        });
        if !whole.rubric.required_files.contains(&suite.program) {
            whole.rubric.required_files.push(suite.program.clone());
        }
        whole.suites.push(suite);
    }
    Ok(whole)
}

/// Grades the instructor's own work.
fn graded(grader: &Grader, work: &Submission) -> Result<Student, GraderError> {
    let mut run = grader.grade(std::slice::from_ref(work), Scope::TRUSTED, &|| {});
    scored(&grader.assignment.rubric, run.records.remove(0))
}

/// An item that is not graded allows no conclusion, so it is an error.
fn scored(rubric: &Rubric, record: SubmissionResult) -> Result<Student, GraderError> {
    // Nobody marks the instructor's own work, so a need on a manual item counts as met.
    let mut unmarked = rubric.clone();
    let is_manual = |item: &Item| matches!(item.source, Source::Manual { .. });
    for item in &mut unmarked.items {
        item.needs.retain(|id| !rubric.item(id).is_some_and(is_manual));
    }
    let grade = score::grade(&unmarked, &record, &[], &[]);
    if let Some(item) = grade.items.iter().find(|item| item.state == ItemState::NotGraded) {
        let reason = item.private.first().unwrap_or(&item.evidence);
        return Err(GraderError(format!("`{}`: {reason}", item.target)));
    }
    Ok(Student { record, grade })
}

/// The grades of the items that are marked automatically.
fn automatic<'a>(rubric: &'a Rubric, student: &'a Student) -> impl Iterator<Item = &'a ItemGrade> {
    let items = rubric.items.iter().zip(&student.grade.items);
    items.filter(|(item, _)| !matches!(item.source, Source::Manual { .. })).map(|(_, grade)| grade)
}

/// Splits `items` into batches that double in length, so that an early result costs little.
fn batches<T>(mut items: &[T], first: usize) -> impl Iterator<Item = &[T]> {
    let lengths = std::iter::successors(Some(first), |length| Some(length * 2));
    lengths.map_while(move |length| {
        items.split_off(..length.min(items.len())).filter(|batch| !batch.is_empty())
    })
}

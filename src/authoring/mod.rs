//! Tests the tests: is an assignment sound, and would its cases catch a wrong program?
//!
//! Everything here runs programs through the pipeline, as grading does, and prints nothing.

pub mod hunt;
pub mod mutants;
pub mod mutate;
pub mod record;
pub mod reference;
pub mod save;
pub mod search;
pub mod wrong;

use crate::config::helpers;
use crate::course::{Assignment, Case, Course, Suite};
use crate::diag::Diagnostic;
use crate::exec::{Engine, ProgramRunner};
use crate::grading::Scope;
use crate::model::{
    Effect, GraderError, Item, ItemGrade, ItemState, Points, Rubric, Sharing, Source, Student,
    Submission, SubmissionResult,
};
use crate::{encoding, score};

/// The assignment with an item, worth nothing, for each suite that its rubric doesn't name.
/// Such suites test parts of the reference that no student hands in.
pub fn with_spare_suites(
    course: &Course,
    assignment: &Assignment,
) -> Result<Assignment, Diagnostic> {
    let mut whole = assignment.clone();
    for name in helpers::suite_names(&assignment.helpers) {
        // Any other TOML file is there for a case to read.
        let text = encoding::guess(&assignment.helpers[&format!("{name}.toml")]);
        let is_suite = text.contains("[[case]]") || text.contains("[generate]");
        if !is_suite || assignment.suites.iter().any(|suite| suite.name == name) {
            continue;
        }
        let suite = course.suite(assignment, name)?;
        whole.rubric.items.push(Item {
            bonus: false,
            id: format!("{name}.toml").into(),
            title: name.to_owned(),
            group: None,
            effect: Effect::Adds(Points::zero()),
            source: Source::Cases { suite: name.into(), tag: None, sharing: Sharing::AllOrNothing },
            file: Some(suite.program.clone()),
            marking_points: Vec::new(),
            show: Vec::new(),
        });
        if !whole.rubric.wanted.contains(&suite.program) {
            whole.rubric.wanted.push(suite.program.clone());
        }
        whole.suites.push(suite);
    }
    Ok(whole)
}

/// Grades work that is the instructor's own. A fault leaves nothing to conclude, so it is an error.
fn graded(
    engine: &Engine,
    assignment: &Assignment,
    work: &Submission,
) -> Result<Student, GraderError> {
    let mut run = engine.examine(assignment, std::slice::from_ref(work), Scope::TRUSTED, &|| {});
    scored(&assignment.rubric, run.records.remove(0))
}

fn scored(rubric: &Rubric, record: SubmissionResult) -> Result<Student, GraderError> {
    let grade = score::grade(rubric, &record, &[]);
    match grade.items.iter().find(|line| line.state == ItemState::NotGraded) {
        Some(line) => Err(GraderError(format!(
            "`{}`: {}",
            line.target,
            line.private.first().unwrap_or(&line.evidence)
        ))),
        None => Ok(Student { record, grade }),
    }
}

/// The lines of a grade that no person is meant to mark.
fn automatic<'a>(rubric: &'a Rubric, student: &'a Student) -> impl Iterator<Item = &'a ItemGrade> {
    let lines = rubric.items.iter().zip(&student.grade.items);
    lines.filter(|(item, _)| !matches!(item.source, Source::Person { .. })).map(|(_, line)| line)
}

/// While these are held, no program of `work` is built twice or given the same job twice.
fn hold<'a>(
    engine: &'a Engine,
    assignment: &Assignment,
    work: &Submission,
) -> Vec<ProgramRunner<'a>> {
    assignment.suites.iter().filter_map(|suite| engine.runner_for(suite, work)).collect()
}

fn with_cases(suite: &Suite, cases: impl IntoIterator<Item = Case>) -> Suite {
    Suite { cases: cases.into_iter().collect(), ..suite.clone() }
}

/// Splits `items` into runs that double in length, so that an early find costs little.
fn waves<T>(mut items: &[T], first: usize) -> impl Iterator<Item = &[T]> {
    let lengths = std::iter::successors(Some(first), |length| Some(length * 2));
    lengths.map_while(move |length| {
        items.split_off(..length.min(items.len())).filter(|wave| !wave.is_empty())
    })
}

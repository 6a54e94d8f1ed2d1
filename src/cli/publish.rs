//! Publishes results with the standard reports, and prints the summary.

use std::collections::{BTreeMap, HashSet};

use anstream::{eprintln, print, println};
use anyhow::Context;

use super::common::{Exit, warn};
use crate::grading::control;
use crate::model::text::{count, printable, shell_word};
use crate::model::{Blob, ClassRun, GradeStatus, Student};
use crate::report::terminal::{self, OPEN, paint};
use crate::report::{gradebook, html, json};
use crate::results::{Renderers, ResultsDir, ScoredClass};

pub const RENDERERS: Renderers = Renderers {
    json: json::parts,
    gradebook: |results, out| gradebook::write(results, out),
    index: html::index,
    feedback: html::feedback,
    warning: warn,
};

/// Stores `run` with the `files` that it lists, writes the reports, and prints a summary.
pub fn finish(dir: &ResultsDir, mut run: ClassRun, files: &[&Blob]) -> anyhow::Result<Exit> {
    if run.reference.is_empty() {
        run.warnings.extend(control::warn_of_shared_failures(&run.assignment, &run.records));
    }
    let (previous, results) = dir.publish(run, files, &RENDERERS)?;

    results.warnings.iter().map(printable).for_each(warn);
    let changes = previous.map(|previous| terminal::regrade(&previous, &results));
    print!("{}{}", terminal::class(&results), changes.unwrap_or_default());
    println!("Report: {}", dir.index_page().display());
    if results.students.iter().any(|it| it.grade.status == GradeStatus::NeedsReview) {
        println!("{}", review_hint(dir));
    }
    print_grader_errors(&results.students);
    Ok(Exit::of(&results.students))
}

/// Rewrites the reports after marks were stored.
pub fn republish(class: ScoredClass) -> anyhow::Result<Exit> {
    class
        .republish(&RENDERERS)
        .context("the marks are saved, but the reports were not rewritten")?;
    Ok(Exit::Done)
}

pub fn review_hint(dir: &ResultsDir) -> String {
    format!("Next: markwell review {}", shell_word(&dir.path().to_string_lossy()))
}

/// Prints each distinct reason why work was not graded.
pub fn print_grader_errors(students: &[Student]) {
    let mut reasons: BTreeMap<&str, HashSet<&str>> = BTreeMap::new();
    for student in students.iter().filter(|it| it.grade.status == GradeStatus::NotGraded) {
        for reason in student.grader_errors() {
            reasons.entry(reason).or_default().insert(&student.record.who.id);
        }
    }
    for (reason, students) in reasons.iter().take(10) {
        let label = format!("not graded ({})", count(students.len(), "student"));
        eprintln!("{}: {}", paint(OPEN, label), printable(reason));
    }
}

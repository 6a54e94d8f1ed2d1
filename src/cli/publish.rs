//! Stores a run in a results folder, and keeps that folder's reports current.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use anstream::{eprintln, print, println};
use rayon::prelude::*;

use super::common::{Exit, warn};
use super::overwrite;
use crate::diag::Diagnostic;
use crate::grading::control;
use crate::model::text::{count, one_line, printable};
use crate::model::{Blob, ClassRun, FileEntry, GradeStatus, Results, Status, Student, StudentId};
use crate::report::terminal::{self, OPEN, paint};
use crate::report::{gradebook, html, json};
use crate::results::{self, StudentView};
use crate::{atomic, score};

/// Scores the stored run with the marks as they now stand, and rewrites the reports.
pub fn refresh(dir: &Path) -> anyhow::Result<Results> {
    let _alone = results::lock(dir)?;
    let run = results::run::load(dir)?;
    let marks = results::marks::load_for(dir, &run.assignment)?;
    let results = score::class(run, &marks);
    write_reports(dir, &results)?;
    Ok(results)
}

/// Refuses, before any work is done, a folder that can't take this assignment's results.
pub fn claim(dir: &Path, assignment: &str) -> Result<(), Diagnostic> {
    if let Err(error) = results::lock(dir) {
        let message = format!("results can't be written here: {error}");
        return Err(Diagnostic::new(message, "give --out a folder of yours").in_file(dir.display()));
    }
    match results::run::assignment(dir)? {
        Some(other) if other != assignment => {
            let message = format!("this folder holds the results of `{}`", one_line(other));
            Err(Diagnostic::new(message, "give --out another folder").in_file(dir.display()))
        }
        _ => results::marks::load_for(dir, assignment).map(drop),
    }
}

/// Stores `run` with the `files` that it lists, writes the reports, and sums up.
pub fn finish(dir: &Path, mut run: ClassRun, files: &[&Blob]) -> anyhow::Result<Exit> {
    if run.reference.is_empty() {
        run.warnings.extend(control::warn_of_shared_failures(&run.assignment, &run.records));
    }
    overwrite::refuse(dir, run.records.iter().map(|record| record.who.id.as_str()), &[])?;
    claim(dir, &run.assignment)?;
    let alone = results::lock(dir)?;
    let marks = results::marks::load_for(dir, &run.assignment)?;
    let before = results::run::load(dir).ok().map(|run| score::class(run, &marks));
    results::run::save(dir, &run, files)?;
    let results = score::class(run, &marks);
    let moved = before.map(|before| {
        remove_feedback(dir, &before, &results);
        terminal::moved(&before, &results)
    });
    write_reports(dir, &results)?;
    drop(alone);

    for warning in &results.warnings {
        warn(printable(warning));
    }
    print!("{}{}", terminal::class(&results), moved.unwrap_or_default());
    println!("Report: {}", dir.join("index.html").display());
    let any = |status| results.students.iter().any(|student| student.grade.status == status);
    if any(GradeStatus::NeedsReview) {
        let folder = dir.to_string_lossy();
        println!("Next: markwell review {}", shlex::try_quote(&folder).unwrap_or_default());
    }
    tell_faults(&results.students);
    Ok(if any(GradeStatus::NotGraded) { Exit::NotGraded } else { Exit::Done })
}

/// Says once each reason why some work was not graded.
pub fn tell_faults(students: &[Student]) {
    let mut reasons: BTreeMap<&str, HashSet<&str>> = BTreeMap::new();
    let stopped = students.iter().filter(|student| student.grade.status == GradeStatus::NotGraded);
    for Student { record, .. } in stopped {
        let cases = record.suites.iter().flat_map(|suite| &suite.cases);
        let findings = record.findings.values().chain(record.gates.values());
        let standings = cases.map(|case| &case.outcome.status);
        for status in standings.chain(findings.map(|finding| &finding.status)) {
            if let Status::GraderError(reason) = status {
                reasons.entry(reason).or_default().insert(&record.who.id);
            }
        }
    }
    for (reason, students) in reasons.iter().take(10) {
        let label = format!("not graded ({})", count(students.len(), "student"));
        eprintln!("{}: {}", paint(OPEN, label), printable(reason));
    }
}

fn write_reports(dir: &Path, results: &Results) -> std::io::Result<()> {
    let contents = |file: &FileEntry| results::run::file(dir, file.digest).ok();
    let page = |student: &Student| {
        let path = dir.join(results::feedback_path(&student.record.who.id));
        let page = html::feedback(results, &StudentView::of(student), &contents);
        let current = fs::read(&path).is_ok_and(|old| old == page.as_bytes());
        if current { Ok(()) } else { atomic::write(&path, page.as_bytes()) }
    };
    let (data, pages) = rayon::join(
        || {
            atomic::write_with(&dir.join("results.json"), |file| json::write(results, file))?;
            let mut sheet = Vec::new();
            gradebook::write(results, &mut sheet)?;
            overwrite::write_gradebook(dir, &sheet)?;
            atomic::write(&dir.join("index.html"), html::index(results, &contents).as_bytes())
        },
        || results.students.par_iter().try_for_each(page),
    );
    data.and(pages)
}

/// Removes the pages of students who are no longer in the class, lest they be sent out.
fn remove_feedback(dir: &Path, before: &Results, after: &Results) {
    let ids: HashSet<&StudentId> =
        after.students.iter().map(|student| &student.record.who.id).collect();
    let earlier = before.students.iter().map(|student| &student.record.who.id);
    for id in earlier.filter(|id| !ids.contains(id)) {
        let page = dir.join(results::feedback_path(id));
        if !overwrite::is_foreign(&page) {
            let _ = fs::remove_file(page);
        }
    }
}

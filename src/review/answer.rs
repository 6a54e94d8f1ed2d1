//! What a marker sees of one item: a student's evidence and files, and the reference's files.

use std::collections::BTreeSet;

use globset::GlobBuilder;
use maud::{Markup, html};

use super::files::Listed;
use super::queue::Basis;
use super::{ScoredClass, history};
use crate::model::text::wanted_file;
use crate::model::{
    FileEntry, Found, Item, ItemState, MarkTarget, Results, Rubric, Show, Source, Student,
    SubmissionResult, When, unreplaced,
};
use crate::report::html::cases::{self, Selection};
use crate::report::html::evidence;
use crate::report::html::student::{self, Reader};

/// Where no one file is the answer, this many start open.
const OPEN_FILES: usize = 4;

/// The evidence, the history of marks, and the cases behind the item.
pub fn evidence(
    class: &ScoredClass,
    student: &Student,
    target: &MarkTarget,
    hide_names: bool,
) -> Markup {
    let rubric = &class.results().rubric;
    let record = &student.record;
    let given: Vec<_> =
        class.history(&record.who.id).iter().filter(|it| it.target == *target).collect();
    let told = student.grade.line(target).map_or("", |grade| &grade.evidence);
    let notes: Vec<_> = record.notes.iter().filter(|note| !told.contains(*note)).collect();
    html! {
        @if let Some(grade) = student.grade.line(target) {
            (student::evidence(grade, rubric, Reader::Instructor))
        }
        @if *target == MarkTarget::LateDays { (times(record, rubric)) }
        // They name downloads and stray files, of which the anonymizer knows nothing.
        @if !notes.is_empty() && !hide_names {
            ul.notice { @for note in notes { li { (evidence::prose(note)) } } }
        }
        @if !given.is_empty() {
            details.history {
                summary { "History of marks" }
                ol { @for mark in given { li { (history::mark(mark, rubric)) } } }
            }
        }
        (outdated_comments(class, student))
        @if let Some(item) = target.item(rubric) { (runs(item, record)) }
    }
}

/// The machine's mark, from which deductions are taken where there is one.
pub fn automatic(student: &Student, target: &MarkTarget) -> Option<f64> {
    let grade = student.grade.line(target)?;
    let marks = if grade.state == ItemState::Automatic { &grade.score } else { &grade.automatic };
    marks.as_ref().map(|marks| marks.to_f64())
}

/// The lines that have, or once had, a comment.
pub fn line_comments<'a>(class: &'a ScoredClass, student: &'a Student) -> Vec<Basis<'a>> {
    let lines = class.targets(&student.record.who.id).into_iter().filter(|it| it.is_line());
    lines.map(|target| Basis::of(class, student, target)).collect()
}

/// Comments on a file that the student has since changed have no line to stand at.
fn outdated_comments(class: &ScoredClass, student: &Student) -> Markup {
    let current = unreplaced(class.history(&student.record.who.id).iter()).into_iter();
    let outdated = current.filter(|mark| class.work(student, &mark.target) != mark.work);
    let comments: Vec<_> =
        outdated.filter_map(|mark| mark.target.line_number().zip(mark.comment.as_ref())).collect();
    html! {
        @if !comments.is_empty() {
            details.history {
                summary { "Comments on an earlier version, which the student does not see" }
                ul { @for (line, text) in comments { li { "Line " (line) ": " (text) } } }
            }
        }
    }
}

fn runs(item: &Item, record: &SubmissionResult) -> Markup {
    html! {
        @if let Source::Cases { suite, tag, .. } = &item.source {
            @if let Some(suite) = record.suite(suite) {
                (cases::suite(suite, record, Selection { tag: tag.as_deref(), ..Selection::ALL }))
            }
        } @else if item.show.contains(&Show::Behaviour) && !record.suites.is_empty() {
            details.history {
                summary { "What the program did" }
                @for suite in &record.suites { (cases::suite(suite, record, Selection::ALL)) }
            }
        }
    }
}

fn times(record: &SubmissionResult, rubric: &Rubric) -> Markup {
    let due = record.due.or(rubric.deadline.as_ref().map(|deadline| deadline.due));
    html! {
        ul.times {
            @if let Some(due) = due { li { "Due " (student::time(due, rubric)) } }
            @for (wanted, part) in &record.parts {
                li {
                    (evidence::prose(&wanted_file(wanted))) ": "
                    @match part.when {
                        When::At(at) => (student::time(at, rubric)),
                        When::Late => "late, with no time given",
                        When::Unknown => "no time given",
                    }
                }
            }
        }
    }
}

/// The student's files, with those that the item is about first and open.
pub fn files(rubric: &Rubric, record: &SubmissionResult, target: &MarkTarget) -> Vec<Listed> {
    let id = &*target.id();
    let part = rubric.item(id).and_then(|item| record.parts.get(wanted(item, record)?));
    let findings = record.findings.get(id).into_iter().chain(record.gates.get(id));
    let citations: Vec<_> = findings.flat_map(|finding| &finding.citations).collect();
    let mut listed = list(&record.files, |index, file| match part.map(|part| &part.found) {
        Some(Found::File(path)) => *path == file.path,
        Some(Found::Missing) => false,
        _ => *target != MarkTarget::LateDays && index < OPEN_FILES,
    });
    for Listed { file, cited, .. } in &mut listed {
        cited.extend(citations.iter().filter(|it| it.file == file.path).map(|it| it.line));
    }
    listed
}

/// The reference's files, likewise.
pub fn reference(results: &Results, id: &str) -> Vec<Listed> {
    let Some(item) = results.rubric.item(id) else { return Vec::new() };
    let pattern = results.students.iter().find_map(|student| wanted(item, &student.record));
    list(&results.reference, |index, file| match pattern {
        Some(pattern) => fits(pattern, &file.path),
        None => index < OPEN_FILES,
    })
}

/// The entry of the rubric's `wanted` that an item is about.
fn wanted<'a>(item: &'a Item, record: &'a SubmissionResult) -> Option<&'a str> {
    match &item.source {
        Source::Cases { suite, .. } if item.file.is_none() => Some(&record.suite(suite)?.program),
        _ => item.file.as_deref(),
    }
}

fn fits(wanted: &str, path: &str) -> bool {
    let globs = wanted.split('|').map(|it| GlobBuilder::new(it).case_insensitive(true).build());
    wanted == path || globs.flatten().any(|glob| glob.compile_matcher().is_match(path))
}

fn list(files: &[FileEntry], open: impl Fn(usize, &FileEntry) -> bool) -> Vec<Listed> {
    let entry = |(index, file): (usize, &FileEntry)| Listed {
        open: open(index, file),
        file: file.clone(),
        cited: BTreeSet::new(),
    };
    let mut listed: Vec<Listed> = files.iter().enumerate().map(entry).collect();
    listed.sort_by_key(|listed| !listed.open);
    listed
}

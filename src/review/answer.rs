//! What a marker sees of one item: a student's evidence and files, and the reference's files.

use maud::{Markup, html};
use serde_json::json;

use super::api::{Params, Reply, Session, reply};
use super::basis::Basis;
use super::changes;
use super::files::{Focus, ListedFile, Viewer};
use crate::model::text::{describe_pattern, sentence};
use crate::model::{
    AnswerPlace, FileEntry, FilePattern, Found, Item, ItemState, MarkTarget, Rubric, Show, Student,
    SubmissionResult, When, unreplaced,
};
use crate::report::history;
use crate::report::html::cases::{self, Selection};
use crate::report::html::evidence;
use crate::report::html::student::{self, Reader};
use crate::results::ScoredClass;

/// If an item is not about one particular file, this many files start open.
const OPEN_FILES: usize = 4;

pub fn answer(session: &Session, params: Params) -> Reply {
    let Params { student: id, item, hide_names, .. } = &params;
    let class = session.class()?;
    let student = class.student(id)?;
    let viewer = Viewer::of(&student.record, *hide_names);
    // The page subtracts deductions from the automatic mark, if there is one.
    let automatic = student.grade.line(item).and_then(|grade| match grade.state {
        ItemState::Automatic => grade.score.as_ref(),
        _ => grade.automatic.as_ref(),
    });
    // The lines that have, or once had, a comment.
    let lines = class.targets(id).into_iter().filter(|target| target.is_line());
    let mut answer = json!({
        "basis": Basis::of(&class, student, item),
        "evidence": viewer.anonymizer.markup(evidence(&class, student, &params)).0,
        "state": changes::state(&class, id, item, &session.settings.by),
        "automatic": automatic.map(|marks| marks.to_f64()),
        "lines": Vec::from_iter(lines.map(|line| Basis::of(&class, student, line))),
    });
    let files = files(class.rubric(), &student.record, item);
    // Reading a PDF is slow, and must not delay saving a mark.
    drop(class);
    answer["files"] = session.files.list(&files, &viewer).0.into();
    reply(answer)
}

/// The reference solution's files, with those that the item is about first and open.
pub fn reference(session: &Session, params: Params) -> Reply {
    let class = session.class()?;
    let Some(item) = params.item.item(class.rubric()) else { return reply("") };
    let pattern = class.results().students.iter().find_map(|it| item_file(item, &it.record));
    let answer = item.answer.as_ref();
    let files = list(&class.results().reference, answer, |index, file| {
        pattern.map_or(index < OPEN_FILES, |pattern| pattern.is_match(&file.path))
    });
    drop(class);
    reply(session.files.list(&files, &Viewer::default()).0)
}

/// The evidence, the history of marks, and the item's cases.
fn evidence(class: &ScoredClass, student: &Student, params: &Params) -> Markup {
    let (rubric, record, target) = (class.rubric(), &student.record, &params.item);
    let grade = student.grade.line(target);
    let marks = class.history(&record.who.id).iter().filter(|mark| mark.target == *target);
    let is_new = |note: &&String| !grade.map_or("", |grade| &grade.evidence).contains(*note);
    let (marks, notes) =
        (Vec::from_iter(marks), Vec::from_iter(record.notes.iter().filter(is_new)));
    html! {
        @if let Some(grade) = grade { (student::evidence(grade, rubric, Reader::Instructor)) }
        @if *target == MarkTarget::LateDays { (times(record, rubric)) }
        // Notes name downloads and extra files, which the anonymizer does not know.
        @if !notes.is_empty() && !params.hide_names {
            ul.notice { @for note in notes { li { (evidence::prose(note)) } } }
        }
        @if !marks.is_empty() {
            details.history {
                summary { "History of marks" }
                ol { @for mark in marks { li { (history::mark(mark, rubric)) } } }
            }
        }
        (outdated_comments(class, student))
        @if let Some(item) = target.item(rubric) { (runs(item, record)) }
    }
}

/// The comments on files that have changed since, which cannot be shown at their lines.
fn outdated_comments(class: &ScoredClass, student: &Student) -> Markup {
    let current = unreplaced(class.history(&student.record.who.id).iter()).into_iter();
    let outdated = current.filter(|mark| class.work(student, &mark.target) != mark.work);
    let comments: Vec<_> =
        outdated.filter_map(|mark| mark.target.place().zip(mark.comment.as_ref())).collect();
    html! {
        @if !comments.is_empty() {
            details.history {
                summary { "Comments on an earlier version, which the student does not see" }
                ul {
                    @for (place, text) in comments {
                        li { (sentence(&place.to_string()).trim_end_matches('.')) ": " (text) }
                    }
                }
            }
        }
    }
}

fn runs(item: &Item, record: &SubmissionResult) -> Markup {
    html! {
        @if let Some((suite, selection)) = Selection::of_item(item, record) {
            (cases::suite(suite, record, selection))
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
        ul {
            @if let Some(due) = due { li { "Due " (history::time(due, rubric)) } }
            @for (pattern, part) in &record.parts {
                li {
                    (evidence::prose(&describe_pattern(pattern))) ": "
                    @match part.when {
                        When::At(at) => (history::time(at, rubric)),
                        When::Late => "late, with no time given",
                        When::Unknown => "no time given",
                    }
                }
            }
        }
    }
}

/// The student's files, with those that the item is about first and open.
fn files(rubric: &Rubric, record: &SubmissionResult, target: &MarkTarget) -> Vec<ListedFile> {
    let id = &*target.id();
    let part = rubric.item(id).and_then(|item| record.parts.get(item_file(item, record)?));
    let rules = record.rule_results.get(id).into_iter().chain(record.gates.get(id));
    let citations: Vec<_> = rules.flat_map(|rule| &rule.citations).collect();
    let answer = rubric.item(id).and_then(|item| item.answer.as_ref());
    let mut listed =
        list(&record.files, answer, |index, file| match part.map(|part| &part.found) {
            Some(Found::File(path)) => *path == file.path,
            Some(Found::Missing) => false,
            _ => *target != MarkTarget::LateDays && index < OPEN_FILES,
        });
    for ListedFile { file, focus, .. } in &mut listed {
        focus.cited.extend(citations.iter().filter(|it| it.file == file.path).map(|it| it.place()));
    }
    listed
}

/// The required file that an item is about.
fn item_file<'a>(item: &'a Item, record: &'a SubmissionResult) -> Option<&'a FilePattern> {
    item.file.as_ref().or_else(|| Some(&Selection::of_item(item, record)?.0.program))
}

fn list(
    files: &[FileEntry],
    answer: Option<&AnswerPlace>,
    open: impl Fn(usize, &FileEntry) -> bool,
) -> Vec<ListedFile> {
    let entry = |(index, file)| {
        let focus = Focus { cited: Vec::new(), answer: answer.cloned() };
        ListedFile { open: open(index, file), file: file.clone(), focus }
    };
    let mut listed: Vec<_> = files.iter().enumerate().map(entry).collect();
    listed.sort_by_key(|listed| !listed.open);
    listed
}

//! Explains one student's total: the submission, each item with its evidence, and the manual marks.

use crate::model::text::{count, describe_pattern, listed, one_line, printable};
use crate::model::{
    Grade, GradeStatus, Points, Results, Role, Student, SubmissionResult, When, group, unreplaced,
};
use crate::report::adjustments_shown;
use crate::report::history::{self, time};
use crate::report::html::statistics::causes_of;
use crate::report::html::student::{Score, name};
use crate::report::terminal::{FAINT, STRONG, counterexample, indent, paint, table};
use crate::results::ScoredClass;
use crate::score::Mismatch;

const MAX_CASES_PER_CAUSE: usize = 6;

pub fn render(class: &ScoredClass, student: &Student) -> String {
    let results = class.results();
    let Student { record, grade } = student;
    let id = record.who.name.as_ref().map(|_| format!(" ({})", one_line(&record.who.id)));
    let who = name(&record.who) + &id.unwrap_or_default();
    let sections = [
        ("Work", work(results, record)),
        ("Items", items(results, grade)),
        ("Manual marks", manual_marks(class, student)),
        ("Edited deductions", edits(class, student)),
        ("Comments on lines", line_comments(class, student)),
        ("Failed cells", failed_cells(record)),
        ("Failed cases", failed_cases(record)),
        ("Counterexamples", record.counterexamples.iter().map(counterexample).collect()),
    ];
    let sections = sections.iter().filter(|(_, body)| !body.is_empty());
    let sections =
        sections.map(|(title, body)| format!("\n{}\n{}", paint(STRONG, title), indent(body, 2)));
    let heading = paint(STRONG, format!("{}: {who}", one_line(&results.rubric.title)));
    format!("{heading}\n{}\n{}\n", sections.collect::<String>(), total(results, grade))
}

fn work(results: &Results, record: &SubmissionResult) -> String {
    let rubric = &results.rubric;
    let files = record.files.iter().map(|file| {
        let digest = format!("SHA-256 {:.12}", file.digest.to_string());
        vec![one_line(&file.path), count(file.size as usize, "byte"), paint(FAINT, digest)]
    });
    let times = record.parts.iter().filter_map(|(pattern, part)| {
        let file = describe_pattern(pattern);
        match part.when {
            When::At(at) => Some(format!("Submitted at {}: {file}.", time(at, rubric))),
            When::Late => Some(format!("Submitted late, with no time given: {file}.")),
            When::Unknown => None,
        }
    });
    let mut lines: Vec<String> = times.collect();
    let due = record.due.or(rubric.deadline.as_ref().map(|deadline| deadline.due));
    let due = due.filter(|_| !lines.is_empty());
    lines.extend(due.map(|due| format!("It was due at {}.", time(due, rubric))));
    lines.extend(record.notes.iter().cloned());
    table(&files.collect::<Vec<_>>())
        + &lines.iter().map(|it| one_line(it) + "\n").collect::<String>()
}

fn items(results: &Results, grade: &Grade) -> String {
    let mut text = String::new();
    for item in &grade.items {
        let title =
            (item.target.id() != item.title).then(|| format!(" ({})", one_line(&item.title)));
        let (id, score) = (&item.target, paint(STRONG, Score::of(item, &results.rubric).text));
        text += &format!("{id}{}: {score}\n", title.unwrap_or_default());
        for line in [&item.evidence].into_iter().chain(&item.private) {
            text += &indent(&printable(line), 4);
        }
    }
    let versions = results.toolchains.iter().map(|(name, version)| format!("; {name}: {version}"));
    let setting = format!("Sandbox: {}{}", results.sandbox, versions.collect::<String>());
    text + &paint(FAINT, one_line(setting))
}

fn manual_marks(class: &ScoredClass, student: &Student) -> String {
    let id = &student.record.who.id;
    let marks = class.history(id).iter().filter(|mark| !mark.target.is_line());
    let rows = marks.map(|mark| {
        let is_unreplaced = class.unreplaced(id, &mark.target).contains(&mark);
        let is_in_conflict = class.conflict(student, &mark.target).contains(&mark);
        let note = match class.mismatch(mark) {
            _ if !is_unreplaced => " [replaced]".to_owned(),
            _ if mark.is_withdrawal() => String::new(),
            Some(Mismatch::Stale) => " [stale]".to_owned(),
            Some(mismatch) => format!(" [{mismatch}]"),
            None if is_in_conflict => " [in conflict]".to_owned(),
            None => String::new(),
        };
        vec![mark.target.to_string(), history::mark(mark, class.rubric()) + &note]
    });
    table(&rows.collect::<Vec<_>>())
}

/// Every version of the student's deductions that were edited, since an edit changes the mark.
fn edits(class: &ScoredClass, student: &Student) -> String {
    let marks = unreplaced(class.history(&student.record.who.id).iter());
    let applied = marks.iter().flat_map(|mark| mark.deductions());
    let versions = applied.map(|it| class.deductions().versions(&it.key));
    let rows = versions
        .filter(|versions| versions.len() > 1)
        .flatten()
        .map(|version| vec![one_line(&version.item), history::deduction(version, class.rubric())]);
    table(&rows.collect::<Vec<_>>())
}

fn line_comments(class: &ScoredClass, student: &Student) -> String {
    let marks = unreplaced(class.history(&student.record.who.id).iter());
    let rows = marks.into_iter().filter_map(|mark| {
        let line = mark.target.place()?;
        let place = match student.record.files.iter().find(|file| file.digest == mark.work) {
            Some(file) if line.cell.is_some() => line.in_file(&one_line(&file.path)),
            Some(file) => format!("{}:{}", one_line(&file.path), line.line),
            None => format!("{line} of an earlier file"),
        };
        let (who, when) = (one_line(&mark.by), time(mark.at, class.rubric()));
        Some(vec![place, format!("by {who}, {when}: {}", one_line(mark.comment.as_ref()?))])
    });
    table(&rows.collect::<Vec<_>>())
}

/// Each failed cell of a notebook, with the last line of its error.
fn failed_cells(record: &SubmissionResult) -> String {
    let mut text = String::new();
    for (file, run) in record.notebooks() {
        for cell in run.failed() {
            let error = run.of(cell).iter().find_map(|it| it.text_for(Role::Traceback));
            let error = error.and_then(|it| it.lines().last()).unwrap_or_default();
            text += &format!("{}, cell {cell}: {error}\n", one_line(&file.path));
        }
    }
    text
}

fn failed_cases(record: &SubmissionResult) -> String {
    let mut text = String::new();
    for suite in &record.suites {
        let failed =
            suite.cases.iter().flat_map(|case| causes_of(suite, case).map(|it| (it, &case.name)));
        for (cause, names) in group(failed) {
            let names = Vec::from_iter(names.iter().map(|name| format!("{}/{name}", suite.name)));
            let named = listed(names.iter().map(String::as_str), MAX_CASES_PER_CAUSE);
            text += &format!("{}: {named}\n", one_line(cause));
        }
    }
    let hint = paint(FAINT, "Add --case SUITE/NAME to run one again.");
    if text.is_empty() { text } else { text + &hint }
}

fn total(results: &Results, grade: &Grade) -> String {
    let scores = grade.items.iter().filter_map(|item| item.score.as_ref());
    let sum = format!("The items add up to {}\n", scores.sum::<Points>());
    let shown = adjustments_shown(grade);
    let steps = shown.iter().map(|it| format!("{}: {}\n", one_line(&it.reason), it.marks));
    let steps = if shown.is_empty() { String::new() } else { sum + &steps.collect::<String>() };
    let suffix = match (grade.status, &grade.letter) {
        (GradeStatus::Graded, None) => String::new(),
        (GradeStatus::Graded, Some(letter)) => format!(" ({})", one_line(letter)),
        (GradeStatus::NeedsReview, _) => " so far; an item needs manual review".to_owned(),
        (GradeStatus::NotGraded, _) => " so far; an item was not graded".to_owned(),
    };
    steps + &paint(STRONG, format!("Total: {} / {}{suffix}", grade.score, results.rubric.max))
}

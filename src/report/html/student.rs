//! Renders one student's grade: the total, each item with its evidence, and the cases.

use maud::{Markup, html};

use super::cases::{self, Selection};
use super::evidence::prose;
use crate::model::text::one_line;
use crate::model::{GradeStatus, Identity, ItemGrade, ItemState, Rubric, Student};
use crate::report::{
    ABOUT_HIDDEN_CASES, adjustment_title, adjustments_shown, history, is_bonus, is_unapplied,
    score_text, signed,
};

/// Who will read the page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Student,
    Instructor,
}

/// The name, or the id where there is no name.
pub fn name(who: &Identity) -> String {
    one_line(who.name_or_id())
}

/// The total, the items and the cases. The evidence may take `budget` bytes of markup.
pub(super) fn report(student: &Student, rubric: &Rubric, reader: Reader, budget: usize) -> Markup {
    let record = &student.record;
    let budget = budget / record.suites.len().max(1);
    let selection =
        Selection { budget, show_hidden: reader == Reader::Instructor, ..Selection::ALL };
    let has_hidden = record.suites.iter().flat_map(|suite| &suite.cases).any(|case| case.hidden);
    html! {
        (banner(student, rubric))
        @if !record.notes.is_empty() {
            ul.notice aria-label="About the files" { @for note in &record.notes { li { (prose(note)) } } }
        }
        h2 { "Marks" }
        (items(student, rubric, reader))
        @if !record.suites.is_empty() {
            h2 { "Test cases" }
            @if has_hidden && reader == Reader::Student { p.quiet { (ABOUT_HIDDEN_CASES) } }
            @for suite in &record.suites { (cases::suite(suite, record, selection)) }
        }
    }
}

/// The student's name beside the total.
fn banner(Student { record, grade }: &Student, rubric: &Rubric) -> Markup {
    html! {
        header.row.banner {
            div {
                p.overline { (rubric.title) }
                h1 { (name(&record.who)) }
                @if record.who.name.is_some() { p.quiet { (one_line(&record.who.id)) } }
            }
            p.total.quiet.end {
                strong { (grade.score) } " / " (rubric.max)
                @if let Some(letter) = &grade.letter { " " span.letter { (letter) } }
                @if grade.status != GradeStatus::Graded { br; "so far " (status(grade.status)) }
            }
        }
    }
}

pub(super) fn status(status: GradeStatus) -> Markup {
    html! {
        @match status {
            GradeStatus::Graded => span.quiet { "graded" },
            GradeStatus::NeedsReview => span.badge.wait { "needs manual review" },
            GradeStatus::NotGraded => span.badge.bad { "not graded" },
        }
    }
}

fn items(Student { record, grade }: &Student, rubric: &Rubric, reader: Reader) -> Markup {
    let group_of = |item: &ItemGrade| item.target.item(rubric).and_then(|item| item.group.as_ref());
    html! {
        table.items {
            @for members in grade.items.chunk_by(|a, b| group_of(a) == group_of(b)) {
                @let id = group_of(&members[0]);
                tbody {
                    @if let Some(group) = rubric.groups.iter().find(|group| Some(&group.id) == id) {
                        tr.group { th colspan="2" scope="rowgroup" { (group.title) } }
                    }
                    @for item in members {
                        tr {
                            td {
                                b { (item.title) }
                                @if is_bonus(item, rubric) { " " span.badge.plain { "bonus" } }
                                (evidence(item, rubric, reader))
                                (cases::link(item, rubric, record).unwrap_or_default())
                            }
                            @let score = Score::of(item, rubric);
                            td {
                                span class={ "score " (score.tone) } { (score.text) }
                                @if item.score.is_none() && item.max.is_positive() {
                                    br; small { "worth " (item.max) }
                                }
                            }
                        }
                    }
                }
            }
            tfoot {
                @for line in adjustments_shown(grade) {
                    @let is_penalty = line.marks.is_negative() && grade.adjustments.contains(&line);
                    tr {
                        td { (adjustment_title(&line)) }
                        td { span.score.bad[is_penalty].plain[!is_penalty] { (signed(&line.marks)) } }
                    }
                }
                tr {
                    th scope="row" {
                        "Total" @if grade.status != GradeStatus::Graded { " so far" }
                        @if grade.score > rubric.max.round(rubric.decimals) { ", with bonus marks" }
                    }
                    td { span.score { (grade.score) " / " (rubric.max) } }
                }
            }
        }
    }
}

/// How an item's score is shown.
pub struct Score {
    /// What the item adds to the total, or why it has no score.
    pub text: String,
    /// The CSS class that colours it.
    pub tone: &'static str,
}

impl Score {
    pub fn of(item: &ItemGrade, rubric: &Rubric) -> Self {
        let tone = tone(item, rubric);
        let text = match &item.score {
            None => score_text(item),
            Some(_) if is_unapplied(item, rubric) => "not applied".to_owned(),
            Some(score) if is_bonus(item, rubric) => format!("+{score} of {}", item.max),
            Some(score) if item.max.is_positive() => format!("{score} / {}", item.max),
            Some(score) if !score.is_zero() => signed(score),
            Some(_) if item.met == Some(false) => "not met".to_owned(),
            Some(_) => "met".to_owned(),
        };
        Self { text, tone }
    }
}

pub(super) fn tone(item: &ItemGrade, rubric: &Rubric) -> &'static str {
    match &item.score {
        None => "wait",
        Some(_) if is_unapplied(item, rubric) => "plain",
        Some(_) if item.met == Some(true) => "good",
        Some(score) if score.is_positive() => "part",
        Some(_) if is_bonus(item, rubric) => "plain",
        Some(_) => "bad",
    }
}

/// The reasons for an item's score.
pub fn evidence(item: &ItemGrade, rubric: &Rubric, reader: Reader) -> Markup {
    let unused = |mark| format!("Not applied: {}", history::summary(mark, rubric));
    let private = [item.private.clone(), item.set_aside.iter().map(unused).collect()].concat();
    html! {
        @if item.state == ItemState::Manual {
            // A marker's comment keeps its own line breaks.
            p.evidence { (prose(&item.evidence)) }
        } @else {
            ul.evidence { @for line in item.evidence.lines() { li { (prose(line)) } } }
        }
        @if reader == Reader::Instructor && !private.is_empty() {
            ul.evidence.private { @for line in &private { li { (prose(line)) } } }
        }
    }
}

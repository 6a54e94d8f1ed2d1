//! The class report: one file that needs nothing beside it.
//!
//! Each student's detail is kept as text that the browser parses only when it is
//! opened, so a class of thousands loads as quickly as its table.

use std::sync::LazyLock;

use maud::{Markup, PreEscaped, html};
use rayon::prelude::*;

use super::evidence::prose;
use super::page::{BASE_STYLE, EVIDENCE_STYLE, Frame, JUMP_SCRIPT, MEDIA_SCRIPT};
use super::student::{self, Reader};
use super::{Contents, charts, media, statistics};
use crate::model::text::{count, one_line};
use crate::model::{Adjustment, Grade, ItemState, Points, Results, Student};
use crate::report::{adjustments_shown, signed, title_of};

/// The bytes of pictures and sounds that the report may hold.
const MEDIA_BUDGET: u64 = 16 << 20;
/// The bytes of exhibits, shared equally among the students.
const EXHIBIT_BUDGET: usize = 24 << 20;
/// The rows that a table shows until it is asked for all.
const STUDENT_ROWS: usize = 300;
const CASE_ROWS: usize = 15;
/// More warnings than this start folded.
const OPEN_WARNINGS: usize = 5;

static FRAME: LazyLock<Frame> = LazyLock::new(|| {
    let styles = [BASE_STYLE, EVIDENCE_STYLE, include_str!("assets/index.css")];
    Frame::new(
        &styles,
        &[JUMP_SCRIPT, MEDIA_SCRIPT, include_str!("assets/index.js")],
        media::EMBEDDED,
    )
});

/// The instructor's report, hidden cases included.
pub fn index(results: &Results, contents: &Contents) -> String {
    let records = results.students.iter().map(|student| &student.record);
    let body = html! {
        main.report {
            header { p.eyebrow { "Class report" } h1 { (results.rubric.title) } }
            (warnings(&results.warnings))
            (charts::overview(results))
            (class(results))
            (cases(results))
            footer {
                "This report shows hidden cases: give students their pages in " code { "feedback/" }
                " instead. Sandbox: " (results.sandbox) "."
                @for (language, version) in &results.toolchains { " " (language) ": " (version) "." }
            }
        }
        (drawer())
        @for detail in details(results) { (detail) }
        (media::embed(records, contents, MEDIA_BUDGET))
    };
    FRAME.around(&format!("{}: class report", results.rubric.title), &body)
}

fn warnings(warnings: &[String]) -> Markup {
    html! {
        @if !warnings.is_empty() {
            details.notice open[warnings.len() <= OPEN_WARNINGS] {
                summary { (count(warnings.len(), "warning")) }
                ul {
                    @for warning in warnings {
                        // Further lines are a program's own output, such as a traceback.
                        @let (message, output) = warning.split_once('\n').unwrap_or((warning, ""));
                        li { (prose(message)) @if !output.is_empty() { pre { (output) } } }
                    }
                }
            }
        }
    }
}

fn class(results: &Results) -> Markup {
    let lettered = !results.rubric.letters.is_empty();
    let late = results.students.iter().any(|student| student.grade.late_days > 0);
    let grades = || results.students.iter().map(|student| &student.grade);
    let penalised = grades().any(|grade| penalties(grade).next().is_some());
    let otherwise_adjusted = grades().any(|grade| !other_adjustments(grade).is_empty());
    let floored = grades().any(|grade| grade.adjustments.len() > penalties(grade).count());
    let head = html! {
        (column("Student", false))
        (column("Total", true))
        @if lettered { (column("Letter", false)) }
        (column("Status", false))
        @if late { (column("Days late", true)) }
        @if penalised { (column("Penalties", true)) }
        @for item in &results.rubric.items {
            @let bonus = if item.bonus { " (bonus)" } else { "" };
            (column(&format!("{}{bonus}", item.id), true))
        }
        @if otherwise_adjusted { (column(if floored { "Floors and rounding" } else { "Rounding" }, true)) }
    };
    let rows = html! {
        @for (number, Student { record, grade }) in results.students.iter().enumerate() {
            tr hidden[number >= STUDENT_ROWS] {
                th scope="row" {
                    a href={ "#student-" (number + 1) } { (student::name(&record.who)) }
                    @if record.who.name.is_some() { " " small { (one_line(&record.who.id)) } }
                }
                td.number { b { (grade.score) } }
                @if lettered { td { (grade.letter.as_deref().unwrap_or_default()) } }
                td { (student::status(grade.status)) }
                @if late { td.number { (grade.late_days) } }
                @if penalised {
                    td.number.penalties {
                        @if penalties(grade).next().is_some() {
                            b { (penalties(grade).map(|step| &step.marks).sum::<Points>()) }
                            @for step in penalties(grade) { " " small { (title_of(step)) } }
                        }
                    }
                }
                @for item in grade.items.iter().take(results.rubric.items.len()) {
                    td class={ "cell " (student::tone(item, &results.rubric)) } {
                        @match (&item.score, item.state) {
                            (Some(score), _) => (score),
                            (None, ItemState::NotGraded) => "not graded",
                            (None, _) => "review",
                        }
                    }
                }
                @if otherwise_adjusted {
                    @let steps = other_adjustments(grade);
                    @let reasons: Vec<String> = steps.iter().map(title_of).collect();
                    td.number.quiet title=(reasons.join("; ")) {
                        @if !steps.is_empty() { (signed(&steps.iter().map(|step| &step.marks).sum())) }
                    }
                }
            }
        }
    };
    listing("Students", STUDENT_ROWS, &head, &rows)
}

/// A floor adds marks. Every other adjustment is a penalty, even where there was nothing to lose.
fn penalties(grade: &Grade) -> impl Iterator<Item = &Adjustment> {
    grade.adjustments.iter().filter(|step| !step.marks.is_positive())
}

/// What else it takes for a row to add up to its total.
fn other_adjustments(grade: &Grade) -> Vec<Adjustment> {
    let mut steps = adjustments_shown(grade);
    steps.retain(|step| penalties(grade).all(|penalty| penalty != step));
    steps
}

/// A link that narrows the class table to the students at these `places`.
pub(super) fn students_link(places: &[usize], who: &str, words: &str) -> Markup {
    let numbers: Vec<String> = places.iter().map(|place| (place + 1).to_string()).collect();
    html! {
        @if places.is_empty() {
            (words)
        } @else {
            a href="#students" data-students=(numbers.join(" ")) data-who=(who) { (words) }
        }
    }
}

fn cases(results: &Results) -> Markup {
    let rates = statistics::case_rates(results);
    let head = html! {
        (column("Case", false))
        (column("Suite", false))
        (column("Failure rate", true))
        (column("Failed", true))
        (column("Most common cause", false))
    };
    let rows = html! {
        @for (number, rate) in rates.iter().enumerate() {
            tr hidden[number >= CASE_ROWS] {
                th scope="row" { (rate.case.name) @if rate.case.hidden { " " small { "hidden" } } }
                td { (rate.suite) }
                td.number {
                    (format!("{:.0}% ", rate.share() * 100.0))
                    (charts::bar(rate.failed.len(), rate.tried, "bad"))
                }
                @let who = format!("who failed “{}” in {}", rate.case.name, rate.suite);
                @let words = format!("{} of {}", rate.failed.len(), rate.tried);
                td.number { (students_link(&rate.failed, &who, &words)) }
                td.quiet { (prose(rate.commonest_cause().unwrap_or_default())) }
            }
        }
    };
    html! { @if !rates.is_empty() { (listing("Cases", CASE_ROWS, &head, &rows)) } }
}

/// A table that the script sorts and filters.
fn listing(title: &str, shown: usize, head: &Markup, rows: &Markup) -> Markup {
    let noun = title.to_lowercase();
    html! {
        section.card.listing id=(noun) data-rows=(shown) {
            header {
                h2 { (title) }
                p.selection hidden { span {} " " button type="button" { "Clear" } }
                input type="search" placeholder="Filter" aria-label={ "Filter the " (noun) };
            }
            div.scroll tabindex="0" role="region" aria-label=(title) {
                table { thead { tr { (head) } } tbody { (rows) } }
            }
            footer { span role="status" {} button type="button" hidden { "Show all" } }
        }
    }
}

fn column(name: &str, numeric: bool) -> Markup {
    html! { th.number[numeric] scope="col" { button type="button" { (name) } } }
}

fn drawer() -> Markup {
    html! {
        dialog #drawer aria-label="One student's marks" {
            nav {
                button #previous type="button" { "Previous " kbd { "k" } }
                button #next type="button" { "Next " kbd { "j" } }
                button #close type="button" autofocus { "Close " kbd { "Esc" } }
            }
            div #detail {}
        }
    }
}

/// Escaped text can't end a script element, and the markup holds none of its own.
fn details(results: &Results) -> Vec<PreEscaped<String>> {
    let rubric = &results.rubric;
    let allowance = EXHIBIT_BUDGET / results.students.len().max(1);
    let detail = |(number, student): (usize, &Student)| {
        html! {
            script type="text/html" id={ "detail-" (number + 1) } {
                (student::banner(student, rubric, &rubric.title))
                (student::account(student, rubric, Reader::Instructor, allowance))
            }
        }
    };
    results.students.par_iter().enumerate().map(detail).collect()
}

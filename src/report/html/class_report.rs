//! The class report: one self-contained file.
//!
//! Each student's detail is kept as text that the browser parses only when it is
//! opened, so a class of thousands loads as quickly as its table.

use std::sync::LazyLock;

use maud::{Markup, PreEscaped, html};

use super::evidence::prose;
use super::student::{self, Reader};
use super::template::Template;
use super::{charts, media, statistics};
use crate::model::text::{count, one_line};
use crate::model::{Adjustment, Grade, ItemState, Points, Results, Student};
use crate::report::{adjustment_title, adjustments_shown, bonus_suffix, signed};
use crate::results::{Part, ResultsDir};

/// The bytes of pictures and sounds that the report may hold.
const MEDIA_BUDGET: u64 = 16 << 20;
/// The bytes of evidence, shared equally among the students.
const EVIDENCE_BUDGET: usize = 24 << 20;
/// The rows that a table shows until the user clicks "Show all".
const STUDENT_ROWS: usize = 300;
const CASE_ROWS: usize = 15;
/// More warnings than this start collapsed.
const OPEN_WARNINGS: usize = 5;
/// Stands for parts that are rendered separately. No escaped text contains it.
const PLACEHOLDER: &str = "<!--part-->";

static TEMPLATE: LazyLock<Template> = LazyLock::new(|| {
    let style = include_str!("assets/class_report.css");
    Template::new(&[style], &[include_str!("assets/class_report.js")], media::EMBEDDED_SOURCES)
});

/// The instructor's report, hidden cases included.
pub fn index(results: &Results) -> Vec<Part> {
    let placeholder = PreEscaped(PLACEHOLDER.to_owned());
    let body = html! {
        main.grid.report {
            header { p.overline { "Class report" } h1 { (results.rubric.title) } }
            (warnings(&results.warnings))
            (charts::overview(results, &placeholder))
            (class(results))
            (placeholder)
            footer {
                "This report shows hidden cases: give students their pages in " code { "feedback/" }
                " instead. Sandbox: " (results.sandbox) "."
                @for (language, version) in &results.toolchains { " " (language) ": " (version) "." }
            }
        }
        (drawer())
        (placeholder)
    };
    let page = TEMPLATE.render(&format!("{}: class report", results.rubric.title), &body);
    let mut texts = page.split(PLACEHOLDER).map(|text| Part::Text(text.to_owned()));
    let mut parts = Vec::from_iter(texts.next());
    parts.push(Part::OfRun(|results, _| charts::causes(results).0));
    parts.extend(texts.next());
    parts.push(Part::OfRun(|results, _| cases(results).0));
    parts.extend(texts.next());
    parts.extend((0..results.students.len()).map(|index| Part::OfStudent(index, detail)));
    parts.push(Part::OfRun(embedded_media));
    parts.extend(texts);
    parts
}

fn embedded_media(results: &Results, dir: &ResultsDir) -> String {
    let records = results.students.iter().map(|student| &student.record);
    media::embed(records.flat_map(media::of_cases), dir, MEDIA_BUDGET).0
}

fn warnings(warnings: &[String]) -> Markup {
    html! {
        @if !warnings.is_empty() {
            details.notice open[warnings.len() <= OPEN_WARNINGS] {
                summary { b { (count(warnings.len(), "warning")) } }
                ul {
                    @for warning in warnings {
                        // Extra lines are a program's own output, such as a traceback.
                        @let (message, output) = warning.split_once('\n').unwrap_or((warning, ""));
                        li { (prose(message)) @if !output.is_empty() { pre { (output) } } }
                    }
                }
            }
        }
    }
}

fn class(results: &Results) -> Markup {
    let has_letters = !results.rubric.letters.is_empty();
    let late = results.students.iter().any(|student| student.grade.late_days > 0);
    let grades = || results.students.iter().map(|student| &student.grade);
    let has_penalties = grades().any(|grade| penalties(grade).next().is_some());
    let has_others = grades().any(|grade| !other_adjustments(grade).is_empty());
    let has_floors = grades().any(|grade| grade.adjustments.len() > penalties(grade).count());
    let head = html! {
        (column("Student", false))
        (column("Total", true))
        @if has_letters { (column("Letter", false)) }
        (column("Status", false))
        @if late { (column("Days late", true)) }
        @if has_penalties { (column("Penalties", true)) }
        @for item in &results.rubric.items {
            (column(&format!("{}{}", item.id, bonus_suffix(item.bonus)), true))
        }
        @if has_others { (column(if has_floors { "Floors and rounding" } else { "Rounding" }, true)) }
    };
    let rows = html! {
        @for (number, Student { record, grade }) in results.students.iter().enumerate() {
            tr hidden[number >= STUDENT_ROWS] {
                th scope="row" {
                    a href={ "#student-" (number + 1) } { (student::name(&record.who)) }
                    @if record.who.name.is_some() { " " small { (one_line(&record.who.id)) } }
                }
                td.number { b { (grade.score) } }
                @if has_letters { td { (grade.letter.as_deref().unwrap_or_default()) } }
                td { (student::status(grade.status)) }
                @if late { td.number { (grade.late_days) } }
                @if has_penalties {
                    td.number.penalties {
                        @if penalties(grade).next().is_some() {
                            b { (penalties(grade).map(|it| &it.marks).sum::<Points>()) }
                            @for it in penalties(grade) { " " small { (adjustment_title(it)) } }
                        }
                    }
                }
                @for item in grade.items.iter().take(results.rubric.items.len()) {
                    td class={ "item-score " (student::tone(item, &results.rubric)) } {
                        @match (&item.score, item.state) {
                            (Some(score), _) => (score),
                            (None, ItemState::NotGraded) => "not graded",
                            (None, _) => "review",
                        }
                    }
                }
                @if has_others {
                    @let adjustments = other_adjustments(grade);
                    @let reasons: Vec<String> = adjustments.iter().map(adjustment_title).collect();
                    td.number.quiet title=(reasons.join("; ")) {
                        @if !adjustments.is_empty() { (signed(&adjustments.iter().map(|it| &it.marks).sum())) }
                    }
                }
            }
        }
    };
    data_table("Students", STUDENT_ROWS, &head, &rows)
}

/// A floor adds marks. Every other adjustment is a penalty, even where there was nothing to lose.
fn penalties(grade: &Grade) -> impl Iterator<Item = &Adjustment> {
    grade.adjustments.iter().filter(|it| !it.marks.is_positive())
}

/// The other adjustments that a row needs to add up to its total.
fn other_adjustments(grade: &Grade) -> Vec<Adjustment> {
    let mut adjustments = adjustments_shown(grade);
    adjustments.retain(|it| penalties(grade).all(|penalty| penalty != it));
    adjustments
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
                    (format!("{:.0}% ", rate.failure_rate() * 100.0))
                    (charts::bar(rate.failed.len(), rate.tried, "bad"))
                }
                @let who = format!("who failed “{}” in {}", rate.case.name, rate.suite);
                @let text = format!("{} of {}", rate.failed.len(), rate.tried);
                td.number { (charts::students_link(&rate.failed, &who, &text)) }
                td.quiet { (prose(rate.most_common_cause().unwrap_or_default())) }
            }
        }
    };
    html! { @if !rates.is_empty() { (data_table("Cases", CASE_ROWS, &head, &rows)) } }
}

/// A table that the script sorts and filters.
fn data_table(title: &str, shown: usize, head: &Markup, rows: &Markup) -> Markup {
    let noun = title.to_lowercase();
    html! {
        section.card.data-table id=(noun) data-rows=(shown) {
            header.row {
                h2 { (title) }
                p.selection hidden { span {} " " button type="button" { "Clear" } }
                input type="search" placeholder="Filter" aria-label={ "Filter the " (noun) };
            }
            div.scroll tabindex="0" role="region" aria-label=(title) {
                table { thead { tr { (head) } } tbody { (rows) } }
            }
            footer.row { span role="status" {} button type="button" hidden { "Show all" } }
        }
    }
}

fn column(name: &str, numeric: bool) -> Markup {
    html! { th.number[numeric] scope="col" { button type="button" { (name) } } }
}

fn drawer() -> Markup {
    html! {
        dialog #drawer aria-label="One student's marks" {
            nav.row {
                button #previous type="button" { "Previous " kbd { "k" } }
                button #next type="button" { "Next " kbd { "j" } }
                button #close .end type="button" autofocus { "Close " kbd { "Esc" } }
            }
            div #detail {}
        }
    }
}

/// Escaped text can't end a script element, and our markup contains no script element.
fn detail(results: &Results, index: usize) -> String {
    let (student, budget) = (&results.students[index], EVIDENCE_BUDGET / results.students.len());
    let script = html! {
        script type="text/html" id={ "detail-" (index + 1) } {
            (student::report(student, &results.rubric, Reader::Instructor, budget))
        }
    };
    script.0
}

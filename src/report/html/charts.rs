//! The top of the class report: its summary figures and three small charts.

use maud::{Markup, html};

use super::evidence::prose;
use super::statistics::{self, BINS};
use crate::model::text::count;
use crate::model::{GradeStatus, Results, Source};

const CAUSES_SHOWN: usize = 50;

/// The histogram's drawing area, in its own units.
const BAR_WIDTH: usize = 36;
const BAR_HEIGHT: usize = 190;
const MARGIN: usize = 20;

/// `causes` is the markup of [`causes`], or a placeholder for it.
pub fn overview(results: &Results, causes: &Markup) -> Markup {
    let totals = statistics::totals(results);
    html! {
        (summary(results, &totals))
        div.grid.charts {
            section.card {
                h2 { "Totals" }
                (histogram(&totals, results.rubric.max.to_f64()))
            }
            section.card { h2 { "Items fully met" } (items(results)) }
            section.card { h2 { "Most common failures" } (causes) }
        }
    }
}

fn summary(results: &Results, totals: &[f64]) -> Markup {
    let grades = || results.students.iter().map(|student| &student.grade);
    let count_with = |status| grades().filter(|grade| grade.status == status).count();
    let full =
        grades().filter(|it| it.status == GradeStatus::Graded && it.score >= results.rubric.max);
    let averages = [("Median", statistics::median(totals)), ("Mean", statistics::mean(totals))];
    let (pending, ungraded) =
        (count_with(GradeStatus::NeedsReview), count_with(GradeStatus::NotGraded));
    html! {
        dl.grid.summary {
            div.card { dt.caption { "Students" } dd { (results.students.len()) } }
            @for (name, value) in averages {
                div.card {
                    dt.caption { (name) @if pending > 0 { " so far" } }
                    dd { (value.map_or("–".into(), format_number)) small { " / " (results.rubric.max) } }
                }
            }
            div.card { dt.caption { "Full marks" } dd { (full.count()) } }
            div.card.wait[pending > 0] { dt.caption { "Need review" } dd { (pending) } }
            @if ungraded > 0 { div.card.bad { dt.caption { "Not graded" } dd { (ungraded) } } }
        }
    }
}

/// Rounds to at most two decimal places.
fn format_number(value: f64) -> String {
    ((value * 100.0).round() / 100.0).to_string()
}

fn histogram(totals: &[f64], max: f64) -> Markup {
    let bins = statistics::histogram(totals, max);
    let tallest = bins.iter().copied().max().unwrap_or(0).max(1);
    // Bonus marks can take a total past the last edge.
    let has_more = totals.last().is_some_and(|highest| *highest > max);
    let suffix = |bin| if bin == BINS && has_more { "+" } else { "" };
    let edge = |bin: usize| format_number(max * bin as f64 / BINS as f64) + suffix(bin);
    let text = |bin| format!("{} to {}: {}", edge(bin), edge(bin + 1), count(bins[bin], "student"));
    let label = (0..BINS).map(text).collect::<Vec<_>>().join("; ");
    let (width, baseline) = (BINS * BAR_WIDTH + 2 * MARGIN, MARGIN + BAR_HEIGHT);
    html! {
        svg.histogram viewBox={ "0 0 " (width) " " (baseline + MARGIN) } role="img" aria-label=(label) {
            @for (bin, &students) in bins.iter().enumerate().filter(|(_, size)| **size > 0) {
                @let height = (students * BAR_HEIGHT).div_ceil(tallest);
                @let (left, top) = (MARGIN + bin * BAR_WIDTH, baseline - height);
                rect x=(left + 2) y=(top) width=(BAR_WIDTH - 4) height=(height) rx="3" {
                    title { (text(bin)) }
                }
                text x=(left + BAR_WIDTH / 2) y=(top - 5) { (students) }
            }
            line x1=(MARGIN) x2=(width - MARGIN) y1=(baseline) y2=(baseline) {}
            @for bin in (0..=BINS).step_by(2) {
                text.quiet x=(MARGIN + bin * BAR_WIDTH) y=(baseline + 16) { (edge(bin)) }
            }
        }
    }
}

fn items(results: &Results) -> Markup {
    let optional = Source::Manual { optional: true };
    let class = results.students.len();
    html! {
        ul.bars tabindex="0" aria-label="Items fully met" {
            @for item in results.rubric.items.iter().filter(|it| it.source != optional) {
                @let (met, decided) = statistics::met(results, item);
                li {
                    span { (item.title) @if item.bonus { " (bonus)" } }
                    span.quiet {
                        (met) " of " (class)
                        @if decided < class { ", " (class - decided) " undecided" }
                    }
                    (bar(met, class, "good"))
                }
            }
        }
    }
}

pub fn causes(results: &Results) -> Markup {
    let causes = statistics::causes(results);
    html! {
        @if causes.is_empty() { p.quiet { "No case failed." } }
        ul.bars tabindex="0" aria-label="Most common failures" {
            @for (cause, students) in causes.iter().take(CAUSES_SHOWN) {
                li {
                    span { (prose(cause)) }
                    @let text = count(students.len(), "student");
                    (students_link(students, &format!("with the failure “{cause}”"), &text))
                    (bar(students.len(), results.students.len(), "bad"))
                }
            }
        }
    }
}

/// A bar that repeats the figure beside it, so it is hidden from screen readers.
pub fn bar(part: usize, whole: usize, tone: &str) -> Markup {
    html! { progress class=(tone) value=(part) max=(whole.max(1)) aria-hidden="true" {} }
}

/// A link that filters the class table to the students at `indexes`.
pub fn students_link(indexes: &[usize], who: &str, text: &str) -> Markup {
    if indexes.is_empty() {
        return html! { (text) };
    }
    let numbers: Vec<String> = indexes.iter().map(|index| (index + 1).to_string()).collect();
    html! { a href="#students" data-students=(numbers.join(" ")) data-who=(who) { (text) } }
}

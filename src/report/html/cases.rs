//! Draws the cases of one suite: what failed first, then what passed.

use maud::{Markup, PreEscaped, html};

use super::exhibit;
use crate::model::text::count;
use crate::model::{CaseResult, Record, Standing, SuiteResult, Verdict};

/// Which cases of a suite to draw, and how much of them.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    /// Only the cases with this tag.
    pub tag: Option<&'a str>,
    /// The bytes of markup after which cases are listed without their exhibits.
    pub allowance: usize,
}

impl Selection<'_> {
    pub const ALL: Selection<'static> = Selection { tag: None, allowance: usize::MAX };

    pub fn takes(&self, case: &CaseResult) -> bool {
        self.tag.is_none_or(|tag| case.tags.iter().any(|own| own == tag))
    }
}

pub fn suite(suite: &SuiteResult, record: &Record, selection: Selection) -> Markup {
    let cases = suite.cases.iter().filter(|case| selection.takes(case));
    let (passed, others): (Vec<_>, Vec<_>) = cases.partition(|case| case.outcome.passed());
    let total = passed.len() + others.len();
    let (told, plain): (Vec<_>, Vec<_>) =
        others.iter().chain(&passed).partition(|case| has_story(case));
    let (plain_passed, plain_others): (Vec<_>, Vec<_>) =
        plain.into_iter().partition(|case: &&CaseResult| case.outcome.passed());
    html! {
        section.suite {
            header {
                h3 { (suite.name) }
                @if let Some(function) = &suite.function { code { (function) "()" } }
                span.quiet { (passed.len()) " of " (count(total, "case")) " passed" }
            }
            @if let Some(trouble) = &suite.trouble {
                div.trouble { strong { (trouble.cause) } (exhibit::failure(trouble, record)) }
            }
            (stories(&told, record, selection.allowance))
            @for alike in plain_others.chunk_by(|a, b| heading(a) == heading(b)) { (roll(alike)) }
            @if !plain_passed.is_empty() { (roll(&plain_passed)) }
        }
    }
}

/// Whether there is more to say of a case than its verdict.
fn has_story(case: &CaseResult) -> bool {
    let outcome = &case.outcome;
    let told = outcome.failure.is_some() || outcome.remark.is_some() || case.hint.is_some();
    told || !outcome.exhibits.is_empty()
}

/// The first case that did not pass starts open.
fn stories(cases: &[&CaseResult], record: &Record, allowance: usize) -> Markup {
    let mut page = String::new();
    for (index, case) in cases.iter().enumerate() {
        let open = index == 0 && !case.outcome.passed();
        let room = page.len() < allowance;
        page.push_str(&story(case, record, open, room).0);
    }
    PreEscaped(page)
}

fn story(case: &CaseResult, record: &Record, open: bool, room: bool) -> Markup {
    let outcome = &case.outcome;
    let gist = outcome.failure.as_ref().map(|failure| &failure.cause).or(outcome.remark.as_ref());
    let summary = html! {
        (badge(case)) " " b { (case.name) }
        @if case.hidden { " " small { "hidden" } }
        @if let Some(gist) = gist { " " span.quiet { (gist) } }
    };
    let body = html! {
        @if room {
            @if let Some(reason) = heading(case).2 { p.advice { (reason) } }
            @if let Some(hint) = &case.hint { p.hint { b { "Hint: " } (hint) } }
            @if let Some(failure) = &outcome.failure { (exhibit::failure(failure, record)) }
            (exhibit::exhibits(&outcome.exhibits, record))
        }
    };
    html! {
        @if body.0.is_empty() {
            p.case.cut[!room] { (summary) }
        } @else {
            details.case open[open] { summary { (summary) } div { (body) } }
        }
    }
}

/// Cases with the same heading and nothing more to tell, as a list of names.
fn roll(cases: &[&CaseResult]) -> Markup {
    html! {
        details.case {
            summary {
                (badge(cases[0])) " " b { (count(cases.len(), "case")) }
                @if let Some(reason) = heading(cases[0]).2 { " " span.quiet { (reason) } }
            }
            ul.names { @for case in cases { li { (case.name) } } }
        }
    }
}

fn badge(case: &CaseResult) -> Markup {
    let (tone, words, _) = heading(case);
    html! { span class={ "badge " (tone) } { (words) } }
}

/// The tone and the words of a case's badge, and why it has no verdict if it has none.
fn heading(case: &CaseResult) -> (&'static str, &'static str, Option<&str>) {
    match (&case.outcome.standing, case.outcome.verdict) {
        (Standing::Unsure(reason), _) => ("wait", "for a person", Some(reason)),
        (Standing::Fault(reason), _) => ("wait", "not graded", Some(reason)),
        (Standing::Withheld, _) => ("plain", "withheld", None),
        (Standing::Decided, Verdict::Pass) => ("good", Verdict::Pass.words(), None),
        (Standing::Decided, verdict) => ("bad", verdict.words(), None),
    }
}

//! Draws the cases of one suite: what failed first, then what passed.
//!
//! Each cause of failure is shown by its first case, with the others folded beneath it.

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};

use super::exhibit::{self, prose};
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

/// What the cases that are drawn together have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Heading<'a> {
    tone: &'static str,
    badge: &'static str,
    /// The cause of failure, or why there is no verdict.
    gist: Option<&'a str>,
    hint: Option<&'a str>,
}

impl<'a> Heading<'a> {
    fn of(case: &'a CaseResult) -> Self {
        let outcome = &case.outcome;
        let cause = outcome.failure.as_ref().map(|failure| &failure.cause);
        let (tone, badge, gist) = match (&outcome.standing, outcome.verdict) {
            (Standing::Unsure(reason), _) => ("wait", "for a person", Some(reason)),
            (Standing::Fault(reason), _) => ("wait", "not graded", Some(reason)),
            (Standing::Withheld, _) => ("plain", "withheld", None),
            (Standing::Decided, Verdict::Pass) => ("good", Verdict::Pass.words(), None),
            (Standing::Decided, verdict) => ("bad", verdict.words(), cause),
        };
        let gist = gist.map(String::as_str).filter(|gist| *gist != badge);
        Self { tone, badge, gist, hint: case.hint.as_deref() }
    }

    fn around(&self, title: &Markup) -> Markup {
        html! {
            span class={ "badge " (self.tone) } { (self.badge) } " " (title)
            @if let Some(gist) = self.gist { span.quiet { ": " (prose(gist)) } }
        }
    }

    fn hint(&self) -> Markup {
        html! { @if let Some(hint) = self.hint { p.hint { b { "Hint: " } (prose(hint)) } } }
    }
}

pub fn suite(suite: &SuiteResult, record: &Record, selection: Selection) -> Markup {
    let mut cases: Vec<_> = suite.cases.iter().filter(|case| selection.takes(case)).collect();
    cases.sort_by_key(|case| case.outcome.passed());
    let passed = cases.iter().filter(|case| case.outcome.passed()).count();
    let mut painter = Painter { record, room: selection.allowance };
    html! {
        section.suite {
            header {
                h3 { (suite.name) }
                @if let Some(function) = &suite.function { code { (function) "()" } }
                span.quiet { (passed) " of " (count(cases.len(), "case")) " passed" }
            }
            @if let Some(trouble) = &suite.trouble {
                div.trouble { strong { (prose(&trouble.cause)) } (exhibit::failure(trouble, record)) }
            }
            @for (place, (heading, alike)) in grouped(&cases).iter().enumerate() {
                (painter.group(heading, alike, place == 0))
            }
        }
    }
}

/// In the order of each group's first case.
fn grouped<'a>(cases: &[&'a CaseResult]) -> Vec<(Heading<'a>, Vec<&'a CaseResult>)> {
    let mut groups: Vec<(Heading, Vec<&CaseResult>)> = Vec::new();
    let mut places = HashMap::new();
    for case in cases {
        let heading = Heading::of(case);
        let place = *places.entry(heading).or_insert_with(|| {
            groups.push((heading, Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(case);
    }
    groups
}

struct Painter<'a> {
    record: &'a Record,
    /// The bytes left for exhibits.
    room: usize,
}

impl Painter<'_> {
    fn group(&mut self, heading: &Heading, cases: &[&CaseResult], open: bool) -> Markup {
        let (first, rest) = (cases[0], &cases[1..]);
        if first.outcome.passed() || !has_story(first) {
            let noun = if cases.iter().all(|case| case.hidden) { "hidden case" } else { "case" };
            let title = html! { b { (count(cases.len(), noun)) } };
            return html! {
                details.case {
                    summary { (heading.around(&title)) }
                    div { (heading.hint()) (self.list(cases)) }
                }
            };
        }
        let title = html! { (name(first)) @if !rest.is_empty() { " and " (rest.len()) " more" } };
        html! {
            details.case open[open] {
                summary { (heading.around(&title)) }
                div {
                    (heading.hint())
                    (self.story(first))
                    @if !rest.is_empty() {
                        details.more {
                            summary { (count(rest.len(), "more case")) " like this" }
                            div { (self.list(rest)) }
                        }
                    }
                }
            }
        }
    }

    /// Each case that has more to tell, folded, and then the bare names of the others.
    fn list(&mut self, cases: &[&CaseResult]) -> Markup {
        let mut told = String::new();
        let mut bare = Vec::new();
        let mut cut = false;
        for case in cases {
            if has_story(case) && self.room > 0 {
                let story =
                    html! { details.more { summary { (name(case)) } div { (self.story(case)) } } };
                told.push_str(&story.0);
            } else {
                cut |= has_story(case);
                bare.push(case);
            }
        }
        html! {
            (PreEscaped(told))
            @if !bare.is_empty() { ul.names { @for case in bare { li { (case.name) } } } }
            @if cut { (left_out()) }
        }
    }

    fn story(&mut self, case: &CaseResult) -> Markup {
        if self.room == 0 {
            return left_out();
        }
        let outcome = &case.outcome;
        let story = html! {
            @if let Some(remark) = &outcome.remark { p.advice { (prose(remark)) } }
            @if let Some(failure) = &outcome.failure {
                // The heading of an undecided case has the doubt in the place of the cause.
                @if !outcome.standing.is_decided() { p.advice { (prose(&failure.cause)) } }
                (exhibit::failure(failure, self.record))
            }
            (exhibit::exhibits(&outcome.exhibits, self.record))
        };
        self.room = self.room.saturating_sub(story.0.len());
        story
    }
}

/// Whether there is more to say of a case than its heading.
fn has_story(case: &CaseResult) -> bool {
    let outcome = &case.outcome;
    let shown =
        outcome.failure.as_ref().is_some_and(|it| it.advice.is_some() || !it.exhibits.is_empty());
    shown || outcome.remark.is_some() || !outcome.exhibits.is_empty()
}

fn name(case: &CaseResult) -> Markup {
    html! { b { (case.name) } @if case.hidden { " " small { "(hidden)" } } }
}

fn left_out() -> Markup {
    html! { p.quiet { "This report has no room for the details; " code { "markwell review" } " has them." } }
}

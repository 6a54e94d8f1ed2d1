//! Draws the cases of one suite: what failed first, then what passed.
//!
//! Each cause of failure is shown by its first case, with the others folded beneath it.

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};

use super::evidence::{self, prose};
use super::student::Reader;
use crate::model::text::{count, one_line, sentence};
use crate::model::{
    CaseResult, Counterexample, Evidence, Status, SubmissionResult, SuiteResult, Verdict,
};
use crate::report::{ABOUT_COUNTEREXAMPLE, tally};

/// How many hints of one group of hidden cases are shown unfolded.
const OPEN_HINTS: usize = 3;

/// Which cases of a suite to draw, and how much of them.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    /// Only the cases with this tag.
    pub tag: Option<&'a str>,
    /// The bytes of markup after which cases are listed without their exhibits.
    pub allowance: usize,
    pub reader: Reader,
}

impl Selection<'_> {
    pub const ALL: Selection<'static> =
        Selection { tag: None, allowance: usize::MAX, reader: Reader::Instructor };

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
    /// Hidden cases that did not pass are listed apart from the visible ones.
    hidden: bool,
}

impl<'a> Heading<'a> {
    fn of(case: &'a CaseResult) -> Self {
        let outcome = &case.outcome;
        let cause = outcome.failure.as_ref().map(|failure| &failure.cause);
        let (tone, badge, gist) = match (&outcome.status, outcome.verdict) {
            (Status::NeedsReview(reason), _) => ("wait", "manual review", Some(reason)),
            (Status::GraderError(reason), _) => ("wait", "not graded", Some(reason)),
            (Status::Withheld, _) => ("plain", "withheld", None),
            (Status::Final, Verdict::Pass) => ("good", Verdict::Pass.words(), None),
            (Status::Final, verdict) => ("bad", verdict.words(), cause),
        };
        let gist = gist.map(String::as_str).filter(|gist| *gist != badge);
        Self { tone, badge, gist, hidden: case.hidden && !outcome.passed() }
    }

    fn around(&self, title: &Markup) -> Markup {
        html! {
            span class={ "badge " (self.tone) } { (self.badge) } " " (title)
            @if let Some(gist) = self.gist { span.quiet { ": " (prose(gist)) } }
        }
    }
}

pub fn suite(suite: &SuiteResult, record: &SubmissionResult, selection: Selection) -> Markup {
    let mut cases: Vec<_> = suite.cases.iter().filter(|case| selection.takes(case)).collect();
    cases.sort_by_key(|case| (case.outcome.passed(), case.hidden));
    let passed = cases.iter().filter(|case| case.outcome.passed()).count();
    let anchor = suite_anchor(suite, record);
    let Selection { allowance: room, reader, .. } = selection;
    let mut painter = Painter { suite, record, reader, room };
    html! {
        section.suite id=(anchor) {
            header {
                h3 { (suite.name) }
                @if let Some(file) = record.file_for(&suite.program) { code { (one_line(file)) } }
                @if let Some(function) = suite.function() {
                    span { "function " code { (one_line(function)) } }
                }
                span.quiet { (tally(&cases)) }
            }
            @if let Some(suite_failure) = &suite.suite_failure {
                div.trouble { strong { (prose(&suite_failure.cause)) } (evidence::failure(suite_failure, record)) }
            }
            @if let Some(example) = record.counterexample(&suite.name).filter(|_| passed < cases.len()) {
                (counterexample(example, record))
            }
            @for (place, (heading, alike)) in grouped(&cases).iter().enumerate() {
                (painter.group(heading, alike, place == 0))
            }
        }
    }
}

/// A link to the cases that `tag` picks, if they add anything to an item's evidence.
pub(super) fn link(
    suite: &SuiteResult,
    record: &SubmissionResult,
    tag: Option<&str>,
    met: bool,
) -> Markup {
    let selection = Selection { tag, ..Selection::ALL };
    let told = || suite.cases.iter().filter(|case| selection.takes(case) && has_story(case));
    let failed = told().find(|case| !case.outcome.passed());
    let case = failed.or_else(|| told().find(|case| met && has_transcript(case)));
    let (anchor, words) = match case {
        Some(case) if has_transcript(case) => {
            (case_anchor(suite, record, case), "See the transcript")
        }
        _ if met => return html! {},
        _ if record.counterexample(&suite.name).is_some() => {
            (suite_anchor(suite, record), "See an input that fails")
        }
        Some(case) => (case_anchor(suite, record, case), "See the cases"),
        None => (suite_anchor(suite, record), "See the cases"),
    };
    html! { a.jump href={ "#" (anchor) } { (words) } }
}

fn suite_anchor(suite: &SuiteResult, record: &SubmissionResult) -> String {
    let place = record.suites.iter().position(|other| other.name == suite.name);
    format!("suite-{}", place.unwrap_or_default() + 1)
}

fn case_anchor(suite: &SuiteResult, record: &SubmissionResult, case: &CaseResult) -> String {
    let place = suite.cases.iter().position(|other| std::ptr::eq(other, case));
    format!("{}-case-{}", suite_anchor(suite, record), place.unwrap_or_default() + 1)
}

fn counterexample(example: &Counterexample, record: &SubmissionResult) -> Markup {
    let verdict = example.verdict.words();
    let gist = Some(example.failure.cause.as_str()).filter(|cause| *cause != verdict);
    let heading = Heading { tone: "bad", badge: verdict, gist, hidden: false };
    html! {
        details.case.counterexample open {
            summary { (heading.around(&html! { b { "An input that fails" } })) }
            div {
                p.quiet { (ABOUT_COUNTEREXAMPLE) }
                (evidence::evidence(&[example.input.exhibit()], record))
                (evidence::failure(&example.failure, record))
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
    suite: &'a SuiteResult,
    record: &'a SubmissionResult,
    reader: Reader,
    /// The bytes left for exhibits.
    room: usize,
}

impl Painter<'_> {
    fn group(&mut self, heading: &Heading, cases: &[&CaseResult], open: bool) -> Markup {
        let (first, rest) = (cases[0], &cases[1..]);
        let noun = if cases.iter().all(|case| case.hidden) { "hidden case" } else { "case" };
        let title = html! { b { (count(cases.len(), noun)) } };
        let unnamed = |case: &&CaseResult| case.hidden && self.reader == Reader::Student;
        if cases.iter().all(unnamed) {
            return html! { div.case.unnamed { p { (heading.around(&title)) } (hints(cases)) } };
        }
        if first.outcome.passed() || !has_story(first) {
            return html! {
                details.case {
                    summary { (heading.around(&title)) }
                    div { (self.list(cases)) }
                }
            };
        }
        let title = html! { (name(first)) @if !rest.is_empty() { " and " (rest.len()) " more" } };
        html! {
            details.case open[open] {
                summary { (heading.around(&title)) }
                div id=(case_anchor(self.suite, self.record, first)) {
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
        let mut unnamed = 0;
        for case in cases {
            if case.hidden && self.reader == Reader::Student {
                unnamed += 1;
            } else if has_story(case) && self.room > 0 {
                let anchor = case_anchor(self.suite, self.record, case);
                let story = html! {
                    details.more { summary { (name(case)) } div id=(anchor) { (self.story(case)) } }
                };
                told.push_str(&story.0);
            } else {
                cut |= has_story(case);
                bare.push(*case);
            }
        }
        html! {
            (PreEscaped(told))
            @if !bare.is_empty() || unnamed > 0 {
                ul.names {
                    @for case in &bare { li { (case.name) } }
                    @if unnamed > 0 { li { (count(unnamed, "hidden case")) } }
                }
            }
            (hints(&bare))
            @if cut { (left_out()) }
        }
    }

    fn story(&mut self, case: &CaseResult) -> Markup {
        if self.room == 0 {
            return left_out();
        }
        let outcome = &case.outcome;
        let story = html! {
            (hints(&[case]))
            @if let Some(remark) = &outcome.remark { p.advice { (prose(&sentence(remark))) } }
            @if let Some(failure) = &outcome.failure {
                // The heading of an undecided case has the doubt in the place of the cause.
                @if !outcome.status.is_final() { p.advice { (prose(&sentence(&failure.cause))) } }
                (evidence::failure(failure, self.record))
            }
            (evidence::evidence(&outcome.evidence, self.record))
        };
        self.room = self.room.saturating_sub(story.0.len());
        story
    }
}

/// Each different hint once, starting with the one that most of the cases have.
fn hints(cases: &[&CaseResult]) -> Markup {
    let mut hints: Vec<(&str, usize)> = Vec::new();
    for hint in cases.iter().filter_map(|case| case.hint.as_deref()) {
        match hints.iter_mut().find(|(other, _)| *other == hint) {
            Some((_, times)) => *times += 1,
            None => hints.push((hint, 1)),
        }
    }
    hints.sort_by_key(|(_, times)| std::cmp::Reverse(*times));
    let draw = |hints: &[(&str, usize)]| {
        html! {
            @for (hint, times) in hints {
                p.hint {
                    b { "Hint" @if *times < cases.len() { " for " (count(*times, "case")) } ": " }
                    (prose(hint))
                }
            }
        }
    };
    let (open, folded) = hints.split_at(hints.len().min(OPEN_HINTS));
    html! {
        (draw(open))
        @if !folded.is_empty() {
            details.more { summary { (count(folded.len(), "more hint")) } div { (draw(folded)) } }
        }
    }
}

fn has_transcript(case: &CaseResult) -> bool {
    let failure = case.outcome.failure.iter().flat_map(|failure| &failure.evidence);
    failure.chain(&case.outcome.evidence).any(|it| matches!(it, Evidence::Transcript { .. }))
}

/// Whether there is more to say of a case than its heading.
fn has_story(case: &CaseResult) -> bool {
    let outcome = &case.outcome;
    let shown =
        outcome.failure.as_ref().is_some_and(|it| it.advice.is_some() || !it.evidence.is_empty());
    shown || outcome.remark.is_some() || !outcome.evidence.is_empty()
}

fn name(case: &CaseResult) -> Markup {
    html! { b { (case.name) } @if case.hidden { " " small { "(hidden)" } } }
}

fn left_out() -> Markup {
    html! { p.quiet { "This report has no room for the details; " code { "markwell review" } " has them." } }
}

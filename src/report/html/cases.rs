//! Renders the cases of one suite, failures first.
//!
//! Cases with the same cause form a group: the first is shown, and the others are collapsed.

use maud::{Markup, PreEscaped, html};

use super::evidence::{self, prose};
use crate::model::text::{count, one_line, sentence};
use crate::model::{
    CaseResult, Counterexample, Evidence, Item, ItemGrade, Rubric, Source, Status,
    SubmissionResult, SuiteResult, Verdict, group,
};
use crate::report::{ABOUT_COUNTEREXAMPLE, case_summary, memory_view};

/// How many hints of one group of hidden cases are shown expanded.
const OPEN_HINTS: usize = 3;

/// Which cases of a suite to render, and how much of them.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    /// Only the cases with this tag.
    pub tag: Option<&'a str>,
    /// The bytes of markup after which cases are listed without their evidence.
    pub budget: usize,
    /// Whether hidden cases are listed by name. For students they are only counted.
    pub show_hidden: bool,
    pub results: Shown,
}

/// Which results of the cases to render.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    /// The verdicts, and then any memory results.
    All,
    Memory,
}

impl<'a> Selection<'a> {
    pub const ALL: Self =
        Self { tag: None, budget: usize::MAX, show_hidden: true, results: Shown::All };

    /// The suite that grades `item`, and the item's cases in it.
    pub fn of_item(
        item: &'a Item,
        record: &'a SubmissionResult,
    ) -> Option<(&'a SuiteResult, Self)> {
        let Source::Cases { suite, tag, .. } = &item.source else { return None };
        let results = if item.memory { Shown::Memory } else { Shown::All };
        Some((record.suite(suite)?, Self { tag: tag.as_deref(), results, ..Self::ALL }))
    }

    pub fn cases(self, suite: &SuiteResult) -> impl Iterator<Item = &CaseResult> {
        let has_tag = |case: &CaseResult, tag| case.tags.iter().any(|it| it == tag);
        suite.cases.iter().filter(move |case| self.tag.is_none_or(|tag| has_tag(case, tag)))
    }
}

/// What the cases of one group have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Heading<'a> {
    tone: &'static str,
    badge: &'static str,
    /// The cause of failure, or why there is no verdict.
    reason: Option<&'a str>,
    /// Hidden cases that did not pass are listed apart from the visible ones.
    hidden: bool,
    credit: Option<String>,
}

impl<'a> Heading<'a> {
    fn of(case: &'a CaseResult) -> Self {
        let outcome = &case.outcome;
        let cause = outcome.failure.as_ref().map(|failure| &failure.cause);
        let (tone, badge, reason) = match (&outcome.status, outcome.verdict) {
            (Status::NeedsReview(reason), _) => ("wait", "manual review", Some(reason)),
            (Status::GraderError(reason), _) => ("wait", "not graded", Some(reason)),
            (Status::Withheld, _) => ("plain", "withheld", None),
            (Status::Final, Verdict::Pass) => ("good", Verdict::Pass.label(), None),
            (Status::Final, verdict) => ("bad", verdict.label(), cause),
        };
        let reason = reason.map(String::as_str).filter(|reason| *reason != badge);
        Self {
            tone,
            badge,
            reason,
            hidden: case.hidden && !outcome.passed(),
            credit: outcome.credit_text(),
        }
    }

    fn render(&self, title: &Markup) -> Markup {
        html! {
            span class={ "badge " (self.tone) } { (self.badge) } " " (title)
            @if let Some(reason) = self.reason { span.quiet { ": " (prose(reason)) } }
            @if let Some(credit) = &self.credit { " " span.badge.plain { (credit) } }
        }
    }
}

pub fn suite(suite: &SuiteResult, record: &SubmissionResult, selection: Selection) -> Markup {
    let Some(memory) = memory_view(suite) else { return section(suite, record, selection) };
    let selection = Selection { budget: selection.budget / 2, ..selection };
    html! {
        @if selection.results == Shown::All { (section(suite, record, selection)) }
        (section(&memory, record, selection))
    }
}

fn section(suite: &SuiteResult, record: &SubmissionResult, selection: Selection) -> Markup {
    let mut cases: Vec<_> = selection.cases(suite).collect();
    cases.sort_by_key(|case| (case.outcome.passed(), case.hidden));
    let passed = cases.iter().filter(|case| case.outcome.passed()).count();
    let groups = group(cases.iter().map(|case| (Heading::of(case), *case)));
    let mut renderer = CaseRenderer { suite, record, selection };
    html! {
        section.suite.card id=(suite_anchor(suite, record)) {
            header.row {
                h3 { (suite.title()) }
                @if let Some(file) = record.file_for(&suite.program) { code { (one_line(file)) } }
                @if let Some(function) = suite.function() {
                    span { "function " code { (one_line(function)) } }
                }
                span.quiet.end { (case_summary(&cases)) }
            }
            @if let Some(failure) = &suite.suite_failure {
                div.suite-failure { strong { (prose(&failure.cause)) } (evidence::failure(failure, record)) }
            }
            @if let Some(example) = record.counterexample(&suite.name).filter(|_| passed < cases.len() && !suite.is_memory_view()) {
                (counterexample(example, record))
            }
            @for (index, (heading, members)) in groups.iter().enumerate() {
                (renderer.group(heading, members, index == 0))
            }
        }
    }
}

/// A link to an item's cases, if they add anything to its evidence.
pub fn link(item: &ItemGrade, rubric: &Rubric, record: &SubmissionResult) -> Option<Markup> {
    let (suite, selection) = Selection::of_item(item.target.item(rubric)?, record)?;
    record.file_for(&suite.program)?;
    let met = item.met == Some(true);
    if let Some(memory) = memory_view(suite).filter(|_| selection.results == Shown::Memory) {
        let anchor = suite_anchor(&memory, record);
        return (!met).then(|| html! { a.jump href={ "#" (anchor) } { "See the memory check" } });
    }
    let detailed = || selection.cases(suite).filter(|case| has_details(case));
    let failed = detailed().find(|case| !case.outcome.passed());
    let case = failed.or_else(|| detailed().find(|case| met && has_transcript(case)));
    let (anchor, text) = match case {
        Some(case) if has_transcript(case) => {
            (case_anchor(suite, record, case), "See the transcript")
        }
        _ if met => return None,
        _ if record.counterexample(&suite.name).is_some() => {
            (suite_anchor(suite, record), "See an input that fails")
        }
        Some(case) => (case_anchor(suite, record, case), "See the cases"),
        None => (suite_anchor(suite, record), "See the cases"),
    };
    Some(html! { a.jump href={ "#" (anchor) } { (text) } })
}

fn suite_anchor(suite: &SuiteResult, record: &SubmissionResult) -> String {
    let index = record.suites.iter().position(|other| other.name == suite.name);
    let prefix = if suite.is_memory_view() { "memory" } else { "suite" };
    format!("{prefix}-{}", index.unwrap_or_default() + 1)
}

fn case_anchor(suite: &SuiteResult, record: &SubmissionResult, case: &CaseResult) -> String {
    let index = suite.cases.iter().position(|other| std::ptr::eq(other, case));
    format!("{}-case-{}", suite_anchor(suite, record), index.unwrap_or_default() + 1)
}

fn counterexample(example: &Counterexample, record: &SubmissionResult) -> Markup {
    let verdict = example.verdict.label();
    let reason = Some(example.failure.cause.as_str()).filter(|cause| *cause != verdict);
    let heading = Heading { tone: "bad", badge: verdict, reason, hidden: false, credit: None };
    html! {
        details.case.counterexample open {
            summary { (heading.render(&html! { b { "An input that fails" } })) }
            div {
                p.quiet { (ABOUT_COUNTEREXAMPLE) }
                (evidence::evidence(&[example.input.evidence()], record))
                (evidence::failure(&example.failure, record))
            }
        }
    }
}

struct CaseRenderer<'a> {
    suite: &'a SuiteResult,
    record: &'a SubmissionResult,
    /// Its budget is what is left.
    selection: Selection<'a>,
}

impl CaseRenderer<'_> {
    fn group(&mut self, heading: &Heading, cases: &[&CaseResult], open: bool) -> Markup {
        let (first, rest) = (cases[0], &cases[1..]);
        let noun = if cases.iter().all(|case| case.hidden) { "hidden case" } else { "case" };
        let title = html! { b { (count(cases.len(), noun)) } };
        let hidden = |case: &&CaseResult| case.hidden && !self.selection.show_hidden;
        if cases.iter().all(hidden) {
            return html! { div.case.hidden-cases { p { (heading.render(&title)) } (hints(cases)) } };
        }
        if first.outcome.passed() || !has_details(first) {
            return html! {
                details.case {
                    summary { (heading.render(&title)) }
                    div { (self.list(cases)) }
                }
            };
        }
        let title = html! { (name(first)) @if !rest.is_empty() { " and " (rest.len()) " more" } };
        html! {
            details.case open[open] {
                summary { (heading.render(&title)) }
                div id=(case_anchor(self.suite, self.record, first)) {
                    (self.details(first))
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

    /// The cases that have details, each collapsed, and then the names of the others.
    fn list(&mut self, cases: &[&CaseResult]) -> Markup {
        let (mut markup, mut listed, mut hidden) = (String::new(), Vec::new(), 0);
        for case in cases {
            if case.hidden && !self.selection.show_hidden {
                hidden += 1;
            } else if has_details(case) && self.selection.budget > 0 {
                let anchor = case_anchor(self.suite, self.record, case);
                let entry = html! {
                    details.more { summary { (name(case)) } div id=(anchor) { (self.details(case)) } }
                };
                markup.push_str(&entry.0);
            } else {
                listed.push(*case);
            }
        }
        html! {
            (PreEscaped(markup))
            @if !listed.is_empty() || hidden > 0 {
                ul.row.names {
                    @for case in &listed { li { (case.name) } }
                    @if hidden > 0 { li { (count(hidden, "hidden case")) } }
                }
            }
            (hints(&listed))
            @if listed.iter().any(|case| has_details(case)) { (omitted_notice()) }
        }
    }

    fn details(&mut self, case: &CaseResult) -> Markup {
        if self.selection.budget == 0 {
            return omitted_notice();
        }
        let outcome = &case.outcome;
        let details = html! {
            (hints(&[case]))
            @if let Some(remark) = &outcome.remark { p.advice { (prose(&sentence(remark))) } }
            @if let Some(failure) = &outcome.failure {
                // The heading of an undecided case shows why it is undecided, not the cause.
                @if !outcome.status.is_final() { p.advice { (prose(&sentence(&failure.cause))) } }
                (evidence::failure(failure, self.record))
            }
            (evidence::evidence(&outcome.evidence, self.record))
        };
        self.selection.budget = self.selection.budget.saturating_sub(details.0.len());
        details
    }
}

/// Each distinct hint, the most common first.
fn hints(cases: &[&CaseResult]) -> Markup {
    let mut hints = group(cases.iter().filter_map(|case| Some((case.hint.as_deref()?, case))));
    hints.sort_by_key(|(_, same)| std::cmp::Reverse(same.len()));
    let render = |hints: &[(&str, Vec<_>)]| {
        html! {
            @for (hint, same) in hints {
                p.hint {
                    b { "Hint" @if same.len() < cases.len() { " for " (count(same.len(), "case")) } ": " }
                    (prose(hint))
                }
            }
        }
    };
    let (open, collapsed) = hints.split_at(hints.len().min(OPEN_HINTS));
    html! {
        (render(open))
        @if !collapsed.is_empty() {
            details.more { summary { (count(collapsed.len(), "more hint")) } div { (render(collapsed)) } }
        }
    }
}

fn case_evidence(case: &CaseResult) -> impl Iterator<Item = &Evidence> {
    case.outcome.evidence.iter().chain(case.outcome.failure.iter().flat_map(|it| &it.evidence))
}

fn has_transcript(case: &CaseResult) -> bool {
    case_evidence(case).any(|evidence| matches!(evidence, Evidence::Transcript { .. }))
}

/// Whether a case has anything to show besides its heading.
fn has_details(case: &CaseResult) -> bool {
    let has_advice = case.outcome.failure.as_ref().is_some_and(|it| it.advice.is_some());
    has_advice || case.outcome.remark.is_some() || case_evidence(case).next().is_some()
}

fn name(case: &CaseResult) -> Markup {
    html! { b { (case.name) } @if case.hidden { " " small { "(hidden)" } } }
}

fn omitted_notice() -> Markup {
    html! { p.quiet { "To keep this report small, details are only in " code { "markwell review" } "." } }
}

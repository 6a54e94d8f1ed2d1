//! The automatic assessment of one item, before manual marks are applied.

use super::cases::Cases;
use super::memory;
use crate::model::text::{describe_pattern, one_line, sentence};
use crate::model::{
    Effect, EvidenceDetails, Found, Item, Points, Rubric, RuleResult, Sharing, Source, Status,
    SubmissionResult, Verdict,
};

const NEEDS_REVIEW: &str = "This item needs manual review.";
const BROKE_A_RULE: &str = "This item earns no marks, because the work breaks a rule.";

/// The fraction of an item that is met, or why that is not known.
#[derive(Clone, Debug, PartialEq)]
pub enum Share {
    /// `possible` is what would be earned if every withheld case passed.
    Known {
        earned: Points,
        possible: Points,
    },
    NeedsReview,
    NotGraded,
}

pub struct Assessment {
    pub share: Share,
    /// One sentence per line, failures first.
    pub evidence: String,
    pub details: EvidenceDetails,
    pub private: Vec<String>,
}

impl Share {
    pub fn whole(met: bool) -> Self {
        Self::Known { earned: i64::from(met).into(), possible: i64::from(met).into() }
    }
}

impl Assessment {
    fn new(share: Share, evidence: impl Into<String>) -> Self {
        let (details, private) = Default::default();
        Self { share, evidence: evidence.into(), details, private }
    }

    /// Absent work earns no marks and gets no deduction.
    fn absent(item: &Item, evidence: String) -> Self {
        Self::new(Share::whole(!matches!(item.effect, Effect::Adds(_))), evidence)
    }

    fn needs_review(reason: &str) -> Self {
        Self::new(Share::NeedsReview, format!("{NEEDS_REVIEW}\n{}", sentence(reason)))
    }

    /// This assessment with another share, and the `reason` for that before its evidence.
    pub fn overridden(self, share: Share, reason: String) -> Self {
        let rest = self.evidence.lines().filter(|line| *line != NEEDS_REVIEW);
        let evidence = joined([reason].into_iter().chain(rest.map(str::to_owned)));
        Self { share, evidence, ..self }
    }

    pub fn not_graded(reason: &str) -> Self {
        let reason = reason.trim_end_matches('.');
        Self::new(Share::NotGraded, format!("This item was not graded: {reason}."))
    }
}

pub fn assess(rubric: &Rubric, item: &Item, record: &SubmissionResult) -> Assessment {
    let assessment = match (found(item, record), &item.source) {
        (Found::Missing, _) => {
            return Assessment::absent(item, missing_file_message(item.file.as_deref()));
        }
        (_, Source::Manual { optional }) => manual(item, record, *optional),
        (Found::NeedsReview(reason), _) => return Assessment::needs_review(&reason),
        (Found::GraderError(reason), _) => return Assessment::not_graded(&reason),
        (Found::File(_), Source::Rule) => by_rule(item, record.rule_results.get(&item.id)),
        (Found::File(_), Source::Cases { suite, tag, sharing }) => match record.suite(suite) {
            Some(suite) => {
                let file = record.file_for(&suite.program);
                let file = file.map_or_else(|| describe_pattern(&suite.program), one_line);
                let view = item.memory.then(|| suite.memory_view());
                let scored = Cases::of(view.as_ref().unwrap_or(suite), tag.as_ref());
                let mut assessment = by_cases(item, &scored, sharing, &file);
                if item.memory || !rubric.scores_memory(&suite.name) {
                    let found = memory::evidence(&Cases::of(suite, tag.as_ref()), item.memory);
                    assessment.evidence = joined(
                        [assessment.evidence].into_iter().chain(found.summary).chain(found.visible),
                    );
                    assessment.private.extend(found.hidden);
                }
                assessment
            }
            None => Assessment::not_graded("its suite was not run"),
        },
    };
    match record.gates.get(&item.id).filter(|gate| !gate.absent) {
        Some(gate) => gated(assessment, gate),
        None => assessment,
    }
}

fn missing_file_message(pattern: Option<&str>) -> String {
    match pattern.map(|pattern| (describe_pattern(pattern), pattern.contains(['*', '?', '|']))) {
        None => "Nothing was submitted.".to_owned(),
        Some((name, false)) => format!("{name} was not submitted."),
        Some((kind, true)) => format!("This item needs {kind}, and none was submitted."),
    }
}

/// The item's file. For an item with no file, whether anything was submitted.
fn found(item: &Item, record: &SubmissionResult) -> Found {
    let nothing = || {
        record.files.is_empty() && record.parts.values().all(|part| part.found == Found::Missing)
    };
    match item.file.as_ref().and_then(|file| record.parts.get(file)) {
        Some(part) => part.found.clone(),
        None if nothing() => Found::Missing,
        None => Found::File(String::new()),
    }
}

fn manual(item: &Item, record: &SubmissionResult, optional: bool) -> Assessment {
    let mut assessment = match found(item, record) {
        _ if optional => Assessment::absent(item, "A marker has not applied this item.".into()),
        Found::NeedsReview(reason) | Found::GraderError(reason) => {
            Assessment::needs_review(&reason)
        }
        _ => Assessment::new(Share::NeedsReview, NEEDS_REVIEW),
    };
    let notes = record.rule_results.get(&item.id).map(cited).unwrap_or_default();
    assessment.private.extend(notes.lines().map(str::to_owned));
    assessment
}

fn by_rule(item: &Item, result: Option<&RuleResult>) -> Assessment {
    let Some(result) = result else { return Assessment::not_graded("its rule was not applied") };
    match &result.status {
        Status::GraderError(reason) => Assessment::not_graded(reason),
        Status::NeedsReview(reason) => {
            let reason = (!result.summary.contains(reason.as_str())).then(|| sentence(reason));
            let lines = [NEEDS_REVIEW.to_owned(), reason.unwrap_or_default(), cited(result)];
            Assessment::new(Share::NeedsReview, joined(lines))
        }
        _ if result.absent => Assessment::absent(item, cited(result)),
        _ => Assessment::new(Share::whole(result.met), cited(result)),
    }
}

fn by_cases(item: &Item, cases: &Cases, sharing: &Sharing, file: &str) -> Assessment {
    let outcomes = || cases.selected.iter().map(|case| &case.outcome);
    let grader_error = |hidden: bool| {
        let mut cases = cases.selected.iter().filter(|case| case.hidden == hidden);
        cases.find_map(|case| case.outcome.status.grader_error())
    };
    if let Some(reason) = grader_error(false) {
        return Assessment::not_graded(reason);
    }
    if let Some(reason) = grader_error(true) {
        // The error message of a checker may quote the hidden case.
        let mut assessment = Assessment::not_graded("the grader or its machine had an error");
        assessment.private.push(reason.to_owned());
        return assessment;
    }
    let (evidence, details) = cases.evidence(file);
    let credit = cases.credit_sentence().map(|credit| match (sharing, &item.effect) {
        (Sharing::AllOrNothing, _) | (_, Effect::Caps(_)) => {
            "Partial credit does not count for this item.".to_owned()
        }
        _ => credit,
    });
    let evidence = joined([evidence].into_iter().chain(credit));
    if outcomes().all(|outcome| outcome.verdict == Verdict::Missing && outcome.status.is_final()) {
        return Assessment { details, ..Assessment::absent(item, evidence) };
    }
    let (Effect::Adds(marks) | Effect::Deducts(marks) | Effect::Caps(marks)) = &item.effect;
    // The share if every case whose status satisfies `passes` passed.
    let share = |passes: fn(&Status) -> bool| {
        cases.share(sharing, marks, |it| if passes(&it.status) { 1.into() } else { it.earned() })
    };
    let earned = share(|_| false);
    let undecided = outcomes().any(|outcome| !outcome.status.is_final());
    let possible = if undecided { share(|it| *it == Status::Withheld) } else { earned.clone() };
    let known = Share::Known { earned, possible: possible.clone() };
    let mut assessment =
        Assessment { share: known, evidence, details, private: cases.hidden_evidence() };
    // An undecided case needs review only if deciding it could change the mark.
    if undecided && share(|it| !it.is_final()) != possible {
        assessment.share = Share::NeedsReview;
        add_review_reasons(&mut assessment, cases);
    }
    assessment
}

/// Puts the reasons for manual review before the rest of the evidence.
fn add_review_reasons(assessment: &mut Assessment, cases: &Cases) {
    let mut shown: Vec<&String> = Vec::new();
    let mut lines = vec![NEEDS_REVIEW.to_owned()];
    for case in &cases.selected {
        let Status::NeedsReview(reason) = &case.outcome.status else { continue };
        if shown.len() < 3 && !shown.contains(&reason) {
            shown.push(reason);
            if case.hidden { &mut assessment.private } else { &mut lines }.push(sentence(reason));
        }
    }
    lines.push(std::mem::take(&mut assessment.evidence));
    assessment.evidence = joined(lines);
}

fn gated(assessment: Assessment, gate: &RuleResult) -> Assessment {
    let gated = match &gate.status {
        Status::Final if !gate.met => {
            Assessment::new(Share::whole(false), format!("{BROKE_A_RULE}\n{}", cited(gate)))
        }
        _ if assessment.share == Share::whole(false) || assessment.share == Share::NotGraded => {
            return assessment;
        }
        Status::GraderError(reason) => Assessment::not_graded(reason),
        Status::NeedsReview(reason) => Assessment::needs_review(reason),
        Status::Final | Status::Withheld => return assessment,
    };
    assessment.overridden(gated.share, gated.evidence)
}

/// A rule's summary, with the first source lines that it cites.
fn cited(result: &RuleResult) -> String {
    let citations = result.citations.iter().take(3);
    let citations = citations
        .map(|at| format!("See {}: `{}`", at.place().in_file(&one_line(&at.file)), at.text));
    joined([result.summary.clone()].into_iter().chain(citations))
}

fn joined(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

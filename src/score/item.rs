//! What the machine makes of one item, before any person has had a say.

use super::cases::Cases;
use crate::model::text::{one_line, sentence, wanted_file};
use crate::model::{
    Effect, Found, Item, Outcome, Points, RuleResult, Sharing, Source, Status, SubmissionResult,
    Verdict,
};

const NEEDS_REVIEW: &str = "This item needs manual review.";
const BROKE_A_RULE: &str = "This item earns no marks, because the work breaks a rule.";

/// How far an item is met, from 0 to 1, or why that is not known.
#[derive(Clone, Debug, PartialEq)]
pub enum Share {
    /// `sure` is earned; `most` would be if every withheld case passed.
    Known {
        sure: Points,
        most: Points,
    },
    Waiting,
    NotGraded,
}

pub struct Assessment {
    pub share: Share,
    /// One sentence on each line, with what lost marks first.
    pub evidence: String,
    pub private: Vec<String>,
}

impl Share {
    pub fn exactly(share: Points) -> Self {
        Self::Known { sure: share.clone(), most: share }
    }

    fn whole(met: bool) -> Self {
        Self::exactly(i64::from(met).into())
    }
}

impl Assessment {
    fn new(share: Share, evidence: impl Into<String>) -> Self {
        Self { share, evidence: evidence.into(), private: Vec::new() }
    }

    /// With nothing to judge, no marks are earned, and none are taken off either.
    fn absent(item: &Item, evidence: String) -> Self {
        Self::new(Share::whole(!matches!(item.effect, Effect::Adds(_))), evidence)
    }

    fn waiting(reason: &str) -> Self {
        Self::new(Share::Waiting, format!("{NEEDS_REVIEW}\n{}", sentence(reason)))
    }

    fn not_graded(reason: &str) -> Self {
        let reason = reason.trim_end_matches('.');
        Self::new(Share::NotGraded, format!("This item was not graded: {reason}."))
    }
}

pub fn assess(item: &Item, record: &SubmissionResult) -> Assessment {
    let assessment = match (found(item, record), &item.source) {
        (Found::Missing, _) => {
            return Assessment::absent(item, not_handed_in(item.file.as_deref()));
        }
        (_, Source::Person { optional }) => by_person(item, record, *optional),
        (Found::NeedsReview(reason), _) => return Assessment::waiting(&reason),
        (Found::GraderError(reason), _) => return Assessment::not_graded(&reason),
        (Found::File(_), Source::Rule) => by_finding(item, record.findings.get(&item.id)),
        (Found::File(_), Source::Cases { suite, tag, sharing }) => match record.suite(suite) {
            Some(suite) => {
                let file = record.file_for(&suite.program);
                let file = file.map_or_else(|| wanted_file(&suite.program), one_line);
                by_cases(item, &Cases::of(suite, tag.as_ref()), sharing, &file)
            }
            None => Assessment::not_graded("its suite was not run"),
        },
    };
    match record.gates.get(&item.id).filter(|gate| !gate.absent) {
        Some(gate) => gated(assessment, gate),
        None => assessment,
    }
}

fn not_handed_in(wanted: Option<&str>) -> String {
    match wanted.map(|wanted| (wanted_file(wanted), wanted.contains(['*', '?', '|']))) {
        None => "Nothing was handed in.".to_owned(),
        Some((name, false)) => format!("{name} was not handed in."),
        Some((kind, true)) => format!("This item needs {kind}, and none was handed in."),
    }
}

/// The item's file; for an item about no one file, whether there is any work at all.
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

fn by_person(item: &Item, record: &SubmissionResult, optional: bool) -> Assessment {
    let mut assessment = match found(item, record) {
        _ if optional => Assessment::absent(item, "A marker has not applied this item.".into()),
        Found::NeedsReview(reason) | Found::GraderError(reason) => Assessment::waiting(&reason),
        _ => Assessment::new(Share::Waiting, NEEDS_REVIEW),
    };
    let gathered = record.findings.get(&item.id).map(cited).unwrap_or_default();
    assessment.private.extend(gathered.lines().map(str::to_owned));
    assessment
}

fn by_finding(item: &Item, finding: Option<&RuleResult>) -> Assessment {
    let Some(finding) = finding else { return Assessment::not_graded("its rule was not applied") };
    match &finding.status {
        Status::GraderError(reason) => Assessment::not_graded(reason),
        Status::NeedsReview(reason) => {
            let reason = (!finding.summary.contains(reason.as_str())).then(|| sentence(reason));
            let lines = [NEEDS_REVIEW.to_owned(), reason.unwrap_or_default(), cited(finding)];
            Assessment::new(Share::Waiting, joined(lines))
        }
        _ if finding.absent => Assessment::absent(item, cited(finding)),
        _ => Assessment::new(Share::whole(finding.met), cited(finding)),
    }
}

fn by_cases(item: &Item, cases: &Cases, sharing: &Sharing, file: &str) -> Assessment {
    let outcomes = || cases.chosen.iter().map(|case| &case.outcome);
    let fault = |hidden: bool| {
        cases.chosen.iter().find_map(|case| match &case.outcome.status {
            Status::GraderError(reason) if case.hidden == hidden => Some(reason),
            _ => None,
        })
    };
    if let Some(reason) = fault(false) {
        return Assessment::not_graded(reason);
    }
    if let Some(reason) = fault(true) {
        // A fault may quote a checker that choked on a hidden case.
        let mut assessment = Assessment::not_graded("the grader or its machine had an error");
        assessment.private.push(reason.clone());
        return assessment;
    }
    if outcomes().all(|outcome| outcome.verdict == Verdict::Missing && outcome.status.is_final()) {
        return Assessment::absent(item, cases.evidence(file));
    }
    let (Effect::Adds(marks) | Effect::Deducts(marks) | Effect::Caps(marks)) = &item.effect;
    let share = |pass: &dyn Fn(&Outcome) -> bool| cases.share(sharing, marks, pass);
    let hoped = |outcome: &Outcome| outcome.passed() || outcome.status == Status::Withheld;
    let sure = share(&Outcome::passed);
    let open = outcomes().any(|outcome| !outcome.status.is_final());
    let most = if open { share(&hoped) } else { sure.clone() };
    let mut assessment =
        Assessment::new(Share::Known { sure, most: most.clone() }, cases.evidence(file));
    assessment.private = cases.hidden_evidence();
    // A doubt matters only where settling it could move the mark.
    if open && share(&|outcome| outcome.passed() || !outcome.status.is_final()) != most {
        assessment.share = Share::Waiting;
        add_doubts(&mut assessment, cases);
    }
    assessment
}

/// Puts the reasons for manual review before the rest of the evidence.
fn add_doubts(assessment: &mut Assessment, cases: &Cases) {
    let mut told: Vec<&String> = Vec::new();
    let mut lines = vec![NEEDS_REVIEW.to_owned()];
    for case in &cases.chosen {
        let Status::NeedsReview(reason) = &case.outcome.status else { continue };
        if told.len() < 3 && !told.contains(&reason) {
            told.push(reason);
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
        Status::NeedsReview(reason) => Assessment::waiting(reason),
        Status::Final | Status::Withheld => return assessment,
    };
    let rest = assessment.evidence.lines().filter(|line| *line != NEEDS_REVIEW);
    let evidence = joined([gated.evidence].into_iter().chain(rest.map(str::to_owned)));
    Assessment { share: gated.share, evidence, private: assessment.private }
}

/// A finding's summary, with the first lines that it cites.
fn cited(finding: &RuleResult) -> String {
    let citations = finding.citations.iter().take(3);
    let citations =
        citations.map(|at| format!("See {} line {}: `{}`", one_line(&at.file), at.line, at.text));
    joined([finding.summary.clone()].into_iter().chain(citations))
}

fn joined(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

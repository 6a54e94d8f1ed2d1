//! The fraction of an item that its cases earn, and the evidence for it.

use crate::model::text::{count, one_line, sentence, series};
use crate::model::{
    CaseResult, Evidence, EvidenceDetails, Failure, Outcome, Points, Sharing, Status, SuiteResult,
    Verdict, group,
};

/// How many causes the evidence lists, and how many cases it names for each.
const MAX_LISTED: usize = 3;

/// The cases of one item.
pub struct Cases<'a> {
    suite: &'a SuiteResult,
    pub selected: Vec<&'a CaseResult>,
}

impl<'a> Cases<'a> {
    pub fn of(suite: &'a SuiteResult, tag: Option<&String>) -> Self {
        Self { suite, selected: suite.cases.iter().filter(|case| has_tag(case, tag)).collect() }
    }

    /// The fraction of `marks` that is earned if each case earns `earned` of its weight.
    pub fn share(
        &self,
        sharing: &Sharing,
        marks: &Points,
        earned: impl Fn(&Outcome) -> Points,
    ) -> Points {
        let weigh = |tag: Option<&String>, earned_only: bool| -> Points {
            let cases = self.selected.iter().filter(|case| has_tag(case, tag));
            match earned_only {
                true => cases.map(|case| earned(&case.outcome) * &case.weight).sum(),
                false => cases.map(|case| &case.weight).sum(),
            }
        };
        let fraction = |tag| match weigh(tag, false) {
            whole if whole.is_zero() => whole,
            whole => weigh(tag, true) / &whole,
        };
        let never_ran = |case: &&CaseResult| {
            matches!(case.outcome.verdict, Verdict::CompileError | Verdict::Missing)
                && earned(&case.outcome).is_zero()
        };
        match sharing {
            Sharing::Subtract if self.selected.iter().any(never_ran) => Points::zero(),
            Sharing::Subtract if marks.is_positive() => {
                let lost = weigh(None, false) - &weigh(None, true);
                (marks - &lost).max(Points::zero()) / marks
            }
            Sharing::ByWeight | Sharing::Subtract => fraction(None),
            Sharing::AllOrNothing => i64::from(fraction(None) == 1.into()).into(),
            Sharing::Tiers(tiers) => {
                let reached = tiers
                    .iter()
                    .filter(|tier| fraction(tier.tag.as_ref()) * &100.into() >= tier.percent);
                reached.map(|tier| &tier.marks / marks).max().unwrap_or_default()
            }
        }
    }

    /// The evidence for students, one sentence per line: the failures, then the count. Only visible
    /// cases are named. `file` is the program that was run.
    pub fn evidence(&self, file: &str) -> (String, EvidenceDetails) {
        let failed = self.ran().any(|case| !case.outcome.passed());
        let suite_failure = self.suite.suite_failure.as_ref().filter(|_| failed);
        let suite_failure = suite_failure.map(|it| summary(file, it));
        let mut cases = self.named_failures(false);
        let mut lines: Vec<String> = suite_failure.iter().chain(&cases).cloned().collect();
        cases.truncate(MAX_LISTED);
        let hidden = self.ran().filter(|case| case.hidden && case.outcome.status.is_final());
        let hidden = hidden.filter_map(|case| Some((("failed", case.public_cause()?), case)));
        lines.extend(sentences(hidden, "hidden case", |cases| count(cases.len(), "hidden case")));
        // If any case failed, show only the remarks on failed cases.
        let remarks = self.remarks(false).filter(|(case, _)| case.outcome.passed() != failed);
        let room = MAX_LISTED.saturating_sub(lines.len());
        let mut remarks: Vec<String> = remarks.map(|(_, text)| text).collect();
        remarks.dedup();
        remarks.truncate(room);
        if !failed && self.selected.len() > 1 {
            cases.extend_from_slice(&remarks);
        }
        lines.extend(remarks);
        // A count adds nothing to a sentence about the only case.
        if self.selected.len() > 1 || lines.is_empty() {
            lines.insert(if failed { lines.len() } else { 0 }, self.count_sentence());
        }
        (lines.join("\n"), EvidenceDetails { suite_failure, cases })
    }

    /// A sentence on the partial credit that the cases earned, if any did.
    pub fn credit_sentence(&self) -> Option<String> {
        let partial: Vec<_> = self.ran().filter_map(|case| case.outcome.credit_text()).collect();
        let amount = match partial.first()? {
            first if partial.iter().all(|other| other == first) => first,
            _ => "partial credit",
        };
        Some(format!("{} earned {amount}.", count(partial.len(), "failed case")))
    }

    /// The evidence for the instructor only, which names the hidden cases.
    pub fn hidden_evidence(&self) -> Vec<String> {
        let mut lines = self.named_failures(true);
        let room = MAX_LISTED.saturating_sub(lines.len());
        lines.extend(self.remarks(true).take(room).map(|(_, text)| text));
        lines
    }

    fn named_failures(&self, hidden: bool) -> Vec<String> {
        let noun = noun(hidden);
        let cases = self.ran().filter(|case| case.hidden == hidden).filter_map(|case| {
            let verb = if case.outcome.status.is_final() { "failed" } else { "may have failed" };
            Some(((verb, case.outcome.failure.as_ref()?.cause.as_str()), case))
        });
        sentences(cases, noun, |cases| named(noun, cases))
    }

    fn remarks(&self, hidden: bool) -> impl Iterator<Item = (&'a CaseResult, String)> {
        self.ran().filter(move |case| case.hidden == hidden).filter_map(move |case| {
            let remark = case.outcome.remark.as_ref()?;
            let text = if case.outcome.passed() && self.selected.len() > 1 {
                format!("{} passed: {remark}", named(noun(hidden), &[case]))
            } else {
                remark.clone()
            };
            Some((case, sentence(&text)))
        })
    }

    fn count_sentence(&self) -> String {
        let tally = |hidden: bool| {
            let cases = || self.ran().filter(|case| case.hidden == hidden);
            (cases().filter(|case| case.outcome.passed()).count(), cases().count())
        };
        let ((visible_passed, visible), (hidden_passed, hidden)) = (tally(false), tally(true));
        let (passed, ran) = (visible_passed + hidden_passed, visible + hidden);
        let undecided = self.ran().filter(|case| !case.outcome.status.is_final()).count();
        let tally = match (ran, passed) {
            _ if undecided == ran => None,
            (1, 1) => Some("1 case ran, and it passed.".to_owned()),
            (1, _) => Some("1 case ran, and it did not pass.".to_owned()),
            (2, 2) => Some("Both cases passed.".to_owned()),
            _ if passed == ran => Some(format!("All {ran} cases passed.")),
            _ if hidden == 0 || visible == 0 => Some(format!("{passed} of {ran} cases passed.")),
            _ => Some(format!(
                "{passed} of {ran} cases passed \
                 ({visible_passed} of {visible} visible, {hidden_passed} of {hidden} hidden)."
            )),
        };
        let withheld = Some(self.selected.len() - ran).filter(|withheld| *withheld > 0);
        let withheld =
            withheld.map(|cases| format!("Grading adds {}.", count(cases, "hidden case")));
        let verb = if undecided == 1 { "is" } else { "are" };
        let undecided =
            (undecided > 0).then(|| format!("{} {verb} not decided.", count(undecided, "case")));
        tally.into_iter().chain(undecided).chain(withheld).collect::<Vec<_>>().join(" ")
    }

    fn ran(&self) -> impl Iterator<Item = &'a CaseResult> {
        self.selected.iter().copied().filter(|case| case.outcome.status != Status::Withheld)
    }
}

fn has_tag(case: &CaseResult, tag: Option<&String>) -> bool {
    tag.is_none_or(|tag| case.tags.contains(tag))
}

fn noun(hidden: bool) -> &'static str {
    if hidden { "hidden case" } else { "case" }
}

/// "The case “a”", "The cases “a”, “b”, “c” and 4 more".
fn named(noun: &str, cases: &[&CaseResult]) -> String {
    let names = cases.iter().take(MAX_LISTED).map(|case| format!("“{}”", one_line(&case.name)));
    let rest = (cases.len() > MAX_LISTED).then(|| format!("{} more", cases.len() - MAX_LISTED));
    let names: Vec<String> = names.chain(rest).collect();
    format!("The {noun}{} {}", if cases.len() == 1 { "" } else { "s" }, series(&names, "and"))
}

/// A sentence for each of the most common causes. Each case comes with a verb and its cause.
fn sentences<'a>(
    cases: impl Iterator<Item = ((&'a str, &'a str), &'a CaseResult)>,
    noun: &str,
    subject: impl Fn(&[&CaseResult]) -> String,
) -> Vec<String> {
    let mut groups = group(cases);
    groups.sort_by_key(|(_, cases)| std::cmp::Reverse(cases.len()));
    let (listed, rest) = groups.split_at(groups.len().min(MAX_LISTED));
    let listed = listed.iter().map(|((verb, cause), cases)| {
        format!("{} {verb}: {}.", subject(cases), cause.trim_end_matches('.'))
    });
    let rest = Some(rest.iter().map(|(_, cases)| cases.len()).sum()).filter(|rest| *rest > 0);
    let rest = rest.map(|rest| format!("{} did not pass for other reasons.", count(rest, noun)));
    listed.chain(rest).collect()
}

/// A suite failure in one sentence, with the lines of the compiler's message that locate it.
fn summary(program: &str, suite_failure: &Failure) -> String {
    let message = suite_failure.evidence.iter().find_map(|evidence| match evidence {
        Evidence::Text { text, .. } => Some(text.as_str()),
        _ => None,
    });
    let first = |sign: &str| {
        message?.lines().map(str::trim).find(|line| line.to_lowercase().contains(sign))
    };
    let mut lines: Vec<&str> = [first(", line "), first("error")].into_iter().flatten().collect();
    lines.dedup();
    let detail = if lines.is_empty() { String::new() } else { format!(" ({})", lines.join(": ")) };
    format!("Testing of {program} stopped: {}{detail}.", suite_failure.cause.trim_end_matches('.'))
}

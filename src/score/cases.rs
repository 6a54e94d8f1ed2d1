//! What share of an item its cases earn, and the words that show it.

use crate::model::text::{count, one_line};
use crate::model::{
    CaseResult, Exhibit, Failure, Outcome, Points, Sharing, Standing, SuiteResult, Verdict,
};

/// How many cases the evidence names before it counts the rest.
const NAMED: usize = 3;

/// The cases of one item.
pub struct Cases<'a> {
    suite: &'a SuiteResult,
    pub chosen: Vec<&'a CaseResult>,
}

impl<'a> Cases<'a> {
    pub fn of(suite: &'a SuiteResult, tag: Option<&String>) -> Self {
        Self { suite, chosen: suite.cases.iter().filter(|case| has(case, tag)).collect() }
    }

    /// From 0 to 1: the part of `marks` that is earned if just the cases that `pass` do.
    pub fn share(
        &self,
        sharing: &Sharing,
        marks: &Points,
        pass: impl Fn(&Outcome) -> bool,
    ) -> Points {
        let weigh = |tag: Option<&String>, passed_only: bool| -> Points {
            let counts =
                |case: &CaseResult| has(case, tag) && (!passed_only || pass(&case.outcome));
            self.chosen.iter().filter(|case| counts(case)).map(|case| &case.weight).sum()
        };
        let fraction = |tag| match weigh(tag, false) {
            whole if whole.is_zero() => whole,
            whole => weigh(tag, true) / &whole,
        };
        let never_ran = |case: &&CaseResult| {
            matches!(case.outcome.verdict, Verdict::CompileError | Verdict::Missing)
                && !pass(&case.outcome)
        };
        match sharing {
            Sharing::Subtract if self.chosen.iter().any(never_ran) => Points::zero(),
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

    /// What anyone may read: counts, and only visible cases by name.
    pub fn evidence(&self) -> String {
        let ran: Vec<&CaseResult> = self.ran().collect();
        let passed = |hidden| {
            ran.iter().filter(|case| case.hidden == hidden && case.outcome.passed()).count()
        };
        let hidden = ran.iter().filter(|case| case.hidden).count();
        let (shown, withheld) = (ran.len() - hidden, self.chosen.len() - ran.len());
        let mut text =
            format!("{} of {} passed", passed(false) + passed(true), count(ran.len(), "case"));
        if hidden > 0 && shown > 0 {
            text += &format!(
                " ({} of {shown} visible, {} of {hidden} hidden)",
                passed(false),
                passed(true)
            );
        }
        if withheld > 0 {
            text += &format!("; {} not run here", count(withheld, "hidden case"));
        }
        let trouble =
            self.suite.trouble.as_ref().filter(|_| ran.iter().any(|case| !case.outcome.passed()));
        let trouble = trouble.map(|trouble| summary(&self.suite.program, trouble));
        let sentences: Vec<String> =
            [format!("{text}.")].into_iter().chain(trouble).chain(self.named(false)).collect();
        sentences.join(" ")
    }

    /// A sentence on each of the first hidden, or visible, cases that have something to say.
    pub fn named(&self, hidden: bool) -> Vec<String> {
        let cases = || self.ran().filter(|case| case.hidden == hidden);
        let said = |case: &CaseResult, what: &str| {
            format!("{}: {}.", one_line(&case.name), what.trim_end_matches('.'))
        };
        let failures =
            cases().filter_map(|case| Some(said(case, &case.outcome.failure.as_ref()?.cause)));
        let remarks = cases().filter_map(|case| Some(said(case, case.outcome.remark.as_ref()?)));
        let mut all = failures.chain(remarks);
        let mut sentences: Vec<String> = all.by_ref().take(NAMED).collect();
        sentences.extend(
            Some(all.count()).filter(|rest| *rest > 0).map(|rest| format!("And {rest} more.")),
        );
        sentences
    }

    fn ran(&self) -> impl Iterator<Item = &'a CaseResult> {
        self.chosen.iter().copied().filter(|case| case.outcome.standing != Standing::Withheld)
    }
}

fn has(case: &CaseResult, tag: Option<&String>) -> bool {
    tag.is_none_or(|tag| case.tags.contains(tag))
}

/// A suite's trouble in one sentence, with the lines of a compiler's message that place it.
fn summary(program: &str, trouble: &Failure) -> String {
    let message = trouble.exhibits.iter().find_map(|exhibit| match exhibit {
        Exhibit::Text { text, .. } => Some(text.as_str()),
        _ => None,
    });
    let first = |sign: &str| {
        message?.lines().map(str::trim).find(|line| line.to_lowercase().contains(sign))
    };
    let mut lines: Vec<&str> = [first(", line "), first("error")].into_iter().flatten().collect();
    lines.dedup();
    let detail = if lines.is_empty() { String::new() } else { format!(" ({})", lines.join(": ")) };
    format!("{program}: {}{detail}.", trouble.cause.trim_end_matches('.'))
}

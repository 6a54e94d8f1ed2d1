//! Applies source rules to a submission, and gathers the evidence that markers ask for.

use std::collections::{BTreeMap, BTreeSet};

use super::Scope;
use crate::course::Assignment;
use crate::exec::Engine;
use crate::model::text::one_line;
use crate::model::{
    Event, Evidence, Found, Item, ItemId, Language, Program, Recipe, RuleResult, Show, Status,
    Submission, SuiteResult,
};
use crate::rules::Subject;
use crate::rules::config::{Rule, Test};
use crate::syntax::Grammar;
use crate::syntax::bridge::Bridge;
use crate::{intake, rules as source};

/// Added to each case's CPU time on both sides, so that start-up noise moves no comparison.
const NOISE_MICROS: u64 = 20_000;

/// The reference's results, where the rubric asks for CPU time against it.
pub struct ReferenceTimings(Vec<SuiteResult>);

/// A submission whose suites have been run.
pub struct Reading<'a> {
    pub engine: &'a Engine,
    pub assignment: &'a Assignment,
    pub submission: &'a Submission,
    pub suites: &'a [SuiteResult],
}

impl ReferenceTimings {
    pub fn of_reference(engine: &Engine, assignment: &Assignment, scope: Scope) -> Self {
        let asked = assignment.rubric.items.iter().any(|item| item.show.contains(&Show::Cpu));
        if !asked || !scope.hidden || scope.trusted || assignment.reference.is_empty() {
            return Self(Vec::new());
        }
        let reference =
            intake::of_files("reference", assignment.reference.clone(), &assignment.rubric);
        let scope = Scope { trusted: true, ..scope };
        Self(
            assignment
                .suites
                .iter()
                .map(|suite| engine.suite(assignment, suite, &reference, scope))
                .collect(),
        )
    }

    /// Compares over the cases that both passed. The summary is broad enough to be steady.
    fn compare(&self, suites: &[SuiteResult]) -> RuleResult {
        let mut finding = RuleResult::default();
        let mut worst = None;
        for (own, reference) in suites.iter().zip(&self.0) {
            let pairs =
                own.cases.iter().zip(&reference.cases).map(|(a, b)| (&a.outcome, &b.outcome));
            let (mut mine, mut theirs, mut noise) = (0, 0, 0);
            for (a, b) in pairs.filter(|(a, b)| a.passed() && b.passed()) {
                (mine, theirs, noise) =
                    (mine + a.cpu_micros, theirs + b.cpu_micros, noise + NOISE_MICROS);
            }
            if noise > 0 {
                worst = worst.max(Some((mine + noise) / (theirs + noise)));
                let (name, mine, theirs) = (&own.name, mine / 1000, theirs / 1000);
                finding
                    .measures
                    .push(format!("{name}: {mine} ms of CPU time, the reference {theirs} ms"));
            }
        }
        finding.summary = match worst {
            None => "CPU time can't be set against the reference's: no case passed for both.",
            Some(..5) => "CPU time is within 5 times the reference's.",
            Some(_) => "CPU time is over 5 times the reference's.",
        }
        .to_owned();
        finding
    }
}

impl Reading<'_> {
    /// The finding of each rule whose file is there, by item id.
    pub fn rules(&self, rules: &BTreeMap<ItemId, Rule>) -> BTreeMap<ItemId, RuleResult> {
        rules.iter().filter_map(|(id, rule)| Some((id.clone(), self.apply(rule)?))).collect()
    }

    /// The finding of each gate, by item id. Where a gate's function is absent, the work may be
    /// done anywhere else, so neither opening nor closing the gate would be more than a guess.
    pub fn gates(&self) -> BTreeMap<ItemId, RuleResult> {
        let mut gates = self.rules(&self.assignment.gates);
        for gate in gates.values_mut().filter(|gate| gate.absent) {
            let reason = gate.summary.trim_end_matches('.');
            gate.status = Status::NeedsReview(format!("{reason}, so its rule can't be checked"));
            gate.absent = false;
        }
        for (id, rule) in &self.assignment.gates {
            // A missing file breaks no ban, but it can't show what is required either.
            if rule.tests.iter().any(|test| matches!(test, Test::Requires(_))) {
                gates.entry(id.clone()).or_insert_with(|| {
                    let reason = "the file that its rule reads was not handed in".to_owned();
                    RuleResult { status: Status::NeedsReview(reason), ..RuleResult::default() }
                });
            }
        }
        gates
    }

    /// What each item's `show` asks for, by item id.
    pub fn for_markers(
        &self,
        pace: &ReferenceTimings,
    ) -> impl Iterator<Item = (ItemId, RuleResult)> {
        let items = self.assignment.rubric.items.iter();
        let asking = items
            .filter(|item| !item.show.is_empty() && !self.assignment.rules.contains_key(&item.id));
        asking.map(|item| {
            let mut all = RuleResult::default();
            for show in &item.show {
                let part = match show {
                    Show::Style => self.style(item),
                    Show::Cpu => pace.compare(self.suites),
                    Show::Behaviour => self.media(),
                };
                all.summary = format!("{} {}", all.summary, part.summary).trim().to_owned();
                all.citations.extend(part.citations);
                all.measures.extend(part.measures);
            }
            (item.id.clone(), all)
        })
    }

    /// A rule that is not met in a file that was chosen by a guess goes to manual review.
    fn apply(&self, rule: &Rule) -> Option<RuleResult> {
        let mut finding = self.find(rule)?;
        if let Some(guess) = &self.submission.parts.get(rule.file.as_ref()?)?.guess
            && !finding.met
            && finding.status.is_final()
        {
            finding.status = Status::NeedsReview(guess.clone());
            finding.absent = false;
        }
        Some(finding)
    }

    fn find(&self, rule: &Rule) -> Option<RuleResult> {
        let open = |status| Some(RuleResult { status, ..RuleResult::default() });
        let path = match &self.submission.parts.get(rule.file.as_ref()?)?.found {
            Found::File(path) => path,
            Found::Missing => return None,
            Found::NeedsReview(reason) => return open(Status::NeedsReview(reason.clone())),
            Found::GraderError(reason) => return open(Status::GraderError(reason.clone())),
        };
        let Some(name) = &rule.function_of else { return Some(self.judge(rule, path, None)) };
        let suite = self.suites.iter().find(|suite| suite.name == **name)?;
        let standings = || suite.cases.iter().map(|case| &case.outcome.status);
        if let Some(fault) = standings().find(|status| matches!(status, Status::GraderError(_))) {
            return open(fault.clone());
        }
        let mut finding = self.judge(rule, path, suite.function.as_deref());
        let disagrees = |rival: &&String| self.judge(rule, path, Some(rival)).met != finding.met;
        if let (Some(function), Some(rival)) =
            (&suite.function, suite.rivals.iter().find(disagrees))
        {
            let (function, rival) = (one_line(function), one_line(rival));
            finding.status = Status::NeedsReview(format!(
                "either `{function}` or `{rival}` could be the function meant"
            ));
        }
        Some(finding)
    }

    fn judge(&self, rule: &Rule, path: &str, function: Option<&str>) -> RuleResult {
        let files = &self.submission.files;
        let mut suites = self.assignment.suites.iter();
        let suite = suites.find(|suite| rule.file.as_ref() == Some(&suite.program));
        let run = suite.and_then(|suite| self.engine.runner_for(suite, self.submission));
        let language = run.as_ref().and_then(|trial| trial.program().recipe.language);
        let language = language.or_else(|| Language::of_file(path));
        let compiles = || match &run {
            Some(trial) => trial.compiles(),
            // A compiled file that no suite runs may be sound and yet not link.
            None if language
                .and_then(Language::grammar)
                .is_some_and(Grammar::compiles_single_files) =>
            {
                let recipe = Recipe { language, ..Recipe::default() };
                self.engine
                    .trial(Program { files: files.clone(), main: path.to_owned(), recipe })
                    .compiles()
            }
            None => None,
        };
        source::judge(rule, &Subject { files, path, language, function, compiles: &compiles })
    }

    fn style(&self, item: &Item) -> RuleResult {
        let parts = self.submission.parts.iter();
        let parts =
            parts.filter(|(wanted, _)| item.file.as_ref().is_none_or(|file| file == *wanted));
        let files = parts.filter_map(|(_, part)| match &part.found {
            Found::File(path) => Some((path.as_str(), &**self.submission.files.get(path)?)),
            _ => None,
        });
        source::style(&files.collect::<Vec<_>>())
    }

    /// The pictures and sounds that any transcript shows the program using.
    fn media(&self) -> RuleResult {
        let outcomes = self.suites.iter().flat_map(|suite| &suite.cases).map(|case| &case.outcome);
        let evidence = outcomes.flat_map(|outcome| {
            outcome
                .evidence
                .iter()
                .chain(outcome.failure.iter().flat_map(|failure| &failure.evidence))
        });
        let timelines = evidence.filter_map(|exhibit| match exhibit {
            Evidence::Transcript { timeline, .. } => Some(timeline),
            _ => None,
        });
        let mut timelines = timelines.peekable();
        if timelines.peek().is_none() {
            return RuleResult::default();
        }
        let mut names = BTreeSet::new();
        for timeline in timelines {
            names.extend(timeline.iter().filter_map(|event| match event {
                Event::Picture { file, .. } | Event::Sound { file, .. } => {
                    file.as_ref().map(one_line)
                }
                Event::Missing { name } => Some(format!("{} (not handed in)", one_line(name))),
                _ => None,
            }));
        }
        let names =
            if names.is_empty() { "none".to_owned() } else { Vec::from_iter(names).join(", ") };
        RuleResult {
            summary: format!("Pictures and sounds that the program used: {names}."),
            ..RuleResult::default()
        }
    }
}

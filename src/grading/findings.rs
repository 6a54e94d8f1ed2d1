//! Applies source rules to a submission, and gathers the evidence that markers ask for.

use std::collections::{BTreeMap, BTreeSet};

use super::Scope;
use crate::course::Assignment;
use crate::exec::Engine;
use crate::languages;
use crate::model::text::one_line;
use crate::model::{
    Event, Evidence, Found, Item, ItemId, Program, Recipe, RuleResult, Show, Status, Submission,
    SuiteResult,
};
use crate::rules::Subject;
use crate::rules::config::{Condition, Rule};
use crate::syntax::Grammar;
use crate::{intake, rules};

/// Added to each case's CPU time on both sides, so that start-up noise cannot change a comparison.
const NOISE_MICROS: u64 = 20_000;

/// The reference solution's results, if the rubric asks for a comparison of CPU time.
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
        let run = |suite| engine.run_suite(assignment, suite, &reference, scope);
        Self(assignment.suites.iter().map(run).collect())
    }

    /// Compares the cases that both passed. The summary is coarse, so that it is the same on each
    /// run.
    fn compare(&self, suites: &[SuiteResult]) -> RuleResult {
        let mut result = RuleResult::default();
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
                result
                    .measures
                    .push(format!("{name}: {mine} ms of CPU time, the reference {theirs} ms"));
            }
        }
        result.summary = match worst {
            None => "CPU time can't be compared with the reference's: no case passed for both.",
            Some(..5) => "CPU time is within 5 times the reference's.",
            Some(_) => "CPU time is over 5 times the reference's.",
        }
        .to_owned();
        result
    }
}

impl Reading<'_> {
    /// The result of each rule whose file was submitted, by item id.
    pub fn rules(&self, rules: &BTreeMap<ItemId, Rule>) -> BTreeMap<ItemId, RuleResult> {
        rules.iter().filter_map(|(id, rule)| Some((id.clone(), self.apply(rule)?))).collect()
    }

    /// The result of each gate, by item id. If a gate's function is missing, the work may be done
    /// anywhere else in the file, so the gate needs manual review.
    pub fn gates(&self) -> BTreeMap<ItemId, RuleResult> {
        let mut gates = self.rules(&self.assignment.gates);
        for gate in gates.values_mut().filter(|gate| gate.absent) {
            let reason = gate.summary.trim_end_matches('.');
            gate.status = Status::NeedsReview(format!("{reason}, so its rule can't be checked"));
            gate.absent = false;
        }
        for (id, rule) in &self.assignment.gates {
            // A missing file contains nothing forbidden, but it cannot show what is required.
            if rule.conditions.iter().any(|it| matches!(it, Condition::Requires(_))) {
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
        timings: &ReferenceTimings,
    ) -> impl Iterator<Item = (ItemId, RuleResult)> {
        let items = self.assignment.rubric.items.iter();
        let with_show = items
            .filter(|item| !item.show.is_empty() && !self.assignment.rules.contains_key(&item.id));
        with_show.map(|item| {
            let mut all = RuleResult::default();
            for show in &item.show {
                let part = match show {
                    Show::Style => self.style(item),
                    Show::Cpu => timings.compare(self.suites),
                    Show::Behaviour => self.media(),
                };
                all.summary = format!("{} {}", all.summary, part.summary).trim().to_owned();
                all.citations.extend(part.citations);
                all.measures.extend(part.measures);
            }
            (item.id.clone(), all)
        })
    }

    /// An unmet rule needs manual review if Markwell had to guess which file to read.
    fn apply(&self, rule: &Rule) -> Option<RuleResult> {
        let mut result = self.find(rule)?;
        if let Some(guess) = &self.submission.parts.get(rule.file.as_ref()?)?.guess
            && !result.met
            && result.status.is_final()
        {
            result.status = Status::NeedsReview(guess.clone());
            result.absent = false;
        }
        Some(result)
    }

    fn find(&self, rule: &Rule) -> Option<RuleResult> {
        let undecided = |status| Some(RuleResult { status, ..RuleResult::default() });
        let path = match &self.submission.parts.get(rule.file.as_ref()?)?.found {
            Found::File(path) => path,
            Found::Missing => return None,
            Found::NeedsReview(reason) => return undecided(Status::NeedsReview(reason.clone())),
            Found::GraderError(reason) => return undecided(Status::GraderError(reason.clone())),
        };
        let Some(name) = &rule.function_of else { return Some(self.judge(rule, path, None)) };
        let suite = self.suites.iter().find(|suite| suite.name == **name)?;
        let statuses = || suite.cases.iter().map(|case| &case.outcome.status);
        if let Some(error) = statuses().find(|status| matches!(status, Status::GraderError(_))) {
            return undecided(error.clone());
        }
        let mut result = self.judge(rule, path, suite.function());
        let disagrees = |other: &&String| self.judge(rule, path, Some(other)).met != result.met;
        if let (Some(function), Some(other)) =
            (suite.function(), suite.other_functions().iter().find(disagrees))
        {
            let (function, other) = (one_line(function), one_line(other));
            result.status = Status::NeedsReview(format!(
                "the required function could be `{function}` or `{other}`"
            ));
        }
        Some(result)
    }

    fn judge(&self, rule: &Rule, path: &str, function: Option<&str>) -> RuleResult {
        let files = &self.submission.files;
        let mut suites = self.assignment.suites.iter();
        let suite = suites.find(|suite| rule.file.as_ref() == Some(&suite.program));
        let run = suite.and_then(|suite| self.engine.runner_for(suite, self.submission));
        let language = run.as_ref().and_then(|runner| runner.program().recipe.language);
        let language = language.or_else(|| languages::id_of_file(path));
        let grammar = languages::get(language).info().grammar;
        let compiles = || match &run {
            Some(runner) => runner.compiles(),
            // A file that no suite runs is compiled alone only if it needs no linking.
            None if grammar.is_some_and(Grammar::compiles_single_files) => {
                let recipe = Recipe { language, ..Recipe::default() };
                self.engine
                    .program_runner(Program { files: files.clone(), main: path.to_owned(), recipe })
                    .compiles()
            }
            None => None,
        };
        rules::judge(rule, &Subject { files, path, language, function, compiles: &compiles })
    }

    fn style(&self, item: &Item) -> RuleResult {
        let parts = self.submission.parts.iter();
        let parts =
            parts.filter(|(pattern, _)| item.file.as_ref().is_none_or(|file| file == *pattern));
        let files = parts.filter_map(|(_, part)| match &part.found {
            Found::File(path) => Some((path.as_str(), &**self.submission.files.get(path)?)),
            _ => None,
        });
        rules::style(&files.collect::<Vec<_>>())
    }

    /// The pictures and sounds that the program used in any transcript.
    fn media(&self) -> RuleResult {
        let outcomes = self.suites.iter().flat_map(|suite| &suite.cases).map(|case| &case.outcome);
        let failures = outcomes.clone().filter_map(|outcome| outcome.failure.as_ref());
        let evidence = outcomes.flat_map(|outcome| &outcome.evidence);
        let evidence = evidence.chain(failures.flat_map(|failure| &failure.evidence));
        let timelines = evidence.filter_map(|evidence| match evidence {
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

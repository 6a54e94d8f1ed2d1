//! Applies source rules to a submission, and gathers the evidence that markers ask for.

use std::collections::{BTreeMap, BTreeSet};

use super::grader::Grader;
use crate::course::Assignment;
use crate::kinds::Scope;
use crate::model::text::one_line;
use crate::model::{
    Event, Evidence, FilePattern, Found, Item, ItemId, Program, Recipe, RuleResult, Show, Status,
    Submission, SuiteResult,
};
use crate::rules::config::Rule;
use crate::rules::{KnownCells, StyledFile, Subject};
use crate::syntax::Grammar;
use crate::{languages, rules};

/// Added to each case's CPU time on both sides, so that start-up noise cannot change a comparison.
const NOISE_MICROS: u64 = 20_000;

/// The reference solution's results, if the rubric asks for a comparison of CPU time.
pub fn reference_timings(grader: &Grader, scope: Scope) -> Vec<SuiteResult> {
    let Grader { assignment, reference, .. } = grader;
    let asked = assignment.rubric.items.iter().any(|item| item.show.contains(&Show::Cpu));
    if !asked || !scope.hidden || scope.trusted || assignment.reference.is_empty() {
        return Vec::new();
    }
    let scope = Scope { trusted: true, memory: false, ..scope };
    assignment.suites.iter().map(|suite| grader.run_suite(suite, reference, scope)).collect()
}

/// A submission whose suites have been run.
pub struct RuleContext<'a> {
    pub grader: &'a Grader<'a>,
    pub work: &'a Submission,
    pub suites: &'a [SuiteResult],
}

impl RuleContext<'_> {
    /// The result of each rule whose file was submitted, by item id.
    pub fn rules(&self) -> BTreeMap<ItemId, RuleResult> {
        let rules = self.grader.assignment.rules.iter();
        rules.filter_map(|(id, rule)| Some((id.clone(), self.apply(rule)?))).collect()
    }

    /// The result of each gate, by item id.
    pub fn gates(&self) -> BTreeMap<ItemId, RuleResult> {
        let gate = |rule: &Rule| match self.apply(rule) {
            // If the function is missing, the work may be anywhere else in the file.
            Some(gate) if gate.absent => {
                let reason = gate.summary.trim_end_matches('.');
                let status = Status::NeedsReview(format!("{reason}, so its rule can't be checked"));
                Some(RuleResult { status, absent: false, ..gate })
            }
            // A missing file contains nothing forbidden, but it cannot show what is required.
            None if rule.requires_something() => {
                undecided(Status::NeedsReview("the file that its rule reads is missing".to_owned()))
            }
            result => result,
        };
        let gates = self.grader.assignment.gates.iter();
        gates.filter_map(|(id, rule)| Some((id.clone(), gate(rule)?))).collect()
    }

    /// What each item's `show` asks for, by item id. `timings` are from [`reference_timings`].
    pub fn for_markers(&self, timings: &[SuiteResult]) -> BTreeMap<ItemId, RuleResult> {
        let Assignment { rubric, rules, .. } = self.grader.assignment;
        let mut results: BTreeMap<ItemId, RuleResult> = BTreeMap::new();
        for item in rubric.items.iter().filter(|it| !rules.contains_key(&it.id)) {
            for show in &item.show {
                let part = match show {
                    Show::Style => self.style(item),
                    Show::Cpu => self.cpu_time(timings),
                    Show::Behaviour => self.media(),
                };
                let all = results.entry(item.id.clone()).or_default();
                all.summary = format!("{} {}", all.summary, part.summary).trim().to_owned();
                all.citations.extend(part.citations);
                all.measures.extend(part.measures);
            }
        }
        results
    }

    /// `None` if the rule's file is missing.
    fn apply(&self, rule: &Rule) -> Option<RuleResult> {
        let part = self.work.parts.get(rule.file.as_ref()?)?;
        let mut result = match &part.found {
            Found::File(path) => self.apply_to_file(rule, path),
            Found::Missing => None,
            Found::NeedsReview(reason) => undecided(Status::NeedsReview(reason.clone())),
            Found::GraderError(reason) => undecided(Status::GraderError(reason.clone())),
        }?;
        // An unmet rule needs manual review if Markwell had to guess which file to read.
        if let Some(guess) = part.guess.clone().filter(|_| !result.met && result.status.is_final())
        {
            result.status = Status::NeedsReview(guess);
            result.absent = false;
        }
        Some(result)
    }

    fn apply_to_file(&self, rule: &Rule, path: &str) -> Option<RuleResult> {
        let Some(name) = &rule.function_of else { return Some(self.check(rule, path, None)) };
        let suite = self.suites.iter().find(|suite| suite.name == **name)?;
        let mut statuses = suite.cases.iter().map(|case| &case.outcome.status);
        if let Some(error) = statuses.find(|status| matches!(status, Status::GraderError(_))) {
            return undecided(error.clone());
        }
        let mut result = self.check(rule, path, suite.function());
        let disagrees = |other: &&String| self.check(rule, path, Some(other)).met != result.met;
        let other = suite.other_functions().iter().find(disagrees).map(one_line);
        if let Some((function, other)) = suite.function().map(one_line).zip(other) {
            let reason = format!("the required function could be `{function}` or `{other}`");
            result.status = Status::NeedsReview(reason);
        }
        Some(result)
    }

    fn check(&self, rule: &Rule, path: &str, function: Option<&str>) -> RuleResult {
        let (Grader { engine, assignment, .. }, files) = (self.grader, &self.work.files);
        let suite = assignment.suites.iter().find(|it| rule.file.as_ref() == Some(&it.program));
        let runner = suite.and_then(|suite| engine.runner_for(suite, self.work));
        let language = runner.as_ref().and_then(|runner| runner.program().recipe.language);
        let language = language.or_else(|| languages::id_of_file(path));
        let grammar = languages::get(language).info().grammar;
        let compiles = || match &runner {
            Some(runner) => match suite.and_then(|suite| suite.cases.first()) {
                Some(case) => case.kind.compiles(engine, runner),
                None => runner.compiles(),
            },
            // A file that no suite runs is compiled alone only if it needs no linking.
            None if grammar.is_some_and(Grammar::compiles_single_files) => {
                let (main, recipe) = (path.to_owned(), Recipe { language, ..Recipe::default() });
                engine.program_runner(Program { files: files.clone(), main, recipe }).compiles()
            }
            None => None,
        };
        let cells = &rule.file.as_ref().map(|file| self.known_cells(file)).unwrap_or_default();
        rules::judge(rule, &Subject { files, path, language, function, compiles: &compiles, cells })
    }

    fn known_cells(&self, file: &FilePattern) -> KnownCells {
        let suites = self.suites.iter().filter(|suite| suite.program == *file);
        let failed = suites.flat_map(|suite| &suite.details.notebook).flat_map(|it| it.failed());
        KnownCells {
            provided: self.grader.assignment.provided_cells(file),
            failed: failed.collect(),
        }
    }

    fn style(&self, item: &Item) -> RuleResult {
        let is_asked = |pattern| item.file.as_ref().is_none_or(|file| file == pattern);
        let files = self.work.parts.iter().filter_map(|(pattern, part)| match &part.found {
            Found::File(path) if is_asked(pattern) => {
                let provided = self.grader.assignment.provided_cells(pattern);
                Some(StyledFile { path, bytes: self.work.files.get(path)?, provided })
            }
            _ => None,
        });
        rules::style(&files.collect::<Vec<_>>())
    }

    /// Compares the cases that both programs passed. The summary is coarse, so that it is the same
    /// on each run.
    fn cpu_time(&self, timings: &[SuiteResult]) -> RuleResult {
        let (mut measures, mut worst) = (Vec::new(), None);
        for (suite, timing) in self.suites.iter().zip(timings) {
            let (mut own, mut reference, mut noise) = (0, 0, 0);
            let pairs =
                suite.cases.iter().zip(&timing.cases).map(|(a, b)| (&a.outcome, &b.outcome));
            for (a, b) in pairs.filter(|(a, b)| a.passed() && b.passed()) {
                own += a.cpu_micros;
                reference += b.cpu_micros;
                noise += NOISE_MICROS;
            }
            if noise > 0 {
                worst = worst.max(Some((own + noise) / (reference + noise)));
                let (name, own, reference) = (&suite.name, own / 1000, reference / 1000);
                measures
                    .push(format!("{name}: {own} ms of CPU time, the reference {reference} ms"));
            }
        }
        let summary = match worst {
            None => "CPU time can't be compared with the reference's: no case passed for both.",
            Some(..5) => "CPU time is within 5 times the reference's.",
            Some(_) => "CPU time is over 5 times the reference's.",
        };
        RuleResult { summary: summary.to_owned(), measures, ..RuleResult::default() }
    }

    /// The pictures and sounds that the program used in any transcript.
    fn media(&self) -> RuleResult {
        let outcomes = self.suites.iter().flat_map(|suite| &suite.cases).map(|case| &case.outcome);
        let failures = outcomes.clone().filter_map(|outcome| outcome.failure.as_ref());
        let evidence = outcomes.flat_map(|outcome| &outcome.evidence);
        let evidence = evidence.chain(failures.flat_map(|failure| &failure.evidence));
        let timelines = Vec::from_iter(evidence.filter_map(|evidence| match evidence {
            Evidence::Transcript { timeline, .. } => Some(timeline),
            _ => None,
        }));
        if timelines.is_empty() {
            return RuleResult::default();
        }
        let names = timelines.into_iter().flatten().filter_map(|event| match event {
            Event::Picture { file, .. } | Event::Sound { file, .. } => file.as_ref().map(one_line),
            Event::Missing { name } => Some(format!("{} (not submitted)", one_line(name))),
            _ => None,
        });
        let names = Vec::from_iter(BTreeSet::from_iter(names)).join(", ");
        let names = if names.is_empty() { "none" } else { &names };
        let summary = format!("Pictures and sounds that the program used: {names}.");
        RuleResult { summary, ..RuleResult::default() }
    }
}

fn undecided(status: Status) -> Option<RuleResult> {
    Some(RuleResult { status, ..RuleResult::default() })
}

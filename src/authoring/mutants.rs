//! Mutation testing: runs the reference with one small bug at a time, to see if it loses a mark.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::mutate::{self, Mutant};
use super::search::{Plan, Search};
use super::{automatic, batches, graded, scored};
use crate::course::wrong::Harmless;
use crate::course::{Assignment, Suite};
use crate::grading::generate::shrink::FailingCase;
use crate::grading::{Grader, Scope};
use crate::languages;
use crate::model::{
    Blob, GraderError, LanguageId, Source, Student, Submission, SubmissionResult, SuiteName,
    Verdict,
};
use crate::notebook::is_notebook;
use crate::syntax::{Grammar, ParseError, cells};

/// A mutant that takes this many times the reference's CPU time, and at least
/// [`MIN_TIMEOUT`], is assumed to be in an infinite loop.
const TIMEOUT_FACTOR: u32 = 20;
const MIN_TIMEOUT: Duration = Duration::from_millis(250);
const SEARCH: Plan = Plan { seed: 1, inputs: 200, scope: Scope::TRUSTED };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MutantStatus {
    /// It does not compile, so it says nothing about the cases.
    Broken,
    /// It lost a mark.
    Caught,
    /// It lost no mark, but an item needs manual review.
    NeedsReview,
    Survived,
}

/// A mutant that earns the same marks as the reference.
pub struct Survivor {
    pub mutant: Mutant,
    /// Whether the assignment lists it as harmless.
    pub listed: bool,
    /// A suite, and a case for it that would catch the mutant.
    pub failing: Option<(SuiteName, FailingCase)>,
}

/// Tests the mutants of a reference that is known to earn every mark.
pub struct Tester<'a> {
    grader: &'a Grader<'a>,
    /// The assignment with shorter time limits.
    limited: Assignment,
    /// The reference's result.
    passed: &'a SubmissionResult,
    /// For each case of each suite, how many mutants have failed it.
    kills: Vec<Vec<AtomicUsize>>,
}

impl<'a> Tester<'a> {
    pub fn new(grader: &'a Grader, passed: &'a SubmissionResult) -> Self {
        let mut limited = grader.assignment.clone();
        for (suite, result) in limited.suites.iter_mut().zip(&passed.suites) {
            let slowest = result.cases.iter().map(|case| case.outcome.cpu_micros).max();
            let limit = Duration::from_micros(slowest.unwrap_or(0)) * TIMEOUT_FACTOR;
            for case in &mut suite.cases {
                case.job.limits.cpu = case.job.limits.cpu.min(limit.max(MIN_TIMEOUT));
            }
        }
        let kills = |suite: &Suite| suite.cases.iter().map(|_| AtomicUsize::new(0)).collect();
        Self { grader, passed, kills: limited.suites.iter().map(kills).collect(), limited }
    }

    /// The mutants of each source file of the reference, or why it has none.
    pub fn mutate(&self) -> Vec<(&str, Result<Vec<Mutant>, ParseError>)> {
        let suites = &self.limited.suites;
        let mutate = |file: &str, bytes: &Blob| {
            let suite = suites.iter().find(|suite| self.runs(suite, file));
            // No other program can import a notebook.
            if is_notebook(file) {
                return suite.map(|suite| self.mutate_notebook(suite, file, bytes));
            }
            let recipe = suite.map(|it| &it.recipe);
            let language = recipe.and_then(|recipe| recipe.language).or_else(|| language_of(file));
            // A file with no way to run it is a document that an examiner reads.
            let is_code = language.is_some() || recipe.is_some_and(|recipe| recipe.run.is_some());
            let is_replaced = suites.iter().any(|suite| suite.support.contains_key(file));
            (is_code && !is_replaced).then(|| mutate::all(file, language, bytes))
        };
        let files = self.grader.reference.files.iter();
        files.filter_map(|(file, bytes)| Some((file.as_str(), mutate(file, bytes)?))).collect()
    }

    fn mutate_notebook(
        &self,
        suite: &Suite,
        file: &str,
        bytes: &[u8],
    ) -> Result<Vec<Mutant>, ParseError> {
        if suite.recipe.run.is_some() {
            return Err(ParseError::NoGrammar("a notebook whose suite has `run`"));
        }
        let notebook = cells::read(bytes)?;
        let items = self.limited.rubric.items.iter().filter(|item| {
            matches!(item.source, Source::Manual { .. })
                && item.file.as_ref() == Some(&suite.program)
        });
        let manual = items.flat_map(|item| &item.answer).flat_map(|place| notebook.answer(place));
        let manual = manual.map(|cell| cell.number).collect();
        mutate::of_notebook(file, notebook, &self.limited.provided_cells(&suite.program), &manual)
    }

    /// The status of each mutant. `tick` is called once for each.
    pub fn test(&self, all: &[Mutant], tick: &(dyn Fn() + Sync)) -> Result<Vec<MutantStatus>> {
        let grader = Grader::new(self.grader.engine, &self.limited);
        grader.par_map(all, |mutant| Ok(self.status(&grader, mutant).inspect(|_| tick())?))
    }

    /// Looks for a case that would catch each of `mutants`, even those listed as `harmless`.
    pub fn survivors(&self, mutants: Vec<Mutant>, harmless: &[Harmless]) -> Result<Vec<Survivor>> {
        let survivor = |mutant: Mutant| {
            let listed = harmless.iter().any(|entry| mutant.is(entry));
            Survivor { mutant, listed, failing: None }
        };
        let mut survivors: Vec<Survivor> = mutants.into_iter().map(survivor).collect();
        for suite in self.grader.assignment.suites.iter().filter(|it| it.generate.is_some()) {
            let mut uncaught = Vec::from_iter(&mut survivors);
            uncaught.retain(|it| it.failing.is_none() && self.may_catch(suite, &it.mutant));
            if uncaught.is_empty() {
                continue;
            }
            let search = Search::new(self.grader, suite, SEARCH)?;
            let searched: Result<()> = self.grader.par_map(uncaught, |survivor| {
                let work = self.submission(&survivor.mutant);
                let _build = self.grader.engine.runner_for(suite, &work);
                if let Some(failing) = search.find(&work)? {
                    survivor.failing = Some((suite.name.clone(), search.shrink(&work, failing)?));
                }
                Ok(())
            });
            searched?;
        }
        Ok(survivors)
    }

    /// Tries the cases that have caught most mutants first, and stops once a mark is lost.
    fn status(&self, grader: &Grader, mutant: &Mutant) -> Result<MutantStatus, GraderError> {
        let work = self.submission(mutant);
        let _builds = grader.keep_builds(&work);
        // Memory checks are slow, so only the mutants that survive the cases get them.
        let scope = Scope { give_up_after: Some(1), memory: false, ..Scope::TRUSTED };
        let suites = self.limited.suites.iter().zip(&self.kills).enumerate();
        for (index, (suite, kills)) in suites.filter(|(_, it)| self.may_catch(it.0, mutant)) {
            let mut order: Vec<usize> = (0..suite.cases.len()).collect();
            // Unit tests share a process, and may depend on their order.
            let runs_whole = suite.default_case.unit_suite().is_some();
            if !runs_whole {
                order.sort_by_cached_key(|&case| Reverse(kills[case].load(Relaxed)));
            }
            // Cases that have not been run yet count as passed.
            let mut record = self.passed.clone();
            for batch in batches(&order, if runs_whole { order.len() } else { 1 }) {
                let part = suite.with_cases(batch.iter().map(|&case| suite.cases[case].clone()));
                for (&case, result) in batch.iter().zip(grader.run_suite(&part, &work, scope).cases)
                {
                    match result.outcome.verdict {
                        Verdict::CompileError => return Ok(MutantStatus::Broken),
                        Verdict::Pass => {}
                        Verdict::NotRun if result.outcome.status.is_final() => {}
                        _ => {
                            kills[case].fetch_add(1, Relaxed);
                            let kept = &mut record.suites[index].cases[case];
                            let memory = kept.outcome.memory.take();
                            *kept = result;
                            kept.outcome.memory = memory;
                        }
                    }
                }
                let student = scored(&self.limited.rubric, record)?;
                if self.classify(&student) == MutantStatus::Caught {
                    return Ok(MutantStatus::Caught);
                }
                record = student.record;
            }
        }
        // Only a full grading applies the source rules, and runs programs that import the file.
        Ok(self.classify(&graded(grader, &work)?))
    }

    fn classify(&self, student: &Student) -> MutantStatus {
        let any = |met| automatic(&self.limited.rubric, student).any(|item| item.met == met);
        match (any(Some(false)), any(None)) {
            (true, _) => MutantStatus::Caught,
            (false, true) => MutantStatus::NeedsReview,
            (false, false) => MutantStatus::Survived,
        }
    }

    fn submission(&self, mutant: &Mutant) -> Submission {
        let mut work = self.grader.reference.clone();
        work.files.insert(mutant.file.clone(), Blob::new(mutant.contents()));
        work
    }

    /// Whether the suite runs the mutant's file. If no suite does, any may import it.
    fn may_catch(&self, suite: &Suite, mutant: &Mutant) -> bool {
        let runs = |suite| self.runs(suite, &mutant.file);
        runs(suite) || !self.limited.suites.iter().any(runs)
    }

    fn runs(&self, suite: &Suite, file: &str) -> bool {
        self.passed.file_for(&suite.program) == Some(file)
    }
}

fn language_of(file: &str) -> Option<LanguageId> {
    let of_header = |grammar| languages::ALL.iter().find(|it| it.info().grammar == Some(grammar));
    languages::id_of_file(file).or_else(|| Some(of_header(Grammar::of_header(file)?)?.info().id))
}

//! Runs the reference with one planted fault at a time, to see whether it loses a mark.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::mutate::{self, Mutant};
use super::search::{Plan, Search};
use super::{automatic, graded, hold, scored, waves, with_cases};
use crate::course::wrong::Harmless;
use crate::course::{Assignment, Suite};
use crate::exec::Engine;
use crate::grading::generate::shrink::Witness;
use crate::grading::{Scope, answer};
use crate::languages;
use crate::model::{
    Blob, Found, GraderError, LanguageId, Student, Submission, SubmissionResult, SuiteName, Verdict,
};
use crate::syntax::Grammar;

/// A mutant that takes this many times the reference's CPU time, and at least
/// [`LEAST_LIMIT`], is taken to loop for ever.
const PATIENCE: u32 = 20;
const LEAST_LIMIT: Duration = Duration::from_millis(250);
const WITNESS_SEARCH: Plan = Plan { seed: 1, inputs: 200, scope: Scope::TRUSTED };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MutantStatus {
    /// It does not compile, so it says nothing about the cases.
    Broken,
    /// It lost a mark.
    Caught,
    /// It lost no mark, but an item went to a person.
    Referred,
    Survived,
}

/// A mutant that earns what the reference does.
pub struct Survivor {
    pub mutant: Mutant,
    /// Whether the assignment lists it as harmless.
    pub listed: bool,
    /// A suite, and a case for it that would catch the mutant.
    pub witness: Option<(SuiteName, Witness)>,
}

/// An assignment whose reference is known to earn every mark.
pub struct Tester<'a> {
    engine: &'a Engine,
    /// With its time limits cut down.
    assignment: Assignment,
    original: &'a Assignment,
    reference: Submission,
    passed: &'a SubmissionResult,
    /// For each case of each suite, how many mutants it has failed.
    kills: Vec<Vec<AtomicUsize>>,
}

impl<'a> Tester<'a> {
    pub fn new(engine: &'a Engine, original: &'a Assignment, passed: &'a SubmissionResult) -> Self {
        let mut assignment = original.clone();
        for (suite, result) in assignment.suites.iter_mut().zip(&passed.suites) {
            let slowest = result.cases.iter().map(|case| case.outcome.cpu_micros).max();
            let limit = (Duration::from_micros(slowest.unwrap_or(0)) * PATIENCE).max(LEAST_LIMIT);
            for case in &mut suite.cases {
                case.job.limits.cpu = case.job.limits.cpu.min(limit);
            }
        }
        let kills = |suite: &Suite| suite.cases.iter().map(|_| AtomicUsize::new(0)).collect();
        let kills = assignment.suites.iter().map(kills).collect();
        Self { engine, reference: answer::reference(original), assignment, original, passed, kills }
    }

    /// The mutants of each source file of the reference, or why it has none.
    pub fn plant(&self) -> Vec<(&str, Result<Vec<Mutant>, String>)> {
        let suites = &self.assignment.suites;
        let laid_over = |file: &str| suites.iter().any(|suite| suite.support.contains_key(file));
        let files = self.reference.files.iter().filter(|(file, _)| !laid_over(file));
        let plant = |(file, bytes): (&'_ String, &Blob)| {
            let runner = suites.iter().find(|suite| self.runs(suite, file));
            match runner.and_then(|suite| suite.recipe.language).or_else(|| language_of(file)) {
                Some(language) => Some(mutate::all(file, language, bytes)),
                // A file with no way to run it is a document that an examiner reads.
                None => runner
                    .filter(|suite| suite.recipe.run.is_some())
                    .map(|_| Err("its language is not one that Markwell reads".to_owned())),
            }
        };
        files.filter_map(|entry| Some((entry.0.as_str(), plant(entry)?))).collect()
    }

    /// The fate of each mutant. `tick` is called once for each.
    pub fn fates(
        &self,
        mutants: &[Mutant],
        tick: &(dyn Fn() + Sync),
    ) -> Result<Vec<MutantStatus>, GraderError> {
        let fate = |mutant| self.fate(mutant).inspect(|_| tick());
        self.engine.install(|| mutants.par_iter().with_max_len(1).map(fate).collect())
    }

    /// Looks for a case that would catch each of these, even those listed as `harmless`.
    pub fn survivors(&self, mutants: Vec<Mutant>, harmless: &[Harmless]) -> Result<Vec<Survivor>> {
        let survivor = |mutant: Mutant| Survivor {
            listed: harmless.iter().any(|entry| mutant.is(entry)),
            mutant,
            witness: None,
        };
        let mut survivors: Vec<Survivor> = mutants.into_iter().map(survivor).collect();
        for suite in self.original.suites.iter().filter(|suite| suite.generate.is_some()) {
            let is_open = |survivor: &&mut Survivor| {
                survivor.witness.is_none() && self.is_near(suite, &survivor.mutant)
            };
            let open: Vec<&mut Survivor> = survivors.iter_mut().filter(is_open).collect();
            if open.is_empty() {
                continue;
            }
            let search =
                Search::new(self.engine, self.original, suite, &self.reference, WITNESS_SEARCH)?;
            let look = |survivor: &mut Survivor| -> Result<()> {
                let work = self.work(&survivor.mutant);
                let _held = self.engine.runner_for(suite, &work);
                if let Some(found) = search.find(&work)? {
                    survivor.witness = Some((suite.name.clone(), search.shrink(&work, found)?));
                }
                Ok(())
            };
            self.engine.install(|| open.into_par_iter().with_max_len(1).try_for_each(look))?;
        }
        Ok(survivors)
    }

    fn fate(&self, mutant: &Mutant) -> Result<MutantStatus, GraderError> {
        let work = self.work(mutant);
        let _held = hold(self.engine, &self.assignment, &work);
        let suites = self.assignment.suites.iter().enumerate();
        for (at, _) in suites.filter(|(_, suite)| self.is_near(suite, mutant)) {
            if let Some(fate) = self.screen(at, &work)? {
                return Ok(fate);
            }
        }
        // Only a whole grading applies the source rules, and runs programs that import the file.
        Ok(self.judge(&graded(self.engine, &self.assignment, &work)?))
    }

    /// Tries the cases that have caught most so far first, and stops once a mark is lost.
    /// Cases that have not been run count as passed.
    fn screen(&self, at: usize, work: &Submission) -> Result<Option<MutantStatus>, GraderError> {
        let (suite, kills) = (&self.assignment.suites[at], &self.kills[at]);
        let mut order: Vec<usize> = (0..suite.cases.len()).collect();
        order.sort_by_cached_key(|&case| Reverse(kills[case].load(Relaxed)));
        let mut record = self.passed.clone();
        let scope = Scope { give_up_after: Some(1), ..Scope::TRUSTED };
        for wave in waves(&order, 1) {
            let part = with_cases(suite, wave.iter().map(|&case| suite.cases[case].clone()));
            let results = self.engine.run_suite(&self.assignment, &part, work, scope).cases;
            for (&case, result) in wave.iter().zip(results) {
                match result.outcome.verdict {
                    Verdict::CompileError => return Ok(Some(MutantStatus::Broken)),
                    Verdict::Pass => {}
                    Verdict::NotRun if result.outcome.status.is_final() => {}
                    _ => {
                        kills[case].fetch_add(1, Relaxed);
                        record.suites[at].cases[case] = result;
                    }
                }
            }
            let student = scored(&self.assignment.rubric, record)?;
            if self.judge(&student) == MutantStatus::Caught {
                return Ok(Some(MutantStatus::Caught));
            }
            record = student.record;
        }
        Ok(None)
    }

    fn judge(&self, student: &Student) -> MutantStatus {
        let met: Vec<_> =
            automatic(&self.assignment.rubric, student).map(|line| line.met).collect();
        if met.contains(&Some(false)) {
            MutantStatus::Caught
        } else if met.contains(&None) {
            MutantStatus::Referred
        } else {
            MutantStatus::Survived
        }
    }

    fn work(&self, mutant: &Mutant) -> Submission {
        let mut work = self.reference.clone();
        work.files.insert(mutant.file.clone(), Blob::new(mutant.source()));
        work
    }

    /// Whether the suite runs the mutant's file, or else no suite does and so any may use it.
    fn is_near(&self, suite: &Suite, mutant: &Mutant) -> bool {
        let runs = |suite| self.runs(suite, &mutant.file);
        runs(suite) || !self.assignment.suites.iter().any(runs)
    }

    fn runs(&self, suite: &Suite, file: &str) -> bool {
        let part = self.reference.parts.get(&suite.program);
        part.is_some_and(|part| matches!(&part.found, Found::File(main) if main == file))
    }
}

fn language_of(file: &str) -> Option<LanguageId> {
    let of_header = |grammar| languages::ALL.iter().find(|it| it.info().grammar == Some(grammar));
    languages::id_of_file(file).or_else(|| Some(of_header(Grammar::of_header(file)?)?.info().id))
}

//! Does the reference earn every automatic mark, every time, with time to spare?

use std::time::Duration;

use super::{automatic, graded, hold};
use crate::course::{Assignment, Case, Suite};
use crate::exec::Engine;
use crate::grading::answer;
use crate::model::{Digest, End, GraderError, Outcome, Student, Submission, SuiteName, Verdict};

/// A slower machine or a plainer solution needs this many times the reference's CPU time.
const HEADROOM: u32 = 3;
/// A small, quick assignment is repeated until about this many cases have run.
const CASES_TO_REPEAT: usize = 24;

pub struct Report {
    /// The run that did worst.
    pub student: Student,
    /// Whether every run passed every case and met every automatic item.
    pub sound: bool,
    pub warnings: Vec<Warning>,
}

/// Something about some cases of one suite that could cost a right program marks.
pub struct Warning {
    pub suite: SuiteName,
    pub cases: Vec<String>,
    pub concern: Concern,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Concern {
    /// Two runs differed.
    Unsteady,
    /// The outcome depends on what Python's `random` starts from.
    Seeded,
    /// The case that came nearest to its limit.
    Slow { used: Duration, limit: Duration },
}

/// One grading of the reference, with the digest of what each case printed.
struct Round {
    student: Student,
    printed: Vec<Vec<Option<Digest>>>,
}

pub fn check(engine: &Engine, assignment: &Assignment) -> Result<Report, GraderError> {
    let work = answer::reference(assignment);
    let mut rounds = vec![Round::run(engine, assignment, &work)?];
    for _ in 0..repeats(&rounds[0].student) {
        rounds.push(Round::run(engine, assignment, &work)?);
    }
    let reseeded = Round::run(engine, &reseeded(assignment), &work)?;
    let suites = assignment.suites.iter().enumerate();
    let warnings = suites.flat_map(|(at, suite)| warnings(suite, at, &rounds, &reseeded)).collect();
    let unsound = rounds.iter().position(|Round { student, .. }| {
        student.fell_short()
            || automatic(&assignment.rubric, student).any(|line| line.met.is_none())
    });
    let student = rounds.swap_remove(unsound.unwrap_or(0)).student;
    Ok(Report { student, sound: unsound.is_none(), warnings })
}

impl Round {
    fn run(
        engine: &Engine,
        assignment: &Assignment,
        work: &Submission,
    ) -> Result<Self, GraderError> {
        let _held = hold(engine, assignment, work);
        let student = graded(engine, assignment, work)?;
        let printed = |suite: &Suite| {
            let trial = engine.runner_for(suite, work);
            let digest = |case: &Case| {
                let seen = trial
                    .as_ref()
                    .filter(|_| case.kind.runs_job_directly())?
                    .run(&case.job)
                    .ok()?;
                matches!(seen.end, End::Exit(_)).then(|| Digest::of(&seen.stdout))
            };
            suite.cases.iter().map(digest).collect()
        };
        Ok(Self { student, printed: assignment.suites.iter().map(printed).collect() })
    }

    fn outcome(&self, suite: usize, case: usize) -> &Outcome {
        &self.student.record.suites[suite].cases[case].outcome
    }

    fn result(&self, suite: usize, case: usize) -> (Verdict, Option<Digest>) {
        (self.outcome(suite, case).verdict, self.printed[suite][case])
    }
}

fn repeats(first: &Student) -> usize {
    let cases = || first.record.suites.iter().flat_map(|suite| &suite.cases);
    let quick = cases().map(|case| case.outcome.cpu_micros).sum::<u64>() < 300_000;
    if quick { (CASES_TO_REPEAT / cases().count().max(1)).clamp(1, 8) } else { 1 }
}

/// A case that names its seed means to depend on it, and keeps it.
fn reseeded(assignment: &Assignment) -> Assignment {
    let mut copy = assignment.clone();
    for case in copy.suites.iter_mut().flat_map(|suite| &mut suite.cases) {
        case.job.seed = case.job.seed.max(1);
    }
    copy
}

fn warnings(suite: &Suite, at: usize, rounds: &[Round], reseeded: &Round) -> Vec<Warning> {
    let differs = |round: &Round, case| round.result(at, case) != rounds[0].result(at, case);
    let unsteady = |case| rounds.iter().any(|round| differs(round, case));
    let pace = |case: usize| {
        let least = rounds.iter().map(|round| round.outcome(at, case).cpu_micros).min();
        (Duration::from_micros(least.unwrap_or(0)), suite.cases[case].job.limits.cpu)
    };
    let slow =
        |case| rounds[0].outcome(at, case).passed() && pace(case).0 * HEADROOM > pace(case).1;
    let cases = || 0..suite.cases.len();
    let nearest = cases().filter(|&case| slow(case)).map(pace);
    let nearest =
        nearest.max_by(|a, b| a.0.div_duration_f64(a.1).total_cmp(&b.0.div_duration_f64(b.1)));
    let (used, limit) = nearest.unwrap_or_default();
    let concerns: [(Concern, &dyn Fn(usize) -> bool); 3] = [
        (Concern::Unsteady, &unsteady),
        (Concern::Seeded, &|case| !unsteady(case) && differs(reseeded, case)),
        (Concern::Slow { used, limit }, &slow),
    ];
    let warning = |(concern, holds): (Concern, &dyn Fn(usize) -> bool)| Warning {
        suite: suite.name.clone(),
        cases: cases()
            .filter(|&case| holds(case))
            .map(|case| suite.cases[case].name.clone())
            .collect(),
        concern,
    };
    concerns.into_iter().map(warning).filter(|warning| !warning.cases.is_empty()).collect()
}

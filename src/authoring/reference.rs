//! Checks that the reference earns every automatic mark, on every run, well within its time limits.

use std::time::Duration;

use super::{automatic, graded};
use crate::course::Suite;
use crate::grading::Grader;
use crate::kinds::Case;
use crate::model::{Digest, End, GraderError, Outcome, Student, SuiteName};

/// A slower machine or a simpler solution needs this many times the reference's CPU time.
const HEADROOM: u32 = 3;
/// A small, quick assignment is repeated until about this many cases have run.
const CASES_TO_REPEAT: usize = 24;

pub struct Report {
    /// The run with the worst result.
    pub student: Student,
    /// Whether every run passed every case and memory check, and met every automatic item.
    pub sound: bool,
    pub warnings: Vec<Warning>,
}

impl Report {
    pub fn fails_memory_check(&self) -> bool {
        fails_memory_check(&self.student)
    }
}

fn fails_memory_check(student: &Student) -> bool {
    student.record.cases().flat_map(|(_, case)| &case.outcome.memory).any(|it| !it.passed())
}

/// A problem with some cases of one suite that could cost a correct program marks.
pub struct Warning {
    pub suite: SuiteName,
    pub cases: Vec<String>,
    pub concern: Concern,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Concern {
    /// Two runs differed.
    Flaky,
    /// The outcome depends on the random seed.
    Seeded,
    /// The times are those of the case that was nearest to its limit.
    Slow { used: Duration, limit: Duration },
}

/// One grading of the reference, with the digest of what each case printed.
struct Round {
    student: Student,
    printed: Vec<Vec<Option<Digest>>>,
}

pub fn check(grader: &Grader) -> Result<Report, GraderError> {
    let assignment = grader.assignment;
    let mut rounds = vec![Round::run(grader)?];
    for _ in 0..repeats(&rounds[0].student) {
        rounds.push(Round::run(grader)?);
    }
    let mut reseeded = assignment.clone();
    for case in reseeded.suites.iter_mut().flat_map(|suite| &mut suite.cases) {
        // A case that sets its seed is meant to depend on it, and keeps it.
        case.job.seed = case.job.seed.max(1);
    }
    let reseeded = Round::run(&Grader::new(grader.engine, &reseeded))?;
    let suites = assignment.suites.iter().enumerate();
    let warnings = suites.flat_map(|(at, suite)| warnings(suite, at, &rounds, &reseeded)).collect();
    let failed = rounds.iter().position(|Round { student, .. }| {
        student.has_failure()
            || fails_memory_check(student)
            || automatic(&assignment.rubric, student).any(|it| it.met.is_none())
    });
    let student = rounds.swap_remove(failed.unwrap_or(0)).student;
    Ok(Report { student, sound: failed.is_none(), warnings })
}

impl Round {
    fn run(grader: &Grader) -> Result<Self, GraderError> {
        let _builds = grader.keep_builds(&grader.reference);
        let student = graded(grader, &grader.reference)?;
        let printed = |suite: &Suite| {
            let runner = grader.engine.runner_for(suite, &grader.reference);
            let digest = |case: &Case| {
                let runner = runner.as_ref().filter(|_| case.kind.runs_job_directly())?;
                let seen = runner.run(&case.job).ok()?;
                matches!(seen.end, End::Exit(_)).then(|| Digest::of(&seen.stdout))
            };
            suite.cases.iter().map(digest).collect()
        };
        Ok(Self { student, printed: grader.assignment.suites.iter().map(printed).collect() })
    }

    fn outcome(&self, suite: usize, case: usize) -> &Outcome {
        &self.student.record.suites[suite].cases[case].outcome
    }
}

fn repeats(first: &Student) -> usize {
    let cases = || first.record.suites.iter().flat_map(|suite| &suite.cases);
    let quick = cases().map(|case| case.outcome.cpu_micros).sum::<u64>() < 300_000;
    if quick { (CASES_TO_REPEAT / cases().count().max(1)).clamp(1, 8) } else { 1 }
}

/// The warnings on `suite`, whose index is `at`.
fn warnings(suite: &Suite, at: usize, rounds: &[Round], reseeded: &Round) -> Vec<Warning> {
    let (mut flaky, mut seeded, mut slow) = (Vec::new(), Vec::new(), Vec::new());
    let (mut used, mut limit) = (Duration::ZERO, Duration::MAX);
    for (index, case) in suite.cases.iter().enumerate() {
        let result = |round: &Round| (round.outcome(at, index).verdict, round.printed[at][index]);
        if rounds.iter().any(|round| result(round) != result(&rounds[0])) {
            flaky.push(case.name.clone());
        } else if result(reseeded) != result(&rounds[0]) {
            seeded.push(case.name.clone());
        }
        let fastest = rounds.iter().map(|round| round.outcome(at, index).cpu_micros).min();
        let (time, allowed) = (Duration::from_micros(fastest.unwrap_or(0)), case.job.limits.cpu);
        if rounds[0].outcome(at, index).passed() && time * HEADROOM > allowed {
            slow.push(case.name.clone());
            if time.div_duration_f64(allowed) >= used.div_duration_f64(limit) {
                (used, limit) = (time, allowed);
            }
        }
    }
    [(Concern::Flaky, flaky), (Concern::Seeded, seeded), (Concern::Slow { used, limit }, slow)]
        .into_iter()
        .filter(|(_, cases)| !cases.is_empty())
        .map(|(concern, cases)| Warning { suite: suite.name.clone(), cases, concern })
        .collect()
}

//! Prepares one case to run again with all of its evidence.

use crate::course::Suite;
use crate::exec::Engine;
use crate::kinds::{Case, input_evidence};
use crate::model::{Evidence, Submission};

/// The part of the suite to run, and the case's index in it. The case is made visible, so that
/// all of its evidence is kept.
pub fn isolate_case(suite: &Suite, name: &str) -> Option<(Suite, usize)> {
    let mut suite = suite.clone();
    let index = suite.cases.iter().position(|case| case.name == name)?;
    suite.cases[index].hidden = false;
    if suite.cases[index].kind.runs_job_directly() {
        return Some((Suite { cases: vec![suite.cases.swap_remove(index)], ..suite }, 0));
    }
    // Other kinds are judged together: all the calls decide which function is meant.
    Some((suite, index))
}

/// The input and output of a passed case that runs the program directly. Grading keeps neither.
pub fn passing_run(
    engine: &Engine,
    suite: &Suite,
    case: &Case,
    work: &Submission,
) -> Option<Vec<Evidence>> {
    let runner = engine.runner_for(suite, work).filter(|_| case.kind.runs_job_directly())?;
    let seen = runner.run(&case.job).ok()?;
    let mut evidence = input_evidence(&case.job);
    evidence.push(Evidence::data("Output", &seen.stdout));
    Some(evidence)
}

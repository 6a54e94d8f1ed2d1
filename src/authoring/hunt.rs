//! Finds submissions that pass every case of a suite but are wrong.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::search::{Plan, Search};
use crate::course::{Assignment, Suite, draft, edit};
use crate::grading::generate::shrink::FailingCase;
use crate::grading::{Grader, Scope};
use crate::kinds::require_graded;
use crate::model::{Failure, GraderError, StudentId, Submission, SuiteName};

/// The result for one suite.
pub struct HuntResult {
    pub suite: SuiteName,
    /// How many submissions pass every current case.
    pub tested: usize,
    pub inputs: usize,
    /// How the reference failed on inputs that were left out.
    pub unanswered: Vec<Failure>,
    pub offers: Vec<Offer>,
}

/// A new case, with the students who fail it. The outcome is that of the first student.
pub struct Offer {
    pub failing: FailingCase,
    pub students: Vec<StudentId>,
}

/// `tick` is called once for each submission.
pub fn suite(
    grader: &Grader,
    suite: &Suite,
    class: &[Submission],
    plan: Plan,
    tick: &(dyn Fn() + Sync),
) -> Result<HuntResult> {
    let search = Search::new(grader, suite, plan)?;
    let results: Result<Vec<_>, GraderError> = grader.par_map(class, |work| {
        let _build = grader.engine.runner_for(suite, work);
        let found = passes(grader, suite, work)?.then(|| search.find(work)).transpose();
        tick();
        Ok(found?.map(|failing| failing.map(|failing| (work, failing))))
    });
    let results: Vec<Option<_>> = results?.into_iter().flatten().collect();
    let (tested, inputs) = (results.len(), search.pool.len());
    let mut wrong: Vec<(&Submission, FailingCase)> = results.into_iter().flatten().collect();
    // Many students make the same mistake, so each shrunk case is tried on all the others
    // before their own cases are shrunk.
    let mut offers = Vec::new();
    while !wrong.is_empty() {
        let (work, failing) = wrong.remove(0);
        let failing = search.shrink(work, failing)?;
        let case = std::slice::from_ref(&failing.generated);
        let results: Result<Vec<_>, _> =
            grader.par_map(&wrong, |(other, _)| search.shortest_failed(other, case));
        let mut results = results?.into_iter();
        let others = wrong.extract_if(.., |_| results.next().flatten().is_some()).map(|it| it.0);
        let students = [work].into_iter().chain(others).map(|it| it.who.id.clone()).collect();
        offers.push(Offer { failing, students });
    }
    let (suite, unanswered) = (suite.name.clone(), search.unanswered);
    Ok(HuntResult { suite, tested, inputs, unanswered, offers })
}

/// Appends `offers` to `suite` as hidden cases, and returns the path of its file.
pub fn add_hunted_cases(
    assignment: &Assignment,
    folder: &Path,
    suite: &Suite,
    offers: &[&Offer],
) -> Result<PathBuf> {
    let names = (1..).map(|number| format!("found by the hunt {number}"));
    let names = names.filter(|name| suite.cases.iter().all(|case| case.name != *name));
    let cases =
        offers.iter().zip(names).map(|(it, name)| it.failing.generated.draft.toml(&name, true));
    let text = draft::append(&draft::document(assignment, &suite.name)?, &Vec::from_iter(cases))?;
    let path = folder.join(format!("{}.toml", suite.name));
    edit::save_toml(&path, &text)?;
    Ok(path)
}

fn passes(grader: &Grader, suite: &Suite, work: &Submission) -> Result<bool, GraderError> {
    let scope = Scope { give_up_after: Some(1), memory: false, ..Scope::GRADE };
    let cases = grader.run_suite(suite, work, scope).cases;
    require_graded(cases.iter().map(|case| &case.outcome))?;
    Ok(cases.iter().all(|case| case.outcome.passed() || case.weight.is_zero()))
}

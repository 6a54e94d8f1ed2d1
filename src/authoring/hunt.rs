//! Finds submissions that pass every case of a suite and yet are wrong.

use anyhow::Result;
use rayon::prelude::*;

use super::search::{Plan, Search};
use crate::course::{Assignment, Suite};
use crate::exec::Engine;
use crate::grading::generate::shrink::Witness;
use crate::grading::{Scope, answer};
use crate::model::{Failure, GraderError, Status, StudentId, Submission, SuiteName};

/// What the hunt found in one suite.
pub struct Catch {
    pub suite: SuiteName,
    /// How many submissions pass every case as it stands.
    pub hunted: usize,
    pub inputs: usize,
    /// How the reference failed on inputs that were left out.
    pub refused: Vec<Failure>,
    pub offers: Vec<Offer>,
}

/// A new case, with the students whom it exposes. The witness is about the first of them.
pub struct Offer {
    pub witness: Witness,
    pub students: Vec<StudentId>,
}

/// Hunts in one suite. `tick` is called once for each submission.
pub fn suite(
    engine: &Engine,
    assignment: &Assignment,
    suite: &Suite,
    class: &[Submission],
    plan: Plan,
    tick: &(dyn Fn() + Sync),
) -> Result<Catch> {
    let reference = answer::reference(assignment);
    let search = Search::new(engine, assignment, suite, &reference, plan)?;
    let hunt = |work| {
        let _held = engine.runner_for(suite, work);
        let found = passes(engine, assignment, suite, work)?.then(|| search.find(work)).transpose();
        tick();
        Ok(found?.map(|found| (work, found)))
    };
    let hunted: Result<Vec<_>, GraderError> =
        engine.install(|| class.par_iter().with_max_len(1).map(hunt).collect());
    let hunted: Vec<(&Submission, Option<Witness>)> = hunted?.into_iter().flatten().collect();
    let exposed = hunted.iter().filter_map(|(work, found)| Some((*work, found.clone()?)));
    let offers = offers(engine, &search, exposed.collect())?;
    let (suite, inputs) = (suite.name.clone(), search.pool.len());
    Ok(Catch { suite, hunted: hunted.len(), inputs, refused: search.refused, offers })
}

fn passes(
    engine: &Engine,
    assignment: &Assignment,
    suite: &Suite,
    work: &Submission,
) -> Result<bool, GraderError> {
    let scope = Scope { give_up_after: Some(1), ..Scope::GRADE };
    let cases = engine.run_suite(assignment, suite, work, scope).cases;
    for case in &cases {
        if let Status::GraderError(reason) = &case.outcome.status {
            return Err(GraderError(reason.clone()));
        }
    }
    Ok(cases.iter().all(|case| case.outcome.passed() || case.weight.is_zero()))
}

/// A class makes few mistakes many times, so one shrunk case is tried on all the others
/// before theirs are shrunk.
fn offers(
    engine: &Engine,
    search: &Search,
    mut exposed: Vec<(&Submission, Witness)>,
) -> Result<Vec<Offer>> {
    let mut offers = Vec::new();
    while !exposed.is_empty() {
        let (work, found) = exposed.remove(0);
        let witness = search.shrink(work, found)?;
        let fails = |(other, _): &(&Submission, Witness)| {
            Ok(search.shortest_failed(other, std::slice::from_ref(&witness.made))?.is_some())
        };
        let fails: Result<Vec<bool>, GraderError> =
            engine.install(|| exposed.par_iter().map(fails).collect());
        let mut fails = fails?.into_iter();
        let others = exposed.extract_if(.., |_| fails.next() == Some(true)).map(|(other, _)| other);
        let students =
            std::iter::once(work).chain(others).map(|work| work.who.id.clone()).collect();
        offers.push(Offer { witness, students });
    }
    Ok(offers)
}

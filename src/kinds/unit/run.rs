//! Runs a suite's tests on one submission, in groups that share a program and limits.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::group::Group;
use super::suite::{State, UnitCase};
use crate::exec::RunError;
use crate::kinds::context::{CaseRef, SuiteContext, SuiteOutcome};
use crate::kinds::memcheck::doubt_if_all_fail;
use crate::languages;
use crate::model::{Digest, Failure, GraderError, Outcome, Verdict};

pub fn run(context: &SuiteContext, cases: &[CaseRef<UnitCase>]) -> Result<SuiteOutcome, RunError> {
    let mut programs: BTreeMap<(bool, &str), BTreeMap<Digest, Group>> = BTreeMap::new();
    for &CaseRef { name, job, spec: UnitCase { suite, state }, .. } in cases {
        let test = match state {
            State::Listed(test) => test,
            State::Unavailable(why) => return Err(GraderError(why.clone()).into()),
            State::Unlisted => continue,
        };
        let file = if suite.framework.info().separates_files { &test.file } else { "" };
        let group = programs.entry((test.hidden, file)).or_default().entry(Digest::of_value(job));
        group
            .or_insert(Group { suite, each: job, cases: Vec::new(), is_part: false })
            .cases
            .push((name, test));
    }
    let groups = programs.into_values().flat_map(|groups| {
        let is_part = groups.len() > 1;
        groups.into_values().map(move |group| Group { is_part, ..group })
    });
    let groups = Vec::from_iter(groups);
    let results: Vec<_> =
        groups.par_iter().with_max_len(1).map(|group| group.run(context)).collect();

    // A compiler's message may quote the tests, so only that of visible tests is shown to all.
    let recipe = &context.runner.program().recipe;
    let quotes_tests = recipe.run.is_some() || languages::get(recipe.language).info().is_compiled;
    let public =
        groups.iter().zip(&results).filter(|(group, _)| !(group.is_hidden() && quotes_tests));
    let public: Option<Vec<&Failure>> =
        public.map(|(_, result)| result.as_ref().err().map(|it| &**it)).collect();
    let suite_failure = public.filter(|all| all.iter().all(|it| it.cause == all[0].cause));
    let suite_failure = suite_failure.and_then(|all| all.first().copied().cloned());
    let mut outcomes = HashMap::new();
    for (group, result) in groups.iter().zip(results) {
        let names = group.cases.iter().map(|(name, _)| (*name).to_owned());
        outcomes.extend(names.zip(result.unwrap_or_else(|failure| {
            let failure = suite_failure.is_none().then_some(failure);
            vec![Outcome { failure, ..Outcome::of(Verdict::CompileError) }; group.cases.len()]
        })));
    }
    doubt_if_all_fail(outcomes.values_mut());
    Ok(SuiteOutcome { outcomes, suite_failure, ..SuiteOutcome::default() })
}

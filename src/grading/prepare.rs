//! Completes each suite's list of cases before any submission runs.

use anyhow::Result;

use super::generate::{CaseGenerator, unused_names};
use super::grader::Grader;
use super::oracle::Oracle;
use crate::course::{Assignment, Suite};
use crate::diag::Diagnostic;
use crate::exec::Engine;
use crate::kinds::{Case, Readiness, Scope};
use crate::model::text::one_line;

/// Checks that every case in `scope` expects something, and adds the listed and the generated
/// cases. Generated cases outside `scope` are only counted.
pub fn prepare(engine: &Engine, assignment: Assignment, scope: Scope) -> Result<Assignment> {
    check_ready(&assignment, scope.hidden)?;
    add(engine, add_listed(engine, assignment)?, Suite::generates, |grader, suite| {
        match &suite.generate {
            Some(generate) if generate.hidden && !scope.hidden => {
                let names = unused_names(suite).take(generate.cases);
                Ok(names.map(|name| suite.default_case.withheld(name)).collect())
            }
            Some(generate) => {
                let cases = CaseGenerator::new(grader, suite, generate)?.suite_cases()?;
                Ok(cases.into_iter().map(|generated| generated.case).collect())
            }
            None => Ok(Vec::new()),
        }
    })
}

/// Adds the cases that a kind finds by running the reference.
pub fn add_listed(engine: &Engine, assignment: Assignment) -> Result<Assignment> {
    add(engine, assignment, Suite::needs_listing, |grader, suite| {
        Oracle::new(grader, suite)?.list(&suite.default_case)
    })
}

fn add(
    engine: &Engine,
    mut assignment: Assignment,
    applies: fn(&Suite) -> bool,
    make: impl Fn(&Grader, &Suite) -> Result<Vec<Case>>,
) -> Result<Assignment> {
    for index in 0..assignment.suites.len() {
        if applies(&assignment.suites[index]) {
            let cases = make(&Grader::new(engine, &assignment), &assignment.suites[index])?;
            assignment.suites[index].cases.extend(cases);
        }
    }
    Ok(assignment)
}

/// Fails if a case has no expected result. Hidden cases are checked only if `hidden` is set.
pub fn check_ready(assignment: &Assignment, hidden: bool) -> Result<(), Diagnostic> {
    let id = &assignment.id;
    for suite in &assignment.suites {
        for case in suite.cases.iter().filter(|case| hidden || !case.hidden) {
            let name = one_line(&case.name);
            let problem = match case.kind.readiness() {
                Readiness::Ready => continue,
                Readiness::Unrecorded => Diagnostic::new(
                    format!("the case `{name}` expects nothing"),
                    format!("add `stdout` or `returns`, or run `markwell record {id}`"),
                ),
                Readiness::Withheld => Diagnostic::new(
                    "this is a student's kit, which lacks the hidden cases",
                    "use `markwell check` here, or give --course the full course",
                ),
            };
            return Err(problem.in_file(format!("testcases/{id}/{}.toml", suite.name)));
        }
    }
    Ok(())
}

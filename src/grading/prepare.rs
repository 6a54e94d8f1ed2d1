//! Completes each suite's list of cases before any submission runs.

use anyhow::Result;

use super::generate::{CaseGenerator, unused_names};
use super::grader::Grader;
use super::unit_tests;
use crate::course::Assignment;
use crate::diag::Diagnostic;
use crate::exec::Engine;
use crate::kinds::{Readiness, Scope};
use crate::model::text::one_line;

/// Checks that every case in `scope` expects something, and adds the unit tests and the
/// generated cases. Generated cases outside `scope` are only counted.
pub fn prepare(engine: &Engine, mut assignment: Assignment, scope: Scope) -> Result<Assignment> {
    check_ready(&assignment, scope.hidden)?;
    unit_tests::list(engine, &mut assignment)?;
    for index in 0..assignment.suites.len() {
        let suite = &assignment.suites[index];
        let Some(generate) = suite.generate.as_ref().filter(|it| it.cases > 0) else { continue };
        let cases: Vec<_> = if generate.hidden && !scope.hidden {
            let names = unused_names(suite).take(generate.cases);
            names.map(|name| suite.default_case.withheld(name)).collect()
        } else {
            let grader = Grader::new(engine, &assignment);
            let cases = CaseGenerator::new(&grader, suite, generate)?.suite_cases()?;
            cases.into_iter().map(|generated| generated.case).collect()
        };
        assignment.suites[index].cases.extend(cases);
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

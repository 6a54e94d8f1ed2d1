//! Makes an assignment ready to run.

use super::generate;
use crate::course::Assignment;
use crate::diag::Diagnostic;
use crate::exec::Engine;
use crate::kinds::{Readiness, Scope};
use crate::model::text::one_line;

/// Checks that every case in `scope` expects something, and adds the generated cases.
pub fn prepare(
    engine: &Engine,
    mut assignment: Assignment,
    scope: Scope,
) -> anyhow::Result<Assignment> {
    check_ready(&assignment, scope.hidden)?;
    generate::expand(engine, &mut assignment, scope)?;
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
                    format!(
                        "give it a `stdout` or `returns`, or fill that in with `markwell record {id}`"
                    ),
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

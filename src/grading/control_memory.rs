//! Checks failed memory results against the reference solution. An error that it has too may come
//! from the instructor's own code, so it must cost nobody a mark.

use std::collections::BTreeSet;

use crate::model::text::listed;
use crate::model::{CaseResult, Outcome, Rubric, Status, SubmissionResult, SuiteResult};

/// How many cases and errors a warning names.
const MAX_NAMED: usize = 5;

/// Whether the case's memory was checked, and not found clean.
pub fn failed(outcome: &Outcome) -> bool {
    outcome.memory.as_ref().is_some_and(|it| !it.passed() && it.status.grader_error().is_none())
}

/// Leaves each such result not graded where `control` is not clean. Returns a warning if any is.
pub fn compare(
    id: &str,
    control: &SuiteResult,
    results: &mut [&mut SuiteResult],
) -> Option<String> {
    let (mut names, mut errors) = (BTreeSet::new(), BTreeSet::new());
    for case in control.cases.iter().filter(|case| !case.outcome.memory_result().passed()) {
        let same =
            results.iter_mut().flat_map(|it| &mut it.cases).filter(|it| it.name == case.name);
        let failures = same.map(|it| &mut it.outcome).filter(|outcome| failed(outcome));
        for memory in failures.flat_map(|outcome| &mut outcome.memory) {
            let reason = "the reference solution does not pass the memory check either".to_owned();
            memory.status = Status::GraderError(reason);
            names.insert(case.name.as_str());
        }
        let memory = case.outcome.memory_result();
        let cause = memory.failure.as_ref().map_or(memory.verdict.label(), |it| &it.cause);
        let error = case.outcome.memory_errors().next().or(memory.status.reason());
        errors.extend(names.contains(case.name.as_str()).then(|| error.unwrap_or(cause)));
    }
    (!names.is_empty()).then(|| {
        format!(
            "the reference solution does not pass the memory check in the suite `{}`, so students' \
             memory errors are not graded in these cases: {}. Fix reference/{id} or the support \
             files, and grade again. The error: {}",
            control.name,
            listed(names, MAX_NAMED),
            listed(errors, MAX_NAMED)
        )
    })
}

/// A warning for each reason why memory checks that no item scores could not be made. They leave
/// no student "not graded", so nothing else would tell the instructor.
pub fn unscored_warnings(rubric: &Rubric, records: &[SubmissionResult]) -> BTreeSet<String> {
    let cases = records.iter().flat_map(SubmissionResult::cases);
    let unscored = cases.filter(|(suite, _)| !rubric.scores_memory(&suite.name));
    let warning = |(suite, case): (&SuiteResult, &CaseResult)| {
        let reason = case.outcome.memory.as_ref()?.status.grader_error()?;
        Some(format!("the suite `{}` has cases with no memory result: {reason}", suite.name))
    };
    unscored.filter_map(warning).collect()
}

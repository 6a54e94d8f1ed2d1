//! Lists the unit tests of each suite that has them, by running them on the reference solution.

use anyhow::Result;

use super::grader::Grader;
use crate::course::{Assignment, Suite};
use crate::diag::{Diagnostic, suggest};
use crate::exec::Engine;
use crate::kinds::{Case, Scope};
use crate::model::{GraderError, Rubric, Sharing, Source};

/// Fills in the cases of those suites. Returns why the tests of some could not be listed. Each of
/// those gets one case that is not graded.
pub fn list(engine: &Engine, assignment: &mut Assignment) -> Result<Vec<GraderError>> {
    if !assignment.suites.iter().any(Suite::is_unlisted) {
        return Ok(Vec::new());
    }
    let (grader, id) = (Grader::new(engine, assignment), &assignment.id.clone());
    let lists: Vec<_> = grader.par_map(&assignment.suites, |suite| {
        suite.is_unlisted().then(|| {
            let context =
                grader.context(suite, &grader.reference, Scope::TRUSTED).ok_or_else(|| {
                    let message =
                        "the list of tests comes from the reference solution, and there is none";
                    let help =
                        format!("save a solution as reference/{id}/{}", suite.program.preferred());
                    Diagnostic::new(message, help)
                        .in_file(format!("testcases/{id}/{}.toml", suite.name))
                })?;
            suite.default_case.list(&context)
        })
    });
    let mut errors = Vec::new();
    for (suite, list) in assignment.suites.iter_mut().zip(lists) {
        let selections = selections(&assignment.rubric, suite);
        match list.transpose()? {
            None => {}
            Some(Ok((cases, warnings))) => {
                check_selections(&selections, &cases)
                    .map_err(|it| it.in_file(format!("rubrics/{id}.toml")))?;
                suite.cases = cases;
                suite.warnings = warnings
                    .iter()
                    .map(|it| format!("in the suite `{}`, {it}", suite.name))
                    .collect();
            }
            Some(Err(GraderError(why))) => {
                // Students read the reason, so it must not quote the reference or a hidden test.
                let reason = match why.contains("reference solution") {
                    true => "the tests do not work with the reference solution on this machine",
                    false => &why,
                };
                let tags = selections.into_iter().flat_map(|(_, tags)| tags).collect();
                suite.cases.extend(suite.default_case.unavailable(reason.to_owned(), tags));
                let warning = format!("the suite `{}` is not graded: {why}", suite.name);
                suite.warnings.push(warning.clone());
                errors.push(GraderError(warning));
            }
        }
    }
    Ok(errors)
}

/// Each set of tags by which an item selects cases of the suite, with the item's id.
fn selections(rubric: &Rubric, suite: &Suite) -> Vec<(String, Vec<String>)> {
    let mut all = Vec::new();
    for item in &rubric.items {
        let Source::Cases { suite: name, tag, sharing, .. } = &item.source else { continue };
        let tiers = if let Sharing::Tiers(tiers) = sharing { &tiers[..] } else { &[] };
        let more =
            tiers.iter().map(|tier| &tier.tag).chain([&None]).filter(|_| *name == suite.name);
        all.extend(
            more.map(|more| (item.id.to_string(), tag.iter().chain(more).cloned().collect())),
        );
    }
    all
}

/// Marks can't be shared among cases that have no weight.
fn check_selections(
    selections: &[(String, Vec<String>)],
    cases: &[Case],
) -> Result<(), Diagnostic> {
    for (item, tags) in selections {
        let mut selected =
            cases.iter().filter(|case| tags.iter().all(|tag| case.tags.contains(tag))).peekable();
        if let (None, Some(tag)) = (selected.peek(), tags.last()) {
            let known = cases.iter().flat_map(|case| &case.tags).map(String::as_str);
            return Err(Diagnostic::new(
                format!("no test of the item `{item}` has the tag `{tag}`"),
                suggest(tag, known),
            ));
        } else if !selected.any(|case| case.weight.is_positive()) {
            let help = "give a test a `weight` above 0";
            return Err(Diagnostic::new(
                format!("the tests of the item `{item}` have no weight"),
                help,
            ));
        }
    }
    Ok(())
}

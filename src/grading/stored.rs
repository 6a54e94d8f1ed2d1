//! Saves what cases would ask of the reference during grading, because a bundle has none.

use anyhow::Result;

use super::grader::Grader;
use crate::course::{Assignment, Suite, draft};
use crate::diag::Diagnostic;
use crate::exec::Engine;
use crate::kinds::{Case, Scope};
use crate::model::{Blob, Digest, Files, text};

/// Adds those answers to the assignment's helper files in memory, and names them in its suites'
/// files. Hidden cases get theirs only if `hidden` is set.
pub fn add_answers(
    assignment: &mut Assignment,
    hidden: bool,
    start_engine: impl FnOnce() -> Result<Engine>,
) -> Result<()> {
    let is_needed = |case: &Case| case.kind.needs_reference() && (hidden || !case.hidden);
    let suites =
        Vec::from_iter(assignment.suites.iter().filter(|it| it.cases.iter().any(is_needed)));
    if suites.is_empty() {
        return Ok(());
    }
    let engine = start_engine()?;
    let grader = Grader::new(&engine, assignment);
    let files = suites.into_iter().map(|suite| changed_files(&grader, suite, is_needed));
    let files: Vec<Files> = files.collect::<Result<_>>()?;
    assignment.helpers.extend(files.into_iter().flatten());
    Ok(())
}

fn changed_files(
    grader: &Grader,
    suite: &Suite,
    is_needed: impl Fn(&Case) -> bool,
) -> Result<Files> {
    let document = draft::document(grader.assignment, &suite.name)?;
    let id = &grader.assignment.id;
    let error =
        |message: String, help: String| Diagnostic::new(message, help).in_file(&document.name);
    let context = grader.context(suite, &grader.reference, Scope::TRUSTED).ok_or_else(|| {
        let help = format!("save a solution as reference/{id}/{}", suite.program);
        error("this suite needs answers, but there is no reference".to_owned(), help)
    })?;
    let (mut tables, mut files) = (draft::editable(&document)?, Files::new());
    for (index, case) in suite.cases.iter().enumerate().filter(|(_, case)| is_needed(case)) {
        let answer = case.kind.stored_answer(&context, &case.job).map_err(|failure| {
            let name = text::one_line(&case.name);
            let message =
                format!("the reference has no answer to the case `{name}`: {}", failure.cause);
            error(message, format!("run `markwell verify {id}`"))
        })?;
        let table = tables.get_mut("case").and_then(|it| it.get_mut(index)?.as_table_like_mut());
        if let Some((answer, table)) = answer.zip(table) {
            let path = format!("expected/{:.12}.txt", Digest::of(&answer.contents).to_string());
            table.insert(answer.key, toml_edit::value(&path));
            files.insert(path, Blob::new(answer.contents));
        }
    }
    files.insert(format!("{}.toml", suite.name), Blob::new(tables.to_string()));
    Ok(files)
}

//! The notebooks of a kit: the student's version of each in the reference, with its data files.

use toml::{Table, Value};

use crate::course::Assignment;
use crate::diag::Result;
use crate::handout::regions::{self, HIDDEN_TESTS, MARK_SCHEME};
use crate::handout::{self, Cell, Document, Handout};
use crate::model::{FilePattern, Files, glob_matches, path};
use crate::notebook::{CellKind, is_notebook};

/// The files for the top of the kit. Adds to `warnings` what the instructor should check.
pub fn files(assignment: &Assignment, warnings: &mut Vec<String>) -> Result<Files> {
    let mut files = Files::new();
    for (name, contents) in assignment.reference.iter().filter(|(name, _)| is_notebook(name)) {
        let is_program = |program: &FilePattern| {
            program.choices().any(|choice| glob_matches(path::name(choice), path::name(name)))
        };
        if !assignment.rubric.required_files.iter().any(is_program) || path::is_backup(name) {
            continue;
        }
        let reference = Document::parse(&format!("reference/{}/{name}", assignment.id), contents)?;
        let Some(Handout { document, unmarked }) = handout::for_students(&reference)? else {
            warnings.push(format!(
                "the kit has no {name}, because {} marks no solution: put each between the lines \
                 `### BEGIN SOLUTION` and `### END SOLUTION`",
                reference.name
            ));
            continue;
        };
        warnings.extend(unmarked.iter().map(|number| {
            format!(
                "{}, cell {number} is in a solution block but marks no solution, so students get \
                 all of it",
                reference.name
            )
        }));
        // Jupyter looks for data beside the notebook.
        for suite in assignment.suites.iter().filter(|suite| is_program(&suite.program)) {
            let is_in_kit = suite.cases.iter().any(|case| !case.hidden);
            let is_named = |file: &str| {
                document.cells.iter().any(|cell| cell.source.contains(path::name(file)))
            };
            let support = suite.support.iter().filter(|(file, _)| is_in_kit || is_named(file));
            files.extend(
                support.map(|(file, blob)| (format!("{}{file}", path::folder(name)), blob.clone())),
            );
        }
        files.insert(name.clone(), document.to_blob());
    }
    Ok(files)
}

/// Removes the hidden tests from the `cells` of the suite in the file `name`.
pub fn remove_hidden_tests(suite: &mut Table, name: &str) -> Result<()> {
    let cells = suite.get_mut("cells").and_then(Value::as_table_mut).into_iter().flatten();
    for ((_, code), number) in cells.zip(1..) {
        let mut cell = Cell::new(CellKind::Code, code.as_str().unwrap_or_default());
        cell.number = number;
        *code = regions::without(name, &cell, &[HIDDEN_TESTS, MARK_SCHEME])?.source.into();
    }
    Ok(())
}

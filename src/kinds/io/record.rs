//! Updates the expected output and files of a case. Text that already matches is not changed.

use toml_edit::{Item, TableLike};

use super::config::Expected;
use crate::compare::expect::Expect;
use crate::compare::output;
use crate::kinds::record::{Answer, CaseEdit};
use crate::model::Failure;

pub fn update(
    expected: &Expected,
    table: &mut dyn TableLike,
    answer: Answer,
) -> Result<CaseEdit, Failure> {
    let Answer { text: stdout, mut files } = answer;
    let mut edit = CaseEdit::default();
    match &expected.stdout {
        None if !expected.files.is_empty() => {}
        None if expected.options.compare.is_partial() => return Err(needs_manual_edit()),
        None => edit.set_text(table, "stdout", stdout)?,
        Some(expect) if !must_change(expect, &stdout)? => {}
        Some(_) if table.contains_key("stdout_any") => return Err(needs_manual_edit()),
        Some(_) if table.contains_key("stdout_file") => edit.set_file(table, "stdout_file", stdout),
        Some(_) => edit.set_text(table, "stdout", stdout)?,
    }
    let Some(listed) = table.get_mut("expect_files").and_then(Item::as_table_like_mut) else {
        return Ok(edit);
    };
    for (name, expect) in &expected.files {
        let bytes =
            files.remove(name).ok_or_else(|| Failure::new(format!("did not write `{name}`")))?;
        if !must_change(expect, &bytes)? {
            continue;
        }
        match listed.get_mut(name).and_then(Item::as_table_like_mut) {
            Some(entry) if entry.contains_key("file") => edit.set_file(entry, "file", bytes),
            Some(entry) => edit.set_text(entry, "text", bytes)?,
            None => edit.set_text(listed, name, bytes)?,
        }
    }
    Ok(edit)
}

fn must_change(expect: &Expect, actual: &[u8]) -> Result<bool, Failure> {
    match output::compare(expect, "output", actual) {
        None => Ok(false),
        Some(_) if expect.0.iter().any(|one| one.options.compare.is_partial()) => {
            Err(needs_manual_edit())
        }
        Some(_) => Ok(true),
    }
}

fn needs_manual_edit() -> Failure {
    Failure::new("does not pass, and the case expects a pattern, a part or a choice")
        .advise("Markwell does not know which part of the output matters. Edit the case by hand.")
}

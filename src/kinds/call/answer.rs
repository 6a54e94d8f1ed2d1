//! The answer that `record` writes for a call of a Python function.

use std::collections::BTreeMap;

use toml_edit::TableLike;

use super::config::{Call, Case};
use super::data::csv::Csv;
use super::data::{self, Rules};
use super::judge::{self, CallResult, Report};
use super::plot;
use crate::exec::RunError;
use crate::kinds::context::require_graded;
use crate::kinds::record::{Answer, CaseEdit, Recorded};
use crate::model::{Evidence, Failure, Outcome, Role};
use crate::runtime::Value;

/// The names, among an answer's files, of the value as a CSV file and of the plots.
const TABLE: &str = "table";
const PLOTS: &str = "plots";
/// An array or a table with a longer literal goes to a CSV file.
const MAX_LITERAL: usize = 400;

/// `outcome` is that of the call without its expected value.
pub fn of(
    case: &Case,
    call: &Call,
    outcome: Outcome,
    report: &Report,
) -> Result<Recorded, RunError> {
    require_graded([&outcome])?;
    Ok(outcome.failure.map_or_else(|| of_pass(case, call, report), |failure| Err(*failure)))
}

fn of_pass(case: &Case, call: &Call, report: &Report) -> Recorded {
    let (rules, mut files) = (judge::rules(case, call), BTreeMap::new());
    if let Some(plots) = &call.plot {
        files.insert(PLOTS.to_owned(), plot::answer(rules, plots, &report.reply)?.into_bytes());
    }
    let value = match report.result() {
        _ if !call.records_value() => return Ok(Answer { text: Vec::new(), files }),
        _ if report.reply.has("summarized") => return Err(judge::too_large(case)),
        CallResult::Returned(value) => value,
        _ => return Err(judge::ended_early()),
    };
    let text = data::record::literal(value, rules.any_order).to_string();
    let wants_file = call.returns_file.is_some() || (value.has_table() && text.len() > MAX_LITERAL);
    files.extend(wants_file.then(|| csv(rules, value)).flatten().map(|it| (TABLE.to_owned(), it)));
    let is_exact =
        || Value::parse(&text).is_ok_and(|it| data::compare(rules, &it, value).is_none());
    if files.contains_key(TABLE) || is_exact() {
        return Ok(Answer { text: text.into_bytes(), files });
    }
    Err(Failure::new("returned an object that can't be written as a literal")
        .advise("Convert it to plain data in the call, such as with `list(...)`."))
}

/// `None` unless the value passes with the file.
fn csv(rules: Rules, value: &Value) -> Option<Vec<u8>> {
    let bytes = data::record::csv_text(value)?.into_bytes();
    let read = Csv::read("", &bytes).ok()??;
    data::compare_file(rules, &read, value).is_none().then_some(bytes)
}

/// Edits the case's `table` so that it expects `answer`.
pub fn record(call: &Call, table: &mut dyn TableLike, answer: Answer) -> Result<CaseEdit, Failure> {
    let (Answer { text, mut files }, mut edit) = (answer, CaseEdit::default());
    if let Some(plots) = files.get(PLOTS) {
        plot::update(table, plots, &mut edit)?;
    }
    if !call.records_value() {
        return Ok(edit);
    } else if table.contains_key("raises") {
        let failure = Failure::new("returns a value, but the case expects an exception");
        return Err(failure.show(Evidence::text(Role::Returned, text)));
    }
    match (files.remove(TABLE), &call.returns_file) {
        (Some(bytes), Some(old)) => {
            edit.set_file(table, "returns_file", bytes);
            (edit.fills, edit.overwrites) = (old.is_none(), old.is_some());
        }
        (None, Some(_)) => {
            return Err(Failure::new("returns a value that a CSV file can't hold")
                .advise("Remove `returns_file`, and record again to get a literal."));
        }
        (Some(bytes), None) if call.returns.is_none() => {
            edit.add_file("returns_file", "csv", bytes)
        }
        _ => edit.set_text(table, "returns", text)?,
    }
    Ok(edit)
}

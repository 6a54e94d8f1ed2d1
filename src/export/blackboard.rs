//! A table for the upload of Blackboard's Grade Center.
//!
//! Blackboard finds a student by `Username`, and a column by the number after `|` in its heading,
//! as in `Lab 1 [Total Pts: 10 Score] |3011`. A heading with no number makes a new column.

use super::column::{self, GradeColumn};
use super::plan::UploadPlan;
use super::upload::{Request, Upload, copy_cell};
use crate::diag::Result;
use crate::intake::identity::LOGIN;
use crate::intake::{Column, Sheet, is_number};
use crate::report::gradebook::escape_formula;

/// Parts of a heading which show that the column is calculated, or does not display points.
const NO_POINTS: [&str; 5] = ["up to", "Percentage", "Letter", "Text", "Complete"];

pub fn upload(request: Request) -> Result<Upload> {
    let upload = match request.template {
        Some(sheet) => from_template(request, sheet)?,
        None => without_template(request),
    };
    Ok(Upload { quote_all: true, ..upload })
}

fn without_template(request: Request) -> Upload {
    let heading = request.heading(|title, id| format!("{title} |{id}"));
    let mut plan = UploadPlan::without_template(request);
    if parse_heading(0, &heading).is_none() {
        let warning = "Blackboard will create a new text column for this upload: pass --template, \
                       or the column's number as --column";
        plan.warnings.push(warning.to_owned());
    }
    plan.finish(&heading, vec![vec!["Username".to_owned(), heading.clone()]], |cell, mark| {
        vec![escape_formula(cell.who.detail(LOGIN).unwrap_or(&cell.who.id)), mark]
    })
}

fn from_template<'a>(request: Request<'a>, sheet: &'a Sheet) -> Result<Upload<'a>> {
    let heading = |column| sheet.heading(column);
    if sheet.first(Column::Login).is_none() {
        let message = "this is not a Blackboard gradebook: it has no `Username` column";
        let help = "pass the file from Work Offline, Download in the Grade Center";
        return Err(sheet.header_error(message, help));
    }
    let columns = sheet.headings().filter_map(|(at, heading)| parse_heading(at, heading));
    let GradeColumn { column, title, maximum, .. } = column::find(&request, sheet, columns)?;
    if NO_POINTS.iter().any(|word| heading(column)[title.len()..].contains(word)) {
        let message = "this column is calculated, or does not display points";
        let help = "set its primary display to Score, and download the gradebook again";
        return Err(sheet.error(&sheet.header, Some(column), message, help));
    }

    let kinds = [Column::LastName, Column::FirstName, Column::Login, Column::Number];
    let kept: Vec<usize> = kinds.into_iter().filter_map(|kind| sheet.first(kind)).collect();
    let top = vec![kept.iter().chain([&column]).map(|&at| heading(at).to_owned()).collect()];
    let mut plan = UploadPlan::for_column(request, column, maximum)?;
    plan.protect_owners_of_unplaced_work();
    Ok(plan.finish(heading(column), top, |cell, mark| {
        kept.iter().map(|&at| copy_cell(sheet, at, cell.text(Some(at)))).chain([mark]).collect()
    }))
}

/// The words between the brackets are translated, so the maximum is the first number there.
fn parse_heading(column: usize, heading: &str) -> Option<GradeColumn<'_>> {
    let (rest, id) = heading.rsplit_once('|').filter(|(_, id)| is_number(id.trim()))?;
    let bracketed = rest.trim_end().strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
    let (title, details) = bracketed.unwrap_or((rest, ""));
    let maximum = details.trim_matches(|c: char| !c.is_ascii_digit());
    Some(GradeColumn { column, title: title.trim_end(), id: Some(id.trim()), maximum })
}

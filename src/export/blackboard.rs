//! A table for the upload of Blackboard's Grade Center.
//!
//! Blackboard finds a student by `Username`, and a column by the number after `|` in its heading,
//! as in `Lab 1 [Total Pts: 10 Score] |3011`. A heading with no number makes a new column.

use super::column::{self, Assignment};
use super::plan::Plan;
use super::upload::{Request, Upload, copy, is_number};
use crate::diag::Diagnostic;
use crate::intake::{Column, Sheet};
use crate::report::gradebook::inert;

/// Parts of a heading which show that the column is calculated, or does not display points.
const NO_POINTS: [&str; 5] = ["up to", "Percentage", "Letter", "Text", "Complete"];

pub fn upload(request: Request) -> Result<Upload, Diagnostic> {
    let upload = match request.template {
        Some(sheet) => from_template(request, sheet)?,
        None => without_template(request),
    };
    Ok(Upload { quote_all: true, ..upload })
}

fn without_template(request: Request) -> Upload {
    let title = &request.results.rubric.title;
    let heading = inert(&match request.column {
        Some(id) if is_number(id) => format!("{title} |{id}"),
        asked => asked.unwrap_or(title).to_owned(),
    });
    let mut plan = Plan::without_template(request);
    if assignment(0, &heading).is_none() {
        let warning = "Blackboard makes a new text column of this upload: give --template, or the \
                       column's number as --column";
        plan.warnings.push(warning.to_owned());
    }
    plan.finish(&heading, vec![vec!["Username".to_owned(), heading.clone()]], |place, mark| {
        vec![
            inert(place.who.extra.get("login").map_or(place.who.id.as_str(), String::as_str)),
            mark,
        ]
    })
}

fn from_template<'a>(request: Request<'a>, sheet: &'a Sheet) -> Result<Upload<'a>, Diagnostic> {
    let heading = |column| sheet.header.cell(Some(column));
    if sheet.columns(Column::Login).next().is_none() {
        let message = "this is no Blackboard gradebook: it has no `Username` column";
        let help = "give the file from Work Offline, Download in the Grade Center";
        return Err(sheet.error(&sheet.header, None, message, help));
    }
    let columns = 0..sheet.header.cells.len();
    let assignments: Vec<Assignment> =
        columns.filter_map(|at| assignment(at, heading(at))).collect();
    let Assignment { column, title, maximum, .. } = column::find(&request, sheet, &assignments)?;
    if NO_POINTS.iter().any(|word| heading(column)[title.len()..].contains(word)) {
        let message = "this column is calculated, or does not display points";
        let help = "set its primary display to Score, and download the gradebook again";
        return Err(sheet.error(&sheet.header, Some(column), message, help));
    }

    let kinds = [Column::LastName, Column::FirstName, Column::Login, Column::Number];
    let kept: Vec<usize> =
        kinds.into_iter().filter_map(|kind| sheet.columns(kind).next()).collect();
    let top = vec![kept.iter().chain([&column]).map(|&at| heading(at).to_owned()).collect()];
    let mut plan = Plan::for_column(request, column, maximum)?;
    plan.protect_owners_of_unplaced_work();
    Ok(plan.finish(heading(column), top, |place, mark| {
        let cell = |at| place.row.map_or("", |row| row.cell(Some(at)));
        kept.iter().map(|&at| copy(sheet, at, cell(at))).chain([mark]).collect()
    }))
}

/// The words between the brackets are translated, so the maximum is the first number there.
fn assignment(column: usize, heading: &str) -> Option<Assignment<'_>> {
    let (rest, id) = heading.rsplit_once('|').filter(|(_, id)| is_number(id.trim()))?;
    let bracketed = rest.trim_end().strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
    let (title, details) = bracketed.unwrap_or((rest, ""));
    let maximum = details.trim_matches(|c: char| !c.is_ascii_digit());
    Some(Assignment { column, title: title.trim_end(), id: Some(id.trim()), maximum })
}

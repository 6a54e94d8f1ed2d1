//! A table for the import of Brightspace's Grades tool.
//!
//! It has `OrgDefinedId` or `Username`, a column such as `Lab 1 Points Grade <Numeric MaxPoints:10>`,
//! and a last column of `#`. Brightspace's help says to leave out names and e-mail addresses.

use super::column::{self, Assignment};
use super::plan::{Cell, Plan};
use super::upload::{Request, Upload};
use crate::diag::Diagnostic;
use crate::intake::{Column, Sheet, is_from};
use crate::model::Identity;
use crate::report::gradebook::inert;

const POINTS_GRADE: &str = " Points Grade";
const END_OF_LINE: &str = "End-of-Line Indicator";

pub fn upload(request: Request) -> Result<Upload, Diagnostic> {
    match request.template {
        Some(sheet) => from_template(request, sheet),
        None => without_template(request),
    }
}

fn without_template(request: Request) -> Result<Upload, Diagnostic> {
    let mut plan = Plan::without_template(request);
    let has_no_key = |cell: &Cell| keys(&cell.place.who) == [None, None];
    if plan.cells.iter().all(has_no_key) {
        let message = "Brightspace needs user names, and its download of submissions has none";
        return Err(Diagnostic::new(message, "give the file from Export in Grades as --template"));
    }
    plan.leave("their user names are unknown; give --template", has_no_key);
    warn_of_bonus(&mut plan);
    let title = request.column.unwrap_or(&request.results.rubric.title);
    let suffix = if title.contains(POINTS_GRADE) { "" } else { POINTS_GRADE };
    let heading = inert(&format!("{title}{suffix}"));
    let top = vec![["OrgDefinedId", "Username", &heading, END_OF_LINE].map(String::from).to_vec()];
    Ok(plan.finish(&heading, top, |place, mark| {
        // As in Brightspace's own export, `#` keeps an id text in a spreadsheet.
        let keys = keys(&place.who).map(|key| key.map(|key| format!("#{key}")).unwrap_or_default());
        keys.into_iter().chain([mark, "#".to_owned()]).collect()
    }))
}

/// The institution's id and the user name. The id in Brightspace's own download is neither.
fn keys(who: &Identity) -> [Option<&str>; 2] {
    let (number, login) = (who.extra.get("number"), who.extra.get("login"));
    let own = Some(who.id.as_str()).filter(|_| number.is_none() && !is_from(who, "brightspace"));
    [number.map(String::as_str), login.map(String::as_str).or(own)]
}

fn from_template<'a>(request: Request<'a>, sheet: &'a Sheet) -> Result<Upload<'a>, Diagnostic> {
    let heading = |column| sheet.header.cell(Some(column));
    let kinds = [Column::Number, Column::Login];
    let kept: Vec<usize> =
        kinds.into_iter().filter_map(|kind| sheet.columns(kind).next()).collect();
    if kept.is_empty() {
        let message =
            "this is no Brightspace gradebook: it has no `OrgDefinedId` or `Username` column";
        let help = "give the file from Export in Grades, with names and with Points grade ticked";
        return Err(sheet.error(&sheet.header, None, message, help));
    }
    let columns = 0..sheet.header.cells.len();
    let assignments: Vec<Assignment> =
        columns.filter_map(|at| assignment(at, heading(at))).collect();
    let Assignment { column, maximum, .. } = column::find(&request, sheet, &assignments)?;
    let mut plan = Plan::for_column(request, column, maximum)?;
    plan.protect_owners_of_unplaced_work();
    warn_of_bonus(&mut plan);
    let headings = kept.iter().chain([&column]).map(|&at| heading(at)).chain([END_OF_LINE]);
    Ok(plan.finish(heading(column), vec![headings.map(String::from).collect()], |place, mark| {
        let cell = |&at| inert(place.row.map_or("", |row| row.cell(Some(at))));
        kept.iter().map(cell).chain([mark, "#".to_owned()]).collect()
    }))
}

fn assignment(column: usize, heading: &str) -> Option<Assignment<'_>> {
    let at = heading.to_ascii_lowercase().rfind(&POINTS_GRADE.to_ascii_lowercase())?;
    let maximum = heading[at..].split_once(':').map_or("", |(_, rest)| rest.trim_start());
    let maximum = maximum.split([' ', '>']).next().unwrap_or_default();
    Some(Assignment { column, title: heading[..at].trim_end(), id: None, maximum })
}

fn warn_of_bonus(plan: &mut Plan) {
    let maximum = plan.maximum.clone().unwrap_or_else(|| plan.full.clone());
    plan.warn_of(
        "Brightspace lowers these marks to the maximum, unless the grade item has Can Exceed ticked",
        |cell| cell.mark.as_ref().is_some_and(|mark| *mark > maximum),
    );
}

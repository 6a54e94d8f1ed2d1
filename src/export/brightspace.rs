//! A table for the import of Brightspace's Grades tool.
//!
//! It has `OrgDefinedId` or `Username`, a column such as `Lab 1 Points Grade <Numeric MaxPoints:10>`,
//! and a last column of `#`. Brightspace's help says to leave out names and e-mail addresses.

use super::column::{self, GradeColumn};
use super::placement::GradeCell;
use super::plan::UploadPlan;
use super::upload::{Request, Upload};
use crate::diag::{Diagnostic, Result};
use crate::intake::identity::{LOGIN, NUMBER};
use crate::intake::{Column, Lms, is_from};
use crate::model::Identity;
use crate::report::gradebook::escape_formula;

const POINTS_GRADE: &str = " Points Grade";
const END_OF_LINE: &str = "End-of-Line Indicator";

pub fn upload(request: Request) -> Result<Upload> {
    let Some(sheet) = request.template else { return without_template(request) };
    let heading = |column| sheet.heading(column);
    let kinds = [Column::Number, Column::Login];
    let kept: Vec<usize> = kinds.into_iter().filter_map(|kind| sheet.first(kind)).collect();
    if kept.is_empty() {
        let message =
            "this is not a Brightspace gradebook: it has no `OrgDefinedId` or `Username` column";
        let help = "pass the file from Export in Grades, with names and with Points grade ticked";
        return Err(sheet.header_error(message, help));
    }
    let columns = sheet.headings().filter_map(|(at, heading)| parse_heading(at, heading));
    let GradeColumn { column, maximum, .. } = column::find(&request, sheet, columns)?;
    let mut plan = UploadPlan::for_column(request, column, maximum)?;
    plan.protect_owners_of_unplaced_work();
    warn_about_bonus(&mut plan);
    let headings = kept.iter().chain([&column]).map(|&at| heading(at)).chain([END_OF_LINE]);
    Ok(plan.finish(heading(column), vec![headings.map(String::from).collect()], |cell, mark| {
        let copy = |&at| escape_formula(cell.text(Some(at)));
        kept.iter().map(copy).chain([mark, "#".to_owned()]).collect()
    }))
}

fn without_template(request: Request) -> Result<Upload> {
    let mut plan = UploadPlan::without_template(request);
    let has_no_key = |cell: &GradeCell| keys(&cell.who) == [None, None];
    if plan.cells.iter().all(has_no_key) {
        let message = "Brightspace needs user names, and its download of submissions has none";
        return Err(Diagnostic::new(message, "pass the file from Export in Grades as --template"));
    }
    plan.leave_out("their user names are unknown; pass --template", has_no_key);
    warn_about_bonus(&mut plan);
    let title = request.column.unwrap_or(&request.results.rubric.title);
    let suffix = if title.contains(POINTS_GRADE) { "" } else { POINTS_GRADE };
    let heading = escape_formula(&format!("{title}{suffix}"));
    let top = vec![["OrgDefinedId", "Username", &heading, END_OF_LINE].map(String::from).to_vec()];
    Ok(plan.finish(&heading, top, |cell, mark| {
        // As in Brightspace's own export, `#` keeps a spreadsheet from treating an id as a number.
        let keys = keys(&cell.who).map(|key| key.map(|key| format!("#{key}")).unwrap_or_default());
        keys.into_iter().chain([mark, "#".to_owned()]).collect()
    }))
}

/// The institution's id and the user name. The id in Brightspace's own download is neither.
fn keys(who: &Identity) -> [Option<&str>; 2] {
    let (number, login) = (who.detail(NUMBER), who.detail(LOGIN));
    let own = Some(who.id.as_str()).filter(|_| number.is_none() && !is_from(who, Lms::Brightspace));
    [number, login.or(own)]
}

fn parse_heading(column: usize, heading: &str) -> Option<GradeColumn<'_>> {
    let at = heading.to_ascii_lowercase().rfind(&POINTS_GRADE.to_ascii_lowercase())?;
    let maximum = heading[at..].split_once(':').map_or("", |(_, rest)| rest.trim_start());
    let maximum = maximum.split([' ', '>']).next().unwrap_or_default();
    Some(GradeColumn { column, title: heading[..at].trim_end(), id: None, maximum })
}

fn warn_about_bonus(plan: &mut UploadPlan) {
    let maximum = plan.maximum.clone().unwrap_or_else(|| plan.full_score.clone());
    plan.warn_about(
        "Brightspace lowers these marks to the maximum, unless the grade item has Can Exceed ticked",
        |cell| cell.mark.as_ref().is_some_and(|mark| *mark > maximum),
    );
}

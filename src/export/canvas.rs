//! A table for the Canvas gradebook's import.
//!
//! Canvas makes a new assignment of every column that it does not know, so there is one
//! column of marks and no other.

use super::upload::{Upload, is_number, lms_id, total};
use crate::diag::Diagnostic;
use crate::intake::{Column, Sheet, words};
use crate::model::Results;
use crate::model::text::one_line;
use crate::report::gradebook::inert;

const POINTS_POSSIBLE: &str = "Points Possible";

/// A table of its own, whose `column` Canvas matches to an assignment by title.
pub fn fresh(results: &Results, column: Option<&str>) -> Upload {
    let title = inert(column.unwrap_or(&results.rubric.title));
    let max = results.rubric.max.round(results.rubric.decimals).to_string();
    let mut rows = vec![
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", &title]
            .map(String::from)
            .to_vec(),
        [POINTS_POSSIBLE, "", "", "", "", &max].map(String::from).to_vec(),
    ];
    for student in &results.students {
        let who = &student.record.who;
        let (id, extra) = (lms_id(who), |key| who.extra.get(key).map(String::as_str));
        // Canvas tries the login where the id is none of its own.
        let login = extra("login").or((!is_number(id)).then_some(id));
        let cells =
            [who.name.as_deref().or(Some(id)), Some(id), extra("number"), login, extra("section")];
        let mut row: Vec<String> =
            cells.iter().map(|cell| inert(cell.unwrap_or_default())).collect();
        row.push(total(results, student, None));
        rows.push(row);
    }
    Upload { rows, warnings: Vec::new() }
}

/// The instructor's own gradebook download, with one column filled in.
pub fn fill(
    results: &Results,
    sheet: &Sheet,
    column: Option<&str>,
    may_scale: bool,
) -> Result<Upload, Diagnostic> {
    let column = find_column(results, sheet, column)?;
    let mut upload = Upload::copy_of(sheet);
    let points =
        sheet.rows.iter().find(|row| row.cells.iter().any(|cell| cell.trim() == POINTS_POSSIBLE));
    if points.is_none() && may_scale {
        upload.warnings.push(format!(
            "the template has no row `{POINTS_POSSIBLE}`, so the marks were not scaled"
        ));
    }
    let scale = upload.other_scale(results, points.filter(|_| may_scale), Some(column));
    for (student, index, who) in upload.place(results, sheet)? {
        if upload.cell(index, column).trim().eq_ignore_ascii_case("EX") {
            upload
                .warnings
                .push(format!("{} is excused in Canvas, and stays so", crate::intake::label(&who)));
        } else {
            *upload.cell(index, column) = total(results, student, scale.as_ref());
        }
    }
    Ok(upload)
}

/// The column that was `asked` for, or else the one with the assignment's title or id.
fn find_column(results: &Results, sheet: &Sheet, asked: Option<&str>) -> Result<usize, Diagnostic> {
    let header = &sheet.header;
    if sheet.columns(Column::Section).next().is_none() {
        let mend = "give the file from Export in the Canvas gradebook";
        return Err(sheet.error(
            header,
            None,
            "this is no Canvas gradebook: it has no `Section` column",
            mend,
        ));
    }
    let heading = |column: usize| header.cell(Some(column));
    let assignments: Vec<(usize, &str, &str)> = (0..header.cells.len())
        .filter_map(|column| title_and_id(heading(column)).map(|(title, id)| (column, title, id)))
        .collect();
    let titled = |fits: &dyn Fn(&[String]) -> bool| -> Vec<usize> {
        assignments
            .iter()
            .filter(|(_, title, _)| fits(&words(title)))
            .map(|(column, ..)| *column)
            .collect()
    };

    let names = asked
        .map_or(vec![words(&results.rubric.title), words(&results.assignment)], |asked| {
            vec![words(asked)]
        });
    let holds = |title: &[String], name: &[String]| {
        !name.is_empty() && title.windows(name.len()).any(|run| run == name)
    };
    let searches = [
        (0..header.cells.len()).filter(|column| asked == Some(heading(*column))).collect(),
        assignments
            .iter()
            .filter(|(.., id)| asked == Some(*id))
            .map(|(column, ..)| *column)
            .collect(),
        titled(&|title| names.iter().any(|name| name == title)),
        (0..header.cells.len()).filter(|column| names.contains(&words(heading(*column)))).collect(),
        titled(&|title| names.iter().any(|name| holds(title, name))),
        titled(&|_| asked.is_none()),
    ];
    if let Some(&[column]) = searches.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
        return Ok(column);
    }
    let choices: Vec<String> = assignments
        .iter()
        .map(|(column, ..)| format!("`{}`", one_line(heading(*column))))
        .collect();
    let mend = match choices.is_empty() {
        true => {
            "make the assignment in Canvas and export the gradebook again, or leave out --template"
                .to_owned()
        }
        false => format!("name one with --column: {}", choices.join(", ")),
    };
    let message = format!(
        "no single column is headed `{}`",
        one_line(asked.unwrap_or(&results.rubric.title))
    );
    Err(sheet.error(header, None, message, &mend))
}

/// `Lab 1` and `30117`, from `Lab 1 (30117)`.
fn title_and_id(heading: &str) -> Option<(&str, &str)> {
    let (title, id) = heading.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    (!id.is_empty() && is_number(id)).then_some((title.trim_end(), id))
}

//! A table for the Canvas gradebook's import.
//!
//! Canvas applies every cell that differs from its own, including blank ones, and creates an
//! assignment for each unknown column. In a group assignment, it copies any member's grade to the
//! other members.

use std::collections::BTreeMap;

use super::column::{self, GradeColumn};
use super::placement::GradeCell;
use super::plan::UploadPlan;
use super::upload::{Request, Upload};
use crate::diag::Result;
use crate::intake::identity::{GROUP, LOGIN, NUMBER, ROSTER_ID, SECTION};
use crate::intake::{Column, Lms, is_from, is_number, label};
use crate::model::text::words;
use crate::report::gradebook::escape_formula;

const POINTS_POSSIBLE: &str = "Points Possible";

/// The columns that identify a student, in the only order that Canvas accepts.
const STUDENT_COLUMNS: [&str; 9] = [
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
];

pub fn upload(request: Request) -> Result<Upload> {
    let Some(sheet) = request.template else { return Ok(without_template(request)) };

    let (names, kept): (Vec<&str>, Vec<usize>) =
        STUDENT_COLUMNS.into_iter().filter_map(|name| Some((name, sheet.find(name)?))).unzip();
    let name = if names.contains(&"LastName") { "FirstName" } else { "Student" };
    if let Some(needed) = ["Section", "ID", name].into_iter().find(|name| !names.contains(name)) {
        let message = format!("this is not a Canvas gradebook: it has no `{needed}` column");
        let help = "pass the file from Export in the Canvas gradebook";
        return Err(sheet.header_error(&message, help));
    }

    let is_points = |cell: &String| words(cell) == words(POINTS_POSSIBLE);
    let id_column = sheet.first(Column::Id);
    let mut without_id = sheet.rows.iter().filter(|row| row.cell(id_column).is_empty());
    let points = without_id.find(|row| row.cells.iter().any(is_points));
    let columns = sheet.headings().filter(|(at, _)| !kept.contains(at)).map(|(column, heading)| {
        let (title, id) = title_and_id(heading);
        GradeColumn { column, title, id, maximum: points.map_or("", |row| row.cell(Some(column))) }
    });
    let columns = columns.filter(|it| !it.title.is_empty() && !it.maximum.contains("read only"));
    let GradeColumn { column, title, id, maximum } = column::find(&request, sheet, columns)?;
    let heading = id.map_or(title.to_owned(), |id| format!("{title} ({id})"));

    let mut top =
        vec![names.iter().map(|name| name.to_string()).chain([heading.clone()]).collect()];
    // This row sets the assignment's maximum, so it repeats the template's value.
    top.extend(column::number(maximum).map(|_| {
        let mut row = vec![String::new(); kept.len()];
        row[0] = format!("    {POINTS_POSSIBLE}");
        [row, vec![maximum.to_owned()]].concat()
    }));
    let mut plan = UploadPlan::for_column(request, column, maximum)?;
    protect_groups(&mut plan);
    Ok(plan.finish(&heading, top, |cell @ GradeCell { who, .. }, mark| {
        let copy = |(name, column): (&&str, &usize)| match *name {
            "ID" if is_number(&who.id) => who.id.to_string(),
            _ => escape_formula(cell.text(Some(*column))),
        };
        student_row(names.iter().zip(&kept).map(copy).collect(), mark)
    }))
}

/// Canvas matches the column to an assignment by the id in its heading, or else by its title.
fn without_template(request: Request) -> Upload {
    let heading = request.heading(|title, id| format!("{title} ({id})"));
    let top = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", &heading],
        [POINTS_POSSIBLE, "", "", "", "", &request.max().to_string()],
    ]
    .map(|row| row.map(String::from).to_vec());
    let mut plan = UploadPlan::without_template(request);
    protect_groups(&mut plan);
    plan.finish(&heading, top.to_vec(), |GradeCell { who, .. }, mark| {
        let extra = |key| who.detail(key);
        let from_roster = extra(ROSTER_ID).filter(|id| is_number(id) && !is_number(&who.id));
        let id = from_roster.unwrap_or(&who.id);
        // Canvas falls back to the login if the id is unknown, but it reads `12ab` as user 12.
        let login = extra(LOGIN).or((!is_number(id)).then_some(id));
        let user =
            Some(id).filter(|id| is_number(id) || !id.starts_with(|c: char| c.is_ascii_digit()));
        let cells = [who.name.as_deref().or(Some(id)), user, extra(NUMBER), login, extra(SECTION)];
        student_row(cells.map(|cell| escape_formula(cell.unwrap_or_default())).to_vec(), mark)
    })
}

fn student_row(mut cells: Vec<String>, mark: String) -> Vec<String> {
    // Canvas would mistake a student with these words in their name for the row of maximums.
    cells[0] = cells[0].replace(POINTS_POSSIBLE, &POINTS_POSSIBLE.to_lowercase());
    cells.push(mark);
    cells
}

/// Leaves out each mark that Canvas could copy to a teammate who should not get it.
fn protect_groups(plan: &mut UploadPlan) {
    let of_canvas =
        |cell: &GradeCell| cell.student.is_some_and(|it| is_from(&it.record.who, Lms::Canvas));
    let unknown = plan.unknown_teams.iter().map(|student| &student.record.who);
    let unknown: Vec<String> = unknown.filter(|who| is_from(who, Lms::Canvas)).map(label).collect();
    let any_known = plan.cells.iter().any(|cell| cell.team.is_some() && of_canvas(cell));
    if unknown.is_empty() && !any_known {
        return;
    }
    let group = |cell: &GradeCell| match &cell.team {
        Some(team) => Some(team.name.clone()),
        None if cell.has_work() || !unknown.is_empty() => None,
        None => cell.student?.record.who.extra.get(GROUP).cloned(),
    };
    plan.leave_out(
        "they have no work and no known group, and Canvas would copy their mark to any teammates",
        |cell| !cell.has_work() && group(cell).is_none(),
    );

    let mut marks: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for cell in plan.cells.iter().filter(|cell| !cell.is_exempt()) {
        if let Some(name) = group(cell) {
            marks.entry(name).or_default().push(cell.mark.clone());
        }
    }
    marks.retain(|_, marks| marks.iter().any(|mark| *mark != marks[0]));
    plan.leave_out(
        "Canvas would copy their mark to a teammate whose mark differs, is not final or must stay; \
         give all members the same mark, or enter these in Canvas",
        |cell| group(cell).is_some_and(|name| marks.contains_key(&name)),
    );
    if !unknown.is_empty() {
        plan.warnings.push(format!(
            "this is group work: where the grade of one of these students changes, Canvas gives it to \
             their whole group: {}",
            unknown.join(", ")
        ));
    }
}

/// `Lab 1` and `30117`, from `Lab 1 (30117)`.
fn title_and_id(heading: &str) -> (&str, Option<&str>) {
    let split = heading.strip_suffix([')', '）']).and_then(|rest| rest.rsplit_once(['(', '（']));
    match split {
        Some((title, id)) if is_number(id) => (title.trim_end(), Some(id)),
        _ => (heading, None),
    }
}

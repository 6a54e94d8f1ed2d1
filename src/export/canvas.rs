//! A table for the Canvas gradebook's import.
//!
//! Canvas posts every cell that differs from its own, a blank one too, and makes a new assignment
//! of each column that it does not know. In a group assignment, it copies any member's grade to
//! the other members.

use std::collections::BTreeMap;

use super::column::{self, Assignment};
use super::placement::Place;
use super::plan::{Cell, Plan};
use super::upload::{Request, Upload, is_number};
use crate::diag::Diagnostic;
use crate::intake::{Column, Sheet, is_from, label, words};
use crate::report::gradebook::inert;

const POINTS_POSSIBLE: &str = "Points Possible";

/// The columns that say who a student is, in the only order that Canvas takes.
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

pub fn upload(request: Request) -> Result<Upload, Diagnostic> {
    match request.template {
        Some(sheet) => from_template(request, sheet),
        None => Ok(without_template(request)),
    }
}

/// Canvas matches the column to an assignment by the id in its heading, or else by its title.
fn without_template(request: Request) -> Upload {
    let title = &request.results.rubric.title;
    let heading = inert(&match request.column {
        Some(id) if is_number(id) => format!("{title} ({id})"),
        asked => asked.unwrap_or(title).to_owned(),
    });
    let top = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", &heading],
        [POINTS_POSSIBLE, "", "", "", "", &request.max().to_string()],
    ]
    .map(|row| row.map(String::from).to_vec());
    let mut plan = Plan::without_template(request);
    protect_groups(&mut plan);
    plan.finish(&heading, top.to_vec(), |Place { who, .. }, mark| {
        let extra = |key| who.extra.get(key).map(String::as_str);
        let from_roster = extra("roster-id").filter(|id| is_number(id) && !is_number(&who.id));
        let id = from_roster.unwrap_or(&who.id);
        // Canvas tries the login where the id is none of its own, but it reads `12ab` as user 12.
        let login = extra("login").or((!is_number(id)).then_some(id));
        let user =
            Some(id).filter(|id| is_number(id) || !id.starts_with(|c: char| c.is_ascii_digit()));
        let cells =
            [who.name.as_deref().or(Some(id)), user, extra("number"), login, extra("section")];
        student_row(cells.map(|cell| inert(cell.unwrap_or_default())).to_vec(), mark)
    })
}

fn from_template<'a>(request: Request<'a>, sheet: &'a Sheet) -> Result<Upload<'a>, Diagnostic> {
    let headings = &sheet.header.cells;
    let position = |name| headings.iter().position(|it| words(it).concat() == words(name).concat());
    let (names, kept): (Vec<&str>, Vec<usize>) =
        STUDENT_COLUMNS.into_iter().filter_map(|name| Some((name, position(name)?))).unzip();
    let name = if names.contains(&"LastName") { "FirstName" } else { "Student" };
    if let Some(needed) = ["Section", "ID", name].into_iter().find(|name| !names.contains(name)) {
        let message = format!("this is no Canvas gradebook: it has no `{needed}` column");
        let help = "give the file from Export in the Canvas gradebook";
        return Err(sheet.error(&sheet.header, None, message, help));
    }

    let is_points = |cell: &String| words(cell) == words(POINTS_POSSIBLE);
    let points = sheet.rows.iter().find(|row| {
        row.cell(sheet.columns(Column::Id).next()).is_empty() && row.cells.iter().any(is_points)
    });
    let assignments = (0..headings.len()).filter(|column| !kept.contains(column)).map(|column| {
        let (title, id) = title_and_id(sheet.header.cell(Some(column)));
        Assignment { column, title, id, maximum: points.map_or("", |row| row.cell(Some(column))) }
    });
    let assignments: Vec<Assignment> = assignments
        .filter(|it| !it.title.is_empty() && !it.maximum.contains("read only"))
        .collect();
    let Assignment { column, title, id, maximum } = column::find(&request, sheet, &assignments)?;
    let heading = id.map_or(title.to_owned(), |id| format!("{title} ({id})"));

    let mut top =
        vec![names.iter().map(|name| name.to_string()).chain([heading.clone()]).collect()];
    // This row sets the maximum, so it has the template's own.
    top.extend(column::number(maximum).map(|_| {
        let mut row = vec![String::new(); kept.len()];
        row[0] = format!("    {POINTS_POSSIBLE}");
        [row, vec![maximum.to_owned()]].concat()
    }));
    let mut plan = Plan::for_column(request, column, maximum)?;
    protect_groups(&mut plan);
    Ok(plan.finish(&heading, top, |Place { who, row, .. }, mark| {
        let copy = |(name, column): (&&str, &usize)| match *name {
            "ID" if is_number(&who.id) => who.id.to_string(),
            _ => inert(row.map_or("", |row| row.cell(Some(*column)))),
        };
        student_row(names.iter().zip(&kept).map(copy).collect(), mark)
    }))
}

fn student_row(mut cells: Vec<String>, mark: String) -> Vec<String> {
    // Canvas would take a student with these words in their name for the row of maximums.
    cells[0] = cells[0].replace(POINTS_POSSIBLE, &POINTS_POSSIBLE.to_lowercase());
    cells.push(mark);
    cells
}

/// Leaves out each mark that Canvas could copy to a teammate who is not to get it.
fn protect_groups(plan: &mut Plan) {
    let of_canvas =
        |cell: &Cell| cell.place.student.is_some_and(|it| is_from(&it.record.who, "canvas"));
    let unknown = plan.unknown_teams.iter().map(|student| &student.record.who);
    let unknown: Vec<String> = unknown.filter(|who| is_from(who, "canvas")).map(label).collect();
    let any_known = plan.cells.iter().any(|cell| cell.place.team.is_some() && of_canvas(cell));
    if unknown.is_empty() && !any_known {
        return;
    }
    let group = |cell: &Cell| match &cell.place.team {
        Some(team) => Some(team.name.clone()),
        None if cell.has_work() || !unknown.is_empty() => None,
        None => cell.place.student?.record.who.extra.get("group").cloned(),
    };
    plan.leave(
        "they have no work and no known group, and Canvas would copy their mark to any teammates",
        |cell| !cell.has_work() && group(cell).is_none(),
    );

    let mut marks: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for cell in plan.cells.iter().filter(|cell| !cell.is_exempt()) {
        group(cell)
            .into_iter()
            .for_each(|name| marks.entry(name).or_default().push(cell.mark.clone()));
    }
    marks.retain(|_, marks| marks.iter().any(|mark| *mark != marks[0]));
    plan.leave(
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

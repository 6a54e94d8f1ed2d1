//! Moodle's offline grading worksheet, and the folders of its zip of feedback files.
//!
//! Moodle skips, with no message, a grade that is locked or above the maximum, or that it changed
//! after the row's `Last modified (grade)`. It takes any comment that differs from its own.

use std::collections::BTreeMap;

use super::column::number;
use super::feedback::Page;
use super::placement::{Place, Team};
use super::plan::{Cell, Plan};
use super::upload::{Request, Upload, copy, is_number};
use crate::diag::Diagnostic;
use crate::intake::worksheet::{self, Progress};
use crate::intake::{Column, Row, Sheet, is_from, label, words};
use crate::model::{Identity, Student};
use crate::report::adjustments_shown;
use crate::report::gradebook::inert;

/// How our comments start. Any other is the teacher's own, and is kept.
const COMMENT_START: &str = "Marks: ";

const ENGLISH_HEADINGS: [&str; 6] = [
    "Identifier",
    "Full name",
    "Grade",
    "Maximum Grade",
    "Last modified (grade)",
    "Feedback comments",
];

pub fn upload(request: Request) -> Result<Upload, Diagnostic> {
    match request.template {
        Some(sheet) => from_template(request, sheet),
        None => Ok(without_template(request)),
    }
}

/// A worksheet of its own, for a Moodle in English.
fn without_template(request: Request) -> Upload {
    let mut plan = Plan::without_template(request);
    plan.leave("their ids are not Moodle's participant numbers; give --template", |cell| {
        participant(&cell.place.who).is_none()
    });
    plan.warn_of("Moodle skips ids that are no participant numbers; give --template", |cell| {
        !participant(&cell.place.who).is_some_and(is_number)
    });
    plan.warnings.push(
        "without --template, Moodle skips students who have a grade or feedback already. If \
         students submit in groups, do not upload this file: a group's id is no participant number"
            .to_owned(),
    );
    plan.maximum = Some(request.max());
    keep_in_range(&mut plan);
    let pages = pages(&mut plan, false, |who| participant(who).unwrap_or_default());
    let top = vec![ENGLISH_HEADINGS.map(String::from).to_vec()];
    let upload = plan.finish("Grade", top, |Place { who, student, .. }, mark| {
        vec![
            format!("Participant {}", participant(who).unwrap_or_default()),
            inert(who.name.as_deref().unwrap_or_default()),
            mark,
            request.max().to_string(),
            "-".to_owned(),
            student.map(comment).unwrap_or_default(),
        ]
    });
    Upload { pages: Some(pages), ..upload }
}

/// The id for a worksheet that has no template. `None` where it could be another participant's.
fn participant(who: &Identity) -> Option<&str> {
    let is_vpl = is_from(who, "vpl");
    let from_roster = who.extra.get("roster-id").map(String::as_str).filter(|id| is_number(id));
    let id = from_roster
        .filter(|_| is_vpl || !is_number(&who.id))
        .or((!is_vpl).then_some(who.id.as_str()))?;
    (is_number(id) || !id.starts_with(|c: char| c.is_ascii_digit())).then_some(id)
}

/// The rows of the instructor's own worksheet, with the grades and comments filled in.
fn from_template<'a>(request: Request<'a>, sheet: &'a Sheet) -> Result<Upload<'a>, Diagnostic> {
    let Some(grade) = sheet.column(Column::Grade)? else {
        let help =
            format!("give the file from Download grading worksheet; {}", worksheet::LANGUAGE_HELP);
        let message = "this is no grading worksheet: it has no `Grade` column";
        return Err(sheet.error(&sheet.header, None, message, &help));
    };
    if let Some(scale) = sheet.columns(Column::Scale).next() {
        let help = "set the assignment's grade type to Point, and download the worksheet again";
        let message = "this assignment is graded by labels, not marks";
        return Err(sheet.error(&sheet.header, Some(scale), message, help));
    }
    let (comments, maximum) = (sheet.column(Column::Comments)?, sheet.column(Column::MaxGrade)?);
    let mut maximums = sheet.rows.iter().map(|row| row.cell(maximum));
    let first = maximums.clone().next().unwrap_or_default();
    let maximum = maximums.find(|cell| number(cell).is_some()).unwrap_or(first);
    let mut plan = Plan::for_column(request, grade, maximum)?;
    follow_statuses(&mut plan, sheet, grade);
    keep_in_range(&mut plan);
    let in_teams = plan.cells.iter().any(|cell| cell.place.who.extra.contains_key("group"));
    let pages = pages(&mut plan, in_teams, |who| &who.id);

    let fill = |row: &Row, student: &Student, mark| {
        let cells = row.cells.iter().enumerate().map(|(column, cell)| copy(sheet, column, cell));
        let mut cells: Vec<String> = cells.collect();
        cells[grade] = mark;
        let is_ours = |cell: &str| cell.is_empty() || cell.starts_with(COMMENT_START);
        if let Some(column) = comments.filter(|column| is_ours(row.cell(Some(*column)))) {
            cells[column] = comment(student);
        }
        cells
    };
    let top = vec![
        (0..sheet.header.cells.len()).map(|at| sheet.header.cell(Some(at)).to_owned()).collect(),
    ];
    let upload = plan.finish(sheet.header.cell(Some(grade)), top, |place, mark| {
        place
            .row
            .zip(place.student)
            .map(|(row, student)| fill(row, student, mark))
            .unwrap_or_default()
    });
    Ok(Upload { pages: Some(pages), ..upload })
}

/// Acts on what the worksheet says of each submission and its grade.
fn follow_statuses(plan: &mut Plan, sheet: &Sheet, grade: usize) {
    let [editable, status, modified] = [Column::Editable, Column::Status, Column::GradeModified]
        .map(|kind| sheet.columns(kind).next());
    let text =
        |cell: &Cell, column| cell.place.row.map_or("", |row| row.cell(column)).to_lowercase();
    let progress = |cell: &Cell| worksheet::progress(&text(cell, status));
    plan.leave("their grades are locked in Moodle", |cell| {
        ["no", "nein", "non"].contains(&&*text(cell, editable))
    });
    plan.leave(
        "Moodle has work of theirs that was not graded; download all submissions again",
        |cell| {
            cell.is_default_zero()
                && matches!(progress(cell), Some(Progress::Submitted | Progress::Reopened))
        },
    );
    plan.warn_of("these marks are for drafts, which were never submitted", |cell| {
        cell.has_work() && progress(cell) == Some(Progress::Draft)
    });
    if words(sheet.header.cell(Some(grade))) != ["grade"] {
        plan.warn_of(
            "Moodle reads dates in English only, so it skips these students unless you tick the box \
             that allows updating records that were modified more recently",
            |cell| text(cell, modified).len() > 1,
        );
    }
}

fn keep_in_range(plan: &mut Plan) {
    let Some(maximum) = plan.maximum.clone() else { return };
    let is_above = |cell: &Cell| cell.mark.as_ref().is_some_and(|mark| *mark > maximum);
    if plan.full.round(2) > maximum.round(2) {
        return plan.leave("their marks are above Moodle's maximum; drop --no-scale", is_above);
    }
    let warning = format!(
        "Moodle takes no grade above its maximum, so these marks were lowered to {maximum}; to keep \
         them, raise the maximum there and use --template with --no-scale"
    );
    plan.warn_of(&warning, is_above);
    for cell in plan.cells.iter_mut().filter(|cell| is_above(cell)) {
        cell.mark = Some(maximum.clone());
    }
}

/// A page for each grade that is set. Where students submit in groups, Moodle takes the number in a
/// folder's name for a group's id, and gives the page to every member.
fn pages<'a>(plan: &mut Plan<'a>, in_teams: bool, id: impl Fn(&Identity) -> &str) -> Vec<Page<'a>> {
    let mut teams: BTreeMap<&Team, Vec<Option<&Student>>> = BTreeMap::new();
    for cell in &plan.cells {
        if let Some(team) = &cell.place.team {
            teams.entry(team).or_default().push(cell.mark.as_ref().and(cell.place.student));
        }
    }
    let by_group = in_teams || teams.keys().any(|team| team.id.is_some());
    let (mut pages, mut lacking) = (BTreeMap::new(), Vec::new());
    for (cell, _) in plan.to_set() {
        let Place { who, student: Some(student), team, .. } = &cell.place else { continue };
        let (name, id, group) = match team {
            Some(team @ Team { name, id: Some(id) })
                if teams[team]
                    .iter()
                    .all(|it| it.is_some_and(|it| is_same_feedback(it, student))) =>
            {
                (name.as_str(), id.as_str(), Some(name.clone()))
            }
            // Before 4.1, a download of group work had a folder for each participant.
            _ if !by_group || team.is_none() && is_from(&student.record.who, "moodle") => {
                (student.record.who.name.as_deref().unwrap_or_default(), id(who), None)
            }
            _ => {
                lacking.extend(cell.has_work().then(|| label(who)));
                continue;
            }
        };
        let path = format!("{}/feedback.html", folder(name, id));
        pages.entry(path.clone()).or_insert(Page { path, student, group });
    }
    if !lacking.is_empty() {
        plan.warnings.push(format!(
            "the feedback zip has no page for {}: Moodle takes one page for each group, which needs \
             the group's id and the same marks and comments for all members",
            lacking.join(", ")
        ));
    }
    pages.into_values().collect()
}

fn is_same_feedback(a: &Student, b: &Student) -> bool {
    let shown = |student: &Student| {
        let items = student.grade.items.iter();
        let comments = items.map(|item| item.mark.as_ref().and_then(|mark| mark.comment.clone()));
        (comment(student), comments.collect::<Vec<_>>())
    };
    a.record.files == b.record.files && shown(a) == shown(b)
}

/// Moodle before 4.1 needs the final `_`, and later versions accept it.
fn folder(name: &str, id: &str) -> String {
    // Moodle splits the folder's name at `_`.
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join(" ").chars().take(50).collect();
    // Two ids that are no numbers could come out alike, so those are spelled as in a URL.
    let spell = |byte: u8| match byte.is_ascii_alphanumeric() {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let id: String = id.bytes().map(spell).collect();
    format!("{}_{id}_assignsubmission_file_", if name.is_empty() { "Participant" } else { &name })
}

/// The marks item by item. It holds none of the student's own text: Moodle shows it as HTML.
fn comment(student: &Student) -> String {
    let grade = &student.grade;
    let items = grade.items.iter().filter_map(|item| match item.score.as_ref()? {
        score if item.max.is_positive() => Some(format!("{} {score} of {}", item.title, item.max)),
        score => (!score.is_zero()).then(|| format!("{} {score}", item.title)),
    });
    let adjustments = adjustments_shown(grade)
        .into_iter()
        .map(|step| format!("{} ({})", step.marks, step.reason));
    let text = items.chain(adjustments).collect::<Vec<_>>().join("; ");
    format!("{COMMENT_START}{}", text.replace('&', "&amp;").replace('<', "&lt;"))
}

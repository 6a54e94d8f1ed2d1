//! Moodle's offline grading worksheet, and the folders of its zip of feedback files.
//!
//! Moodle silently skips a grade that is locked, above the maximum, or changed since the row's
//! `Last modified (grade)`. It accepts any comment that differs from its own.

use std::collections::BTreeMap;

use super::column::number;
use super::feedback::Page;
use super::placement::{GradeCell, Team};
use super::plan::UploadPlan;
use super::upload::{Request, Upload, copy_cell};
use crate::diag::Result;
use crate::intake::identity::{GROUP, ROSTER_ID};
use crate::intake::worksheet::{self, SubmissionStatus};
use crate::intake::{Column, LANGUAGE_HELP, Lms, Sheet, is_from, is_number, label};
use crate::model::text::words;
use crate::model::{Identity, Student, group};
use crate::report::adjustments_shown;
use crate::report::gradebook::escape_formula;

/// The prefix of our comments. Any other comment is the teacher's, and is kept.
const COMMENT_START: &str = "Marks: ";

const ENGLISH_HEADINGS: &str =
    "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments";

/// The rows of the instructor's own worksheet, with the grades and comments filled in.
pub fn upload(request: Request) -> Result<Upload> {
    let Some(sheet) = request.template else { return Ok(without_template(request)) };
    let Some(grade) = sheet.column(Column::Grade)? else {
        let help = format!("pass the file from Download grading worksheet; {LANGUAGE_HELP}");
        let message = "this is not a grading worksheet: it has no `Grade` column";
        return Err(sheet.header_error(message, &help));
    };
    if let Some(scale) = sheet.first(Column::Scale) {
        let help = "set the assignment's grade type to Point, and download the worksheet again";
        let message = "this assignment is graded by labels, not marks";
        return Err(sheet.error(&sheet.header, Some(scale), message, help));
    }
    let (comments, maximum) = (sheet.column(Column::Comments)?, sheet.column(Column::MaxGrade)?);
    let mut maximums = sheet.rows.iter().map(|row| row.cell(maximum));
    let first = maximums.clone().next().unwrap_or_default();
    let maximum = maximums.find(|cell| number(cell).is_some()).unwrap_or(first);
    let mut plan = UploadPlan::for_column(request, grade, maximum)?;
    apply_statuses(&mut plan, sheet, grade);
    keep_in_range(&mut plan);
    let pages = pages(&mut plan, |who| &who.id);

    let top = vec![sheet.headings().map(|(_, heading)| heading.to_owned()).collect()];
    let upload = plan.finish(sheet.heading(grade), top, |cell, mark| {
        let (Some(row), Some(student)) = (cell.row, cell.student) else { return Vec::new() };
        let cells = row.cells.iter().enumerate().map(|(at, cell)| copy_cell(sheet, at, cell));
        let mut cells: Vec<String> = cells.collect();
        cells[grade] = mark;
        let is_ours = |cell: &str| cell.is_empty() || cell.starts_with(COMMENT_START);
        if let Some(column) = comments.filter(|_| is_ours(row.cell(comments))) {
            cells[column] = comment(student);
        }
        cells
    });
    Ok(Upload { pages: Some(pages), ..upload })
}

/// Makes a new worksheet, for a Moodle in English.
fn without_template(request: Request) -> Upload {
    let mut plan = UploadPlan::without_template(request);
    plan.leave_out("their ids are not Moodle's participant numbers; pass --template", |cell| {
        participant(&cell.who).is_none()
    });
    plan.warn_about("Moodle skips ids that are not participant numbers; pass --template", |cell| {
        !participant(&cell.who).is_some_and(is_number)
    });
    let warning = "without --template, Moodle skips students who already have a grade or feedback. \
                   Do not upload this file for group work: a group's id is not a participant number";
    plan.warnings.push(warning.to_owned());
    plan.maximum = Some(request.max());
    keep_in_range(&mut plan);
    let pages = pages(&mut plan, |who| participant(who).unwrap_or_default());
    let top = vec![ENGLISH_HEADINGS.split(',').map(String::from).collect()];
    let upload = plan.finish("Grade", top, |GradeCell { who, student, .. }, mark| {
        vec![
            format!("Participant {}", participant(who).unwrap_or_default()),
            escape_formula(who.name.as_deref().unwrap_or_default()),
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
    let is_vpl = is_from(who, Lms::Vpl);
    let from_roster =
        who.detail(ROSTER_ID).filter(|id| is_number(id) && (is_vpl || !is_number(&who.id)));
    let id = from_roster.or((!is_vpl).then_some(who.id.as_str()))?;
    (is_number(id) || !id.starts_with(|c: char| c.is_ascii_digit())).then_some(id)
}

/// Applies the worksheet's status columns for each submission and grade.
fn apply_statuses(plan: &mut UploadPlan, sheet: &Sheet, grade: usize) {
    let [editable, status, modified] =
        [Column::Editable, Column::Status, Column::GradeModified].map(|kind| sheet.first(kind));
    let text = |cell: &GradeCell, column| cell.text(column).to_lowercase();
    let progress = |cell: &GradeCell| worksheet::progress(&text(cell, status));
    plan.leave_out("their grades are locked in Moodle", |cell| {
        ["no", "nein", "non"].contains(&&*text(cell, editable))
    });
    let reason = "Moodle has work of theirs that was not graded; download all submissions again";
    plan.leave_out(reason, |cell| {
        cell.is_default_zero()
            && matches!(
                progress(cell),
                Some(SubmissionStatus::Submitted | SubmissionStatus::Reopened)
            )
    });
    plan.warn_about("these marks are for drafts, which were never submitted", |cell| {
        cell.has_work() && progress(cell) == Some(SubmissionStatus::Draft)
    });
    if words(sheet.heading(grade)) != ["grade"] {
        plan.warn_about(
            "Moodle reads dates in English only, so it skips these students unless you tick the \
             box that allows updating records that were modified more recently",
            |cell| text(cell, modified).len() > 1,
        );
    }
}

fn keep_in_range(plan: &mut UploadPlan) {
    let Some(maximum) = plan.maximum.clone() else { return };
    let is_above = |cell: &GradeCell| cell.mark.as_ref().is_some_and(|mark| *mark > maximum);
    if plan.full_score.round(2) > maximum.round(2) {
        return plan.leave_out("they are above Moodle's maximum; remove --no-scale", is_above);
    }
    let warning = format!(
        "Moodle rejects grades above its maximum, so these marks were lowered to {maximum}; to \
         keep them, raise the maximum there and use --template with --no-scale"
    );
    plan.warn_about(&warning, is_above);
    for cell in plan.cells.iter_mut().filter(|cell| is_above(cell)) {
        cell.mark = Some(maximum.clone());
    }
}

/// A page for each grade that is set. In a group assignment, Moodle reads the number in a folder's
/// name as a group id, and gives the page to every member.
fn pages<'a>(plan: &mut UploadPlan<'a>, id: impl Fn(&Identity) -> &str) -> Vec<Page<'a>> {
    let graded = |cell: &GradeCell<'a>| cell.mark.as_ref().and(cell.student);
    let members = plan.cells.iter().filter_map(|cell| Some((cell.team.as_ref()?, graded(cell))));
    let teams = BTreeMap::from_iter(group(members));
    let lists_group = |cell: &GradeCell| cell.row.is_some() && cell.who.extra.contains_key(GROUP);
    let by_group = plan.cells.iter().any(lists_group) || teams.keys().any(|team| team.id.is_some());
    let (mut pages, mut without_page) = (BTreeMap::new(), Vec::new());
    for (cell, _) in plan.to_set() {
        let GradeCell { who, student: Some(student), team, .. } = cell else { continue };
        let is_shared =
            |team| teams[team].iter().all(|it| it.is_some_and(|it| is_same_feedback(it, student)));
        let (name, id, group) = match team {
            Some(team @ Team { name, id: Some(id) }) if is_shared(team) => {
                (name.as_str(), id.as_str(), Some(name.clone()))
            }
            // Before 4.1, a download of group work had a folder for each participant.
            _ if !by_group || team.is_none() && is_from(&student.record.who, Lms::Moodle) => {
                (student.record.who.name.as_deref().unwrap_or_default(), id(who), None)
            }
            _ => {
                without_page.extend(cell.has_work().then(|| label(who)));
                continue;
            }
        };
        let path = format!("{}/feedback.html", folder(name, id));
        pages.entry(path.clone()).or_insert(Page { path, student, group });
    }
    if !without_page.is_empty() {
        plan.warnings.push(format!(
            "the feedback zip has no page for {}: Moodle accepts one page for each group, which \
             needs the group's id and the same marks and comments for all members",
            without_page.join(", ")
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
    // Non-numeric ids are percent-encoded, so that two of them can't collide.
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let id: String = id.bytes().map(encode).collect();
    format!("{}_{id}_assignsubmission_file_", if name.is_empty() { "Participant" } else { &name })
}

/// The marks for each item. It has no student text, because Moodle renders it as HTML.
fn comment(student: &Student) -> String {
    let grade = &student.grade;
    let items = grade.items.iter().filter_map(|item| match item.score.as_ref()? {
        score if item.max.is_positive() => Some(format!("{} {score} of {}", item.title, item.max)),
        score => (!score.is_zero()).then(|| format!("{} {score}", item.title)),
    });
    let adjustments = adjustments_shown(grade).into_iter();
    let adjustments = adjustments.map(|it| format!("{} ({})", it.marks, it.reason));
    let text = items.chain(adjustments).collect::<Vec<_>>().join("; ");
    format!("{COMMENT_START}{}", text.replace('&', "&amp;").replace('<', "&lt;"))
}

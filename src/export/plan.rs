//! Decides which cells of the assignment's column an upload sets.
//!
//! An upload has a row only for a cell that it sets. Some systems treat a blank cell as "erase",
//! and a copy of the template's cell would undo any change that was made after the download.

use std::collections::BTreeMap;

use super::column::number;
use super::placement::{GradeCell, Placement, has_work};
use super::upload::{Request, Upload};
use crate::diag::Result;
use crate::intake::label;
use crate::model::text::{count, one_line};
use crate::model::{GradeStatus, Points, Student, group};

/// What Blackboard shows for work that has no grade yet.
const UNGRADED: [&str; 3] = ["needs grading", "needs marking", "in progress"];

pub struct UploadPlan<'a> {
    request: Request<'a>,
    pub cells: Vec<GradeCell<'a>>,
    pub unknown_teams: Vec<&'a Student>,
    /// What a full score becomes in the upload.
    pub full_score: Points,
    /// The gradebook's maximum, where it is known.
    pub maximum: Option<Points>,
    pub warnings: Vec<String>,
    has_unplaced_work: bool,
    /// The students who are left out: the reason, their result and their label.
    left_out: Vec<(&'static str, Option<&'a Student>, String)>,
}

impl<'a> UploadPlan<'a> {
    pub fn without_template(request: Request<'a>) -> Self {
        let mut plan = Self::new(request, Placement::without_template(request.results), None, None);
        plan.warnings.push(format!(
            "without --template, the marks can't be scaled: they are out of {}, and they replace \
             any earlier grade or excusal of these students",
            plan.full_score
        ));
        plan
    }

    /// Plans for a `column` of the request's template. `maximum` is as written in the template.
    pub fn for_column(request: Request<'a>, column: usize, maximum: &str) -> Result<Self> {
        let Some(sheet) = request.template else { return Ok(Self::without_template(request)) };
        let placement = Placement::in_template(request.results, sheet)?;
        let lms_max = number(maximum).filter(Points::is_positive);
        let mut plan = Self::new(request, placement, Some(column), lms_max);
        let max = request.max();
        let unscaled =
            |why: &str| format!("{why}, so the marks were not scaled: they are out of {max}");
        let warning = match &plan.maximum {
            _ if !request.may_scale => return Ok(plan),
            None if maximum.is_empty() => unscaled("the template has no maximum for this column"),
            None => unscaled(&format!("the template's maximum is `{}`", one_line(maximum))),
            Some(_) if !max.is_positive() => unscaled("the rubric's total is 0"),
            Some(_) if plan.full_score == max => return Ok(plan),
            Some(new) => {
                format!("the marks were scaled from {max} to {new}; --no-scale keeps them")
            }
        };
        plan.warnings.push(warning);
        Ok(plan)
    }

    fn new(
        request: Request<'a>,
        Placement { mut cells, unplaced, unknown_teams, by_name }: Placement<'a>,
        column: Option<usize>,
        maximum: Option<Points>,
    ) -> Self {
        let rubric_max = request.max();
        let scale = maximum.clone().filter(|lms_max| {
            request.may_scale && rubric_max.is_positive() && lms_max.round(2) != rubric_max.round(2)
        });
        let total = |student: &Student| match &scale {
            Some(scale) => (&student.grade.score * scale / &rubric_max).round_below(scale, 2),
            None => student.grade.score.clone(),
        };
        for cell in &mut cells {
            cell.current = cell.row.map(|row| row.cell(column));
            cell.mark = cell.student.filter(|it| it.grade.status == GradeStatus::Graded).map(total);
        }
        let has_unplaced_work = unplaced.iter().any(|(student, _)| has_work(student));
        let no_row = unplaced.iter().map(|&(it, why)| (why.reason(), Some(it), &it.record.who));
        let no_result = cells.iter().filter(|cell| cell.student.is_none());
        let no_result = no_result.map(|cell| ("they have no result", None, &cell.who));
        let left_out = no_row.chain(no_result).map(|(why, it, who)| (why, it, label(who)));
        let mut plan = Self {
            request,
            left_out: left_out.collect(),
            cells,
            unknown_teams,
            full_score: scale.unwrap_or(rubric_max),
            maximum,
            warnings: Vec::new(),
            has_unplaced_work,
        };
        if by_name > 0 {
            plan.warnings.push(format!("rows matched by name, as their ids differ: {by_name}"));
        }
        plan.protect_grades();
        plan
    }

    /// The rules that apply to every system.
    fn protect_grades(&mut self) {
        self.leave_out("they are excused, or were not given this assignment", GradeCell::is_exempt);
        if !self.unknown_teams.is_empty() {
            let reason = "they have no work, but could be in a group whose members are unknown";
            self.leave_out(reason, GradeCell::is_default_zero);
        }
        self.leave_out(
            "they submitted nothing, and only --template shows whether they have a grade",
            |cell| cell.is_default_zero() && cell.current.is_none(),
        );
        self.leave_out("they submitted nothing, and their cell is not empty", |cell| {
            cell.is_default_zero() && cell.current.is_some_and(|cell| !["", "-"].contains(&cell))
        });
    }

    /// For systems where a download may have a group's name, or a name that differs from the
    /// gradebook's. Work with no row could then belong to anyone who appears to have no work.
    pub fn protect_owners_of_unplaced_work(&mut self) {
        if self.has_unplaced_work {
            let reason = "they have no work, but the work with no row could be theirs";
            self.leave_out(reason, GradeCell::is_default_zero);
        }
    }

    /// Leaves out each cell that passes `test`, and names its student in a warning.
    pub fn leave_out(&mut self, reason: &'static str, test: impl Fn(&GradeCell<'a>) -> bool) {
        for cell in self.cells.iter_mut().filter(|cell| cell.mark.is_some() && test(cell)) {
            cell.mark = None;
            self.left_out.push((reason, cell.student, label(&cell.who)));
        }
    }

    /// Adds a warning that names the students whose cells are set and pass `test`.
    pub fn warn_about(&mut self, warning: &str, test: impl Fn(&GradeCell<'a>) -> bool) {
        let found = self.to_set().filter(|(cell, _)| test(cell));
        let labels: Vec<String> = found.map(|(cell, _)| label(&cell.who)).collect();
        if !labels.is_empty() {
            self.warnings.push(format!("{warning}: {}", labels.join(", ")));
        }
    }

    fn is_selected(&self, student: Option<&Student>) -> bool {
        self.request.student.is_none_or(|id| student.is_some_and(|it| it.record.who.id == id))
    }

    /// The cells that the upload sets, each with its mark.
    pub fn to_set(&self) -> impl Iterator<Item = (&GradeCell<'a>, &Points)> {
        let selected = self.cells.iter().filter(|cell| self.is_selected(cell.student));
        selected.filter_map(|cell| Some((cell, cell.mark.as_ref()?)))
    }

    /// Builds the upload for the column `heading`: the header `rows`, then a `row` for each mark.
    pub fn finish(
        self,
        heading: &str,
        mut rows: Vec<Vec<String>>,
        row: impl Fn(&GradeCell<'a>, String) -> Vec<String>,
    ) -> Upload<'a> {
        let (mut new, mut changed, mut unknown) = (0, 0, 0);
        for (cell, mark) in self.to_set() {
            rows.push(row(cell, mark.to_string()));
            match cell.current.map(str::to_lowercase).as_deref() {
                None => unknown += 1,
                Some("" | "-") => new += 1,
                Some(text) if UNGRADED.contains(&text) => new += 1,
                Some(text) if number(text).is_some_and(|old| old.round(2) == mark.round(2)) => {}
                Some(_) => changed += 1,
            }
        }
        let written = match unknown {
            0 => format!("{new} new, {changed} changed"),
            _ => format!("{unknown} new or changed"),
        };
        let (heading, cells) = (one_line(heading), count(self.cells.len(), "cell"));
        let rest = self.cells.len() - new - changed - unknown;
        let summary = format!(
            "The upload sets the column `{heading}`. Of {cells}: {written}, {rest} left alone."
        );
        let left_out = self.left_out.iter().filter(|it| self.is_selected(it.1));
        let left_out = group(left_out.map(|(reason, _, label)| (*reason, label.as_str())));
        let mut warnings = self.warnings.clone();
        for (reason, students) in BTreeMap::from_iter(left_out) {
            warnings.push(format!("left out {}: {reason}", students.join(", ")));
        }
        Upload { rows, quote_all: false, summary, warnings, pages: None }
    }
}

//! Decides which cells of the assignment's column an upload sets.
//!
//! An upload has a row only for a cell that it sets. Some systems take a blank cell as "erase",
//! and a copy of the template's cell would undo a change that was made after the download.

use std::collections::BTreeMap;

use super::column::number;
use super::placement::{Place, Placement, has_manual_mark, has_work};
use super::upload::{Changes, Request, Upload};
use crate::diag::Diagnostic;
use crate::intake::label;
use crate::model::text::one_line;
use crate::model::{GradeStatus, Identity, Points, Student};

/// What gradebooks show for a student who is excused from the assignment, or does not have it.
const EXEMPT: [&str; 5] = ["ex", "excused", "exempt", "exempted", "n/a"];
/// What Blackboard shows for work that has no grade yet.
const UNGRADED: [&str; 3] = ["needs grading", "needs marking", "in progress"];

pub struct Cell<'a> {
    pub place: Place<'a>,
    /// What the template has; `None` without one.
    current: Option<&'a str>,
    /// What the upload sets; `None` leaves the cell alone.
    pub mark: Option<Points>,
}

impl Cell<'_> {
    pub fn is_exempt(&self) -> bool {
        self.current.is_some_and(|cell| EXEMPT.iter().any(|word| cell.eq_ignore_ascii_case(word)))
    }

    pub fn has_work(&self) -> bool {
        self.place.student.is_some_and(has_work)
    }

    /// Whether the mark is the 0 of a student who submitted nothing, which no person has given.
    pub fn is_default_zero(&self) -> bool {
        self.place.student.is_some_and(|student| !has_work(student) && !has_manual_mark(student))
    }
}

pub struct Plan<'a> {
    request: Request<'a>,
    pub cells: Vec<Cell<'a>>,
    pub unknown_teams: Vec<&'a Student>,
    /// What a full score becomes in the upload.
    pub full: Points,
    /// The gradebook's maximum, where it is known.
    pub maximum: Option<Points>,
    pub warnings: Vec<String>,
    has_unplaced_work: bool,
    /// By reason: the students who are left out.
    left_out: BTreeMap<&'static str, Vec<String>>,
}

impl<'a> Plan<'a> {
    pub fn without_template(request: Request<'a>) -> Self {
        let mut plan = Self::new(request, Placement::without_template(request.results), None, None);
        plan.warnings.push(format!(
            "without --template, the marks can't be scaled: they are out of {}, and they replace \
             any earlier grade or excusal of these students",
            plan.full
        ));
        plan
    }

    /// For a `column` of the request's template, whose `maximum` is as the template spells it.
    pub fn for_column(
        request: Request<'a>,
        column: usize,
        maximum: &str,
    ) -> Result<Self, Diagnostic> {
        let Some(sheet) = request.template else { return Ok(Self::without_template(request)) };
        let placement = Placement::in_template(request.results, sheet)?;
        let theirs = number(maximum).filter(Points::is_positive);
        let mut plan = Self::new(request, placement, Some(column), theirs);
        let ours = request.max();
        let reason = match &plan.maximum {
            _ if !request.may_scale => return Ok(plan),
            None if maximum.is_empty() => "the template has no maximum for this column".to_owned(),
            None => format!("the template's maximum is `{}`", one_line(maximum)),
            Some(_) if !ours.is_positive() => "the rubric's total is 0".to_owned(),
            Some(_) if plan.full == ours => return Ok(plan),
            Some(theirs) => {
                plan.warnings.push(format!(
                    "the marks were scaled from {ours} to the template's {theirs}; --no-scale keeps them"
                ));
                return Ok(plan);
            }
        };
        plan.warnings
            .push(format!("{reason}, so the marks were not scaled: they are out of {ours}"));
        Ok(plan)
    }

    fn new(
        request: Request<'a>,
        Placement { places, unplaced, unknown_teams, by_name }: Placement<'a>,
        column: Option<usize>,
        maximum: Option<Points>,
    ) -> Self {
        let ours = request.max();
        let scale = maximum.clone().filter(|theirs| {
            request.may_scale && ours.is_positive() && theirs.round(2) != ours.round(2)
        });
        let total = |student: &Student| match &scale {
            Some(scale) => (&student.grade.score * scale / &ours).round_below(scale, 2),
            None => student.grade.score.clone(),
        };
        let cell = |place: Place<'a>| Cell {
            current: place.row.map(|row| row.cell(column)),
            mark: place.student.filter(|it| it.grade.status == GradeStatus::Graded).map(total),
            place,
        };
        let cells = places.into_iter().map(cell).collect();
        let mut plan = Self {
            request,
            cells,
            unknown_teams,
            full: scale.unwrap_or(ours),
            maximum,
            warnings: Vec::new(),
            has_unplaced_work: unplaced.iter().any(|(student, _)| has_work(student)),
            left_out: BTreeMap::new(),
        };
        for (student, reason) in unplaced {
            plan.report(Some(student), &student.record.who, reason);
        }
        if by_name > 0 {
            plan.warnings.push(format!("rows found by name, as their ids differ: {by_name}"));
        }
        plan.protect_grades();
        plan
    }

    /// The rules that hold for every system.
    fn protect_grades(&mut self) {
        let no_result = self.cells.iter().filter(|cell| cell.place.student.is_none());
        for who in no_result.map(|cell| cell.place.who.clone()).collect::<Vec<_>>() {
            self.report(None, &who, "they have no result");
        }
        self.leave("they are excused, or do not have this assignment", Cell::is_exempt);
        if !self.unknown_teams.is_empty() {
            let reason = "they have no work, but could be in a group whose members are unknown";
            self.leave(reason, Cell::is_default_zero);
        }
        self.leave(
            "they submitted nothing, and only --template shows whether they have a grade",
            |cell| cell.is_default_zero() && cell.current.is_none(),
        );
        self.leave("they submitted nothing, and their cell is not empty", |cell| {
            cell.is_default_zero() && cell.current.is_some_and(|cell| !["", "-"].contains(&cell))
        });
    }

    /// For a system whose downloads can have a group's name, or a name that the gradebook spells
    /// differently. Work with no row could then belong to anyone who seems to have none.
    pub fn protect_owners_of_unplaced_work(&mut self) {
        if self.has_unplaced_work {
            self.leave(
                "they have no work, but the work with no row could be theirs",
                Cell::is_default_zero,
            );
        }
    }

    /// Leaves alone each cell that passes the `test`, and names its student in a warning.
    pub fn leave(&mut self, reason: &'static str, test: impl Fn(&Cell<'a>) -> bool) {
        let mut left = Vec::new();
        for cell in self.cells.iter_mut().filter(|cell| cell.mark.is_some() && test(cell)) {
            cell.mark = None;
            left.push((cell.place.student, cell.place.who.clone()));
        }
        left.into_iter().for_each(|(student, who)| self.report(student, &who, reason));
    }

    /// Warns of the students whose cell is set and passes the `test`.
    pub fn warn_of(&mut self, warning: &str, test: impl Fn(&Cell<'a>) -> bool) {
        let found = self.to_set().filter(|(cell, _)| test(cell));
        let labels: Vec<String> = found.map(|(cell, _)| label(&cell.place.who)).collect();
        if !labels.is_empty() {
            self.warnings.push(format!("{warning}: {}", labels.join(", ")));
        }
    }

    fn report(&mut self, student: Option<&Student>, who: &Identity, reason: &'static str) {
        if self.is_wanted(student) {
            self.left_out.entry(reason).or_default().push(label(who));
        }
    }

    fn is_wanted(&self, student: Option<&Student>) -> bool {
        self.request.student.is_none_or(|id| student.is_some_and(|it| it.record.who.id == id))
    }

    /// The cells that the upload sets, each with its mark.
    pub fn to_set(&self) -> impl Iterator<Item = (&Cell<'a>, &Points)> {
        let wanted = self.cells.iter().filter(|cell| self.is_wanted(cell.place.student));
        wanted.filter_map(|cell| Some((cell, cell.mark.as_ref()?)))
    }

    /// The upload for the column with this `heading`: the `top` rows, then a `row` for each mark.
    pub fn finish(
        self,
        heading: &str,
        top: Vec<Vec<String>>,
        row: impl Fn(&Place<'a>, String) -> Vec<String>,
    ) -> Upload<'a> {
        let mut changes = Changes { column: heading.to_owned(), ..Changes::default() };
        let mut rows = top;
        for (cell, mark) in self.to_set() {
            rows.push(row(&cell.place, mark.to_string()));
            match cell.current.map(str::to_lowercase).as_deref() {
                None => changes.new_or_changed += 1,
                Some(text) if ["", "-"].contains(&text) || UNGRADED.contains(&text) => {
                    changes.new += 1
                }
                Some(text) if number(text).is_some_and(|old| old.round(2) == mark.round(2)) => {}
                Some(_) => changes.changed += 1,
            }
        }
        changes.left_alone =
            self.cells.len() - changes.new - changes.changed - changes.new_or_changed;
        let left_out = self.left_out.iter();
        let mut warnings = self.warnings;
        warnings
            .extend(left_out.map(|(reason, who)| format!("left out {}: {reason}", who.join(", "))));
        Upload { rows, quote_all: false, changes, warnings, pages: None }
    }
}

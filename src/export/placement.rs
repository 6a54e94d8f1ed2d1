//! Matches each student's result to a row of the gradebook.

use std::collections::{BTreeMap, BTreeSet};

use crate::diag::Result;
use crate::intake::group::{self, GroupIndex};
use crate::intake::identity::{GROUP, GROUP_ID, GROUP_WORK, ID_KIND};
use crate::intake::{self, Lms, MatchKey, Row, Sheet, is_from, label};
use crate::model::{Identity, Points, Results, Student};

/// What gradebooks show for a student who is excused from the assignment, or is not assigned it.
const EXEMPT: [&str; 5] = ["ex", "excused", "exempt", "exempted", "n/a"];

/// A student's cell in the assignment's column of the gradebook.
#[derive(Default)]
pub struct GradeCell<'a> {
    /// From the template, or from the results if there is no template.
    pub who: Identity,
    /// `None` without a template.
    pub row: Option<&'a Row>,
    pub student: Option<&'a Student>,
    /// The group whose work was graded, where its members are known.
    pub team: Option<Team>,
    /// What the template has; `None` without one.
    pub current: Option<&'a str>,
    /// What the upload sets; `None` leaves the cell unchanged.
    pub mark: Option<Points>,
}

impl<'a> GradeCell<'a> {
    /// The text of one of the row's cells in the template.
    pub fn text(&self, column: Option<usize>) -> &'a str {
        self.row.map_or("", |row| row.cell(column))
    }

    pub fn is_exempt(&self) -> bool {
        self.current.is_some_and(|cell| EXEMPT.iter().any(|word| cell.eq_ignore_ascii_case(word)))
    }

    pub fn has_work(&self) -> bool {
        self.student.is_some_and(has_work)
    }

    /// Whether the mark is the automatic 0 of a student who submitted nothing.
    pub fn is_default_zero(&self) -> bool {
        self.student.is_some_and(|student| !has_work(student) && !has_manual_mark(student))
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Team {
    pub name: String,
    /// Moodle's id of the group.
    pub id: Option<String>,
}

#[derive(Default)]
pub struct Placement<'a> {
    pub cells: Vec<GradeCell<'a>>,
    /// The results that have no row, each with the reason.
    pub unplaced: Vec<(&'a Student, Unplaced)>,
    /// The work of groups whose members are unknown.
    pub unknown_teams: Vec<&'a Student>,
    /// How many rows were matched only by name.
    pub by_name: usize,
}

/// Why a result has no row.
#[derive(Clone, Copy, PartialEq)]
pub enum Unplaced {
    Anonymous,
    Group,
    Ambiguous,
    NoRow,
}

impl Unplaced {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Anonymous => "the ids are anonymous; download again once the LMS shows names",
            Self::Group => {
                "the work is a group's, and its members are unknown; pass a template or a roster \
                 with a `group` column"
            }
            Self::Ambiguous => "the match with the template is ambiguous",
            Self::NoRow => "the template has no row for them",
        }
    }
}

impl<'a> Placement<'a> {
    /// One row for each result, except those with a group's id or an anonymous id.
    pub fn without_template(results: &'a Results) -> Self {
        let groups = GroupIndex::new(&[], None);
        let works: Vec<&Identity> = results.students.iter().map(|it| &it.record.who).collect();
        let group_ids = groups.with_group_ids(&works);
        let mut placement = Self::default();
        for (at, student) in results.students.iter().enumerate() {
            let who = &student.record.who;
            let is_group = group_ids.contains(&at);
            if is_group || has_unknown_members(who, &groups) {
                placement.unknown_teams.push(student);
            }
            if is_group || who.extra.contains_key(ID_KIND) {
                let reason = if is_group { Unplaced::Group } else { Unplaced::Anonymous };
                placement.unplaced.push((student, reason));
            } else {
                let (student, team, who) = (Some(student), team_of(who), who.clone());
                placement.cells.push(GradeCell { who, student, team, ..GradeCell::default() });
            }
        }
        placement
    }

    /// One row for each student in the template.
    pub fn in_template(results: &'a Results, sheet: &'a Sheet) -> Result<Self> {
        let listed = sheet.rows.iter().zip(intake::identities(sheet)?);
        let (rows, listed): (Vec<&Row>, Vec<Identity>) =
            listed.filter_map(|(row, who)| Some((row, who?))).unzip();
        let (students, origin) = (&results.students, sheet.origin());
        let listed: Vec<&Identity> = listed.iter().collect();
        let works: Vec<&Identity> = students.iter().map(|student| &student.record.who).collect();

        let groups = GroupIndex::new(&listed, origin);
        let mut teams = groups.members(&works);
        teams.retain(|&at, _| has_work(&students[at]) && !works[at].extra.contains_key(GROUP));
        let group_ids = groups.with_group_ids(&works);
        let is_individual = |at: &usize| !teams.contains_key(at) && !group_ids.contains(at);
        let individuals: Vec<usize> = (0..works.len()).filter(is_individual).collect();
        let individual_works: Vec<&Identity> = individuals.iter().map(|&at| works[at]).collect();
        let pairing = intake::pair_with_sheet(&individual_works, &listed, origin);

        let empty = |(row, who)| GradeCell { who, row: Some(row), ..GradeCell::default() };
        let cells = rows.into_iter().zip(listed.iter().copied().cloned()).map(empty).collect();
        let mut placement = Self { cells, ..Self::default() };
        for (&individual, &(row, key)) in &pairing.pairs {
            let student = &students[individuals[individual]];
            placement.cells[row].student = Some(student);
            placement.cells[row].team = team_of(&student.record.who);
            placement.by_name += usize::from(matches!(key, MatchKey::Name | MatchKey::UniqueName));
        }
        placement.assign_groups(&teams, students);

        let tied: BTreeSet<&usize> = pairing.ties.iter().flat_map(|(tied, _)| tied).collect();
        for (individual, &at) in individuals.iter().enumerate() {
            let reason = match works[at].detail(ID_KIND) {
                _ if pairing.pairs.contains_key(&individual) => continue,
                Some(_) => Unplaced::Anonymous,
                None if tied.contains(&individual) => Unplaced::Ambiguous,
                None => Unplaced::NoRow,
            };
            placement.unplaced.push((&students[at], reason));
        }
        for (at, student) in students.iter().enumerate().filter(|(at, _)| !teams.contains_key(at)) {
            if group_ids.contains(&at) {
                placement.unplaced.push((student, Unplaced::Group));
            }
            if group_ids.contains(&at) || has_unknown_members(works[at], &groups) {
                placement.unknown_teams.push(student);
            }
        }
        placement.reject_other_class(sheet)
    }

    /// Gives each group's result to its members, unless a member has a result of their own.
    fn assign_groups(&mut self, teams: &BTreeMap<usize, Vec<usize>>, students: &'a [Student]) {
        for (&at, members) in teams {
            let who = &students[at].record.who;
            let has_id = is_from(who, Lms::Moodle) && who.id.parse::<u64>().is_ok();
            for &row in members {
                let cell = &mut self.cells[row];
                if cell.student.is_none() || cell.is_default_zero() {
                    cell.student = Some(&students[at]);
                }
                let name = cell.who.extra.get(GROUP).cloned().unwrap_or_default();
                cell.team = Some(Team { name, id: has_id.then(|| who.id.to_string()) });
            }
        }
    }

    fn reject_other_class(self, sheet: &Sheet) -> Result<Self> {
        let none_placed = self.cells.iter().all(|cell| cell.student.is_none());
        let mut unplaced = self.unplaced.iter().filter(|(_, why)| *why != Unplaced::Anonymous);
        let Some((student, reason)) = unplaced.next().filter(|_| none_placed) else {
            return Ok(self);
        };
        let example = label(&student.record.who);
        let detail = match reason {
            Unplaced::Group => format!("its `Group` column, because {example} seems to be a group"),
            _ => format!("ids like that of {example}"),
        };
        let help = format!("pass this assignment's own download, with {detail}");
        Err(sheet.header_error("none of the students is in this template", &help))
    }
}

pub fn has_work(student: &Student) -> bool {
    !student.record.files.is_empty()
}

fn has_manual_mark(student: &Student) -> bool {
    student.grade.items.iter().any(|item| item.mark.is_some())
}

/// The group that the student was matched to when the class was graded.
fn team_of(who: &Identity) -> Option<Team> {
    let name = who.extra.get(GROUP_WORK).filter(|_| !group::has_unknown_members(who))?;
    Some(Team { name: name.clone(), id: who.extra.get(GROUP_ID).cloned() })
}

/// Whether the work is from a group of which only this member is known.
fn has_unknown_members(who: &Identity, groups: &GroupIndex) -> bool {
    group::has_unknown_members(who) || groups.is_canvas_group(who)
}

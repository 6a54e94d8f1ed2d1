//! Finds whose result belongs in each row of a gradebook.

use std::collections::{BTreeMap, BTreeSet};

use crate::diag::Diagnostic;
use crate::intake::group::{self, Directory, GROUP_ID, GROUP_WORK};
use crate::intake::{self, ID_KIND, Key, Origin, Row, Sheet, is_from, label};
use crate::model::{Identity, Results, Student, StudentId};

/// A student's place in the gradebook.
pub struct Place<'a> {
    /// As the template names them, or else as the results do.
    pub who: Identity,
    /// `None` without a template.
    pub row: Option<&'a Row>,
    pub student: Option<&'a Student>,
    /// The group whose work was graded, where its members are known.
    pub team: Option<Team>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Team {
    pub name: String,
    /// Moodle's id of the group.
    pub id: Option<String>,
}

#[derive(Default)]
pub struct Placement<'a> {
    pub places: Vec<Place<'a>>,
    /// The results that have no place, each with the reason.
    pub unplaced: Vec<(&'a Student, &'static str)>,
    /// The work of groups whose members are unknown.
    pub unknown_teams: Vec<&'a Student>,
    /// How many rows were found by name alone.
    pub by_name: usize,
}

const ANONYMOUS: &str =
    "the ids are anonymous, and the LMS can't match them; download again once names are shown";
const GROUP: &str = "the work is a group's, and its members are unknown; give a template or a \
                     roster with a `group` column";

impl<'a> Placement<'a> {
    /// A place for each student whose id is a student's.
    pub fn without_template(results: &'a Results) -> Self {
        let directory = Directory::new(&[], Origin::Other);
        let works: Vec<&Identity> = results.students.iter().map(|it| &it.record.who).collect();
        let group_ids = directory.with_group_ids(&works);
        let mut placement = Self::default();
        for (at, student) in results.students.iter().enumerate() {
            let who = &student.record.who;
            let is_group = group_ids.contains(&at);
            if is_group || lacks_members(who, &directory) {
                placement.unknown_teams.push(student);
            }
            match id_kind(who) {
                _ if is_group => placement.unplaced.push((student, GROUP)),
                Some(_) => placement.unplaced.push((student, ANONYMOUS)),
                None => placement.places.push(Place {
                    who: who.clone(),
                    row: None,
                    student: Some(student),
                    team: team_of(who),
                }),
            }
        }
        placement
    }

    /// A place for each student's row of the template.
    pub fn in_template(results: &'a Results, sheet: &'a Sheet) -> Result<Self, Diagnostic> {
        let listed = sheet.rows.iter().zip(intake::identities(sheet)?);
        let (rows, listed): (Vec<&Row>, Vec<Identity>) =
            listed.filter_map(|(row, who)| Some((row, who?))).unzip();
        let (students, origin) = (&results.students, Origin::of(sheet));
        let listed: Vec<&Identity> = listed.iter().collect();
        let works: Vec<&Identity> = students.iter().map(|student| &student.record.who).collect();

        let directory = Directory::new(&listed, origin);
        let mut teams = directory.members(&works);
        teams.retain(|&at, _| has_work(&students[at]) && !works[at].extra.contains_key("group"));
        let group_ids = directory.with_group_ids(&works);
        let singles: Vec<usize> = (0..works.len())
            .filter(|at| !teams.contains_key(at) && !group_ids.contains(at))
            .collect();
        let single_works: Vec<&Identity> = singles.iter().map(|&at| works[at]).collect();
        let pairing = intake::pair_with_sheet(&single_works, &listed, origin);

        let empty = |(row, who): (&&'a Row, &&Identity)| Place {
            who: (*who).clone(),
            row: Some(*row),
            student: None,
            team: None,
        };
        let mut placement =
            Self { places: rows.iter().zip(&listed).map(empty).collect(), ..Self::default() };
        for (&single, &(row, key)) in &pairing.pairs {
            let student = &students[singles[single]];
            placement.places[row].student = Some(student);
            placement.places[row].team = team_of(&student.record.who);
            placement.by_name += usize::from(matches!(key, Key::Name | Key::UniqueName));
        }
        placement.share_out(&teams, students);

        let tied: BTreeSet<usize> =
            pairing.ties.iter().flat_map(|(tied, _)| tied).copied().collect();
        for (single, &at) in singles.iter().enumerate() {
            let reason = match id_kind(works[at]) {
                _ if pairing.pairs.contains_key(&single) => continue,
                Some(_) => ANONYMOUS,
                None if tied.contains(&single) => "the match with the template is ambiguous",
                None => "the template has no row for them",
            };
            placement.unplaced.push((&students[at], reason));
        }
        for (at, student) in students.iter().enumerate().filter(|(at, _)| !teams.contains_key(at)) {
            if group_ids.contains(&at) {
                placement.unplaced.push((student, GROUP));
            }
            if group_ids.contains(&at) || lacks_members(works[at], &directory) {
                placement.unknown_teams.push(student);
            }
        }
        placement.refuse_another_class(sheet)
    }

    /// Gives each group's result to its members, unless a member has a result of their own.
    fn share_out(&mut self, teams: &BTreeMap<usize, Vec<usize>>, students: &'a [Student]) {
        for (&at, members) in teams {
            let who = &students[at].record.who;
            let id = Some(who.id.clone())
                .filter(|id| is_from(who, "moodle") && id.parse::<u64>().is_ok());
            for &row in members {
                let place = &mut self.places[row];
                if !place.student.is_some_and(|own| has_work(own) || has_manual_mark(own)) {
                    place.student = Some(&students[at]);
                }
                let name = place.who.extra.get("group").cloned().unwrap_or_default();
                place.team = Some(Team { name, id: id.as_ref().map(StudentId::to_string) });
            }
        }
    }

    fn refuse_another_class(self, sheet: &Sheet) -> Result<Self, Diagnostic> {
        let none_placed = self.places.iter().all(|place| place.student.is_none());
        match self.unplaced.iter().find(|(_, reason)| none_placed && *reason != ANONYMOUS) {
            None => Ok(self),
            Some((student, reason)) => {
                let example = label(&student.record.who);
                let help = match *reason {
                    GROUP => format!(
                        "the ids seem to be those of groups, as for {example}: give this assignment's own download, with its `Group` column"
                    ),
                    _ => format!(
                        "give this assignment's own download, with ids such as that of {example}"
                    ),
                };
                Err(sheet.error(
                    &sheet.header,
                    None,
                    "none of the students is in this template",
                    &help,
                ))
            }
        }
    }
}

pub fn has_work(student: &Student) -> bool {
    !student.record.files.is_empty()
}

pub fn has_manual_mark(student: &Student) -> bool {
    student.grade.items.iter().any(|item| item.mark.is_some())
}

fn id_kind(who: &Identity) -> Option<&str> {
    who.extra.get(ID_KIND).map(String::as_str)
}

/// The group that a student was found in when the class was graded.
fn team_of(who: &Identity) -> Option<Team> {
    let name = who.extra.get(GROUP_WORK).filter(|_| !group::lacks_members(who))?;
    Some(Team { name: name.clone(), id: who.extra.get(GROUP_ID).cloned() })
}

/// Whether the work is that of a Canvas group, of which only this member is known.
fn lacks_members(who: &Identity, directory: &Directory) -> bool {
    group::lacks_members(who) || directory.is_canvas_group(who)
}

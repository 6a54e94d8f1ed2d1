//! Joins the people who handed work in with the roster, so that everyone is accounted for.

use std::collections::{BTreeMap, BTreeSet};

use super::classroom;
use super::group::{self, Directory, GROUP_ID, GROUP_WORK};
use super::name::{list, quote};
use super::pairing::{ID_KIND, Key, Pairing, SYSTEM, is_from, pair_with_sheet};
use super::people::Person;
use super::roster::{Enrolled, Roster};
use super::worksheet::{self, Progress};
use crate::diag::Diagnostic;
use crate::model::{Identity, StudentId};

/// With fewer submissions than this, that none is on the roster may be chance.
const ENOUGH_TO_TELL: usize = 3;

/// Gives each person their row, and adds a person for each row that is left.
pub fn enrol(
    people: Vec<Person>,
    roster: &Roster,
    warnings: &mut Vec<String>,
) -> Result<Vec<Person>, Diagnostic> {
    refuse_unknown_worksheet(&people, roster)?;
    let rows: Vec<_> = roster.students.iter().map(|row| &row.who).collect();
    let directory = Directory::new(&rows, roster.origin);
    let mut people = share_out_groups(classroom::rename(people, roster), &rows, &directory);
    let Pairing { pairs, ties } = pair_with_sheet(&identities(&people), &rows, roster.origin);
    let students = people.iter().filter(|person| !person.who.extra.contains_key(ID_KIND));
    if pairs.is_empty() && ties.is_empty() && students.count() >= ENOUGH_TO_TELL {
        let help = format!(
            "give this assignment's own roster, with ids such as that of {}, or with a `group` \
             column for group work",
            people[0].label()
        );
        return Err(Diagnostic::new("no student who handed work in is on this roster", help));
    }

    let strangers = (0..people.len()).filter(|index| !pairs.contains_key(index));
    let unclaimed = Unclaimed::of(&people, strangers.collect(), roster);
    let mut left: BTreeMap<usize, Option<String>> =
        roster.students.iter().map(|row| unclaimed.doubt(row)).enumerate().collect();
    for (&index, &(row, key)) in &pairs {
        left.remove(&row);
        attach(&mut people[index], &roster.students[row], key);
        if roster.students[row].progress == Some(Progress::Draft) {
            let label = people[index].label();
            warnings.push(format!("{label} has only a draft in Moodle, which was graded"));
        }
    }
    for (tied, tied_rows) in &ties {
        let (handed, listed) = (
            list(tied.iter().map(|index| &people[*index].who.id)),
            list(tied_rows.iter().map(|row| &rows[*row].id)),
        );
        let doubt = format!(
            "The work of {handed} could be that of {listed} on the roster; put the download's id in the roster's `id` column."
        );
        // The work earns the same whoever's it is, unless the rows bring times.
        for &index in
            tied.iter().filter(|_| tied_rows.iter().any(|row| roster.students[*row].has_times()))
        {
            people[index].doubt = Some(doubt.clone());
        }
        tied_rows.iter().for_each(|row| drop(left.insert(*row, Some(doubt.clone()))));
    }
    let tied: BTreeSet<usize> = ties.into_iter().flat_map(|(tied, _)| tied).collect();
    for (_, person) in people
        .iter()
        .enumerate()
        .filter(|(index, _)| !pairs.contains_key(index) && !tied.contains(index))
    {
        warnings.push(format!("{} is not on the roster", person.label()));
    }

    let ids: BTreeSet<StudentId> = people.iter().map(|person| person.who.id.clone()).collect();
    for (row, doubt) in left {
        let mut person = Person {
            who: rows[row].clone(),
            enrolled: Some(roster.students[row].clone()),
            doubt,
            ..Person::default()
        };
        if ids.contains(&person.who.id) {
            person.who.extra.insert("roster-id".to_owned(), person.who.id.to_string());
            person.who.id = format!("{} (roster)", person.who.id).into();
        }
        people.push(person);
    }
    Ok(people)
}

/// Ids such as `Deelnemer 41` for Moodle's participant 41 show a worksheet that was not recognised.
fn refuse_unknown_worksheet(people: &[Person], roster: &Roster) -> Result<(), Diagnostic> {
    let participants = people.iter().filter(|person| is_from(&person.who, "moodle"));
    let participants: BTreeSet<&str> = participants.map(|person| &*person.who.id).collect();
    let is_labelled = |id: &str| {
        let number = worksheet::number(id).filter(|number| id.len() >= number.len() + 5);
        number.is_some_and(|number| participants.contains(number))
    };
    let labelled = roster.students.iter().filter(|row| is_labelled(&row.who.id)).count();
    match labelled > 0 && labelled * 2 >= participants.len() {
        true => Err(worksheet::unknown_language()),
        false => Ok(()),
    }
}

fn attach(person: &mut Person, row: &Enrolled, key: Key) {
    if person.who.id != row.who.id {
        person.who.extra.insert("roster-id".to_owned(), row.who.id.to_string());
    }
    if matches!(key, Key::Name | Key::UniqueName) {
        person.notes.push(format!("Found on the roster by name, as {}.", quote(&row.who.id)));
    }
    person.who.name = row.who.name.clone().or(person.who.name.take());
    person.who.extra.extend(row.who.extra.clone());
    person.enrolled = Some(row.clone());
}

fn identities(people: &[Person]) -> Vec<&Identity> {
    people.iter().map(|person| &person.who).collect()
}

/// Gives work that is named for one of the roster's groups to each of its members, and marks the
/// work of the groups that the roster does not have.
fn share_out_groups(people: Vec<Person>, rows: &[&Identity], directory: &Directory) -> Vec<Person> {
    let members = directory.members(&identities(&people));
    let with_group_ids = directory.with_group_ids(&identities(&people));
    let (mut teams, mut by_id) = (Vec::new(), BTreeMap::new());
    for (index, mut person) in people.into_iter().enumerate() {
        if let Some(members) = members.get(&index) {
            teams.push((person, members));
            continue;
        }
        let who = &mut person.who;
        if with_group_ids.contains(&index) {
            who.extra.insert(ID_KIND.to_owned(), "group".to_owned());
            if rows.iter().any(|row| row.id == who.id) {
                who.id = format!("{} (group)", who.id).into();
            }
        } else if directory.is_canvas_group(who) {
            who.extra.insert(GROUP_WORK.to_owned(), group::title(who).to_owned());
        }
        by_id.insert(person.who.id.clone(), person);
    }
    for (team, members) in teams {
        for row in members.iter().map(|index| rows[*index]) {
            let new = || Person { who: row.clone(), ..Person::default() };
            let member = by_id.entry(row.id.clone()).or_insert_with(new);
            let name = row.extra.get("group").cloned().unwrap_or_default();
            member.attempts.extend(team.attempts.iter().cloned());
            member.doubt = member.doubt.take().or_else(|| team.doubt.clone());
            member.notes.push(format!("This is the work of the group {}.", quote(&name)));
            let extra = &mut member.who.extra;
            extra.insert(GROUP_WORK.to_owned(), name);
            if is_from(&team.who, "canvas") {
                extra.insert(SYSTEM.to_owned(), "canvas".to_owned());
            } else if is_from(&team.who, "moodle") && team.who.id.parse::<u64>().is_ok() {
                extra.insert(GROUP_ID.to_owned(), team.who.id.to_string());
            }
        }
    }
    by_id.into_values().collect()
}

/// The work that could belong to a student who seems to have submitted nothing.
struct Unclaimed {
    /// There is work of a group whose members are unknown.
    group: bool,
    anonymous: bool,
    /// There is a clone whose login is not on Classroom's roster.
    clone: bool,
}

impl Unclaimed {
    /// `strangers` are the indexes of the people who have no row.
    fn of(people: &[Person], strangers: Vec<usize>, roster: &Roster) -> Self {
        let strangers = || strangers.iter().map(|index| &people[*index].who);
        let any_id =
            |kind| strangers().any(|who| who.extra.get(ID_KIND).is_some_and(|it| it == kind));
        // Where no folder of Moodle's has a participant's number, the numbers are those of groups.
        let none_paired = strangers().count() == people.len();
        let has_login = |row: &Enrolled| row.who.extra.contains_key(classroom::LOGIN);
        Self {
            group: any_id("group")
                || none_paired && strangers().any(|who| is_from(who, "moodle"))
                || people.iter().any(|person| group::lacks_members(&person.who))
                || strangers().any(|who| group::sounds_like_group(group::title(who))),
            anonymous: any_id("anonymous"),
            clone: strangers().next().is_some() && roster.students.iter().any(has_login),
        }
    }

    /// Why a student with no work does not simply get 0.
    fn doubt(&self, row: &Enrolled) -> Option<String> {
        let why = match row.progress {
            _ if self.group => {
                "the download has work of groups whose members are unknown; give a roster with \
                 their names in a `group` column"
            }
            _ if self.anonymous => "the download is anonymous; download again once names are shown",
            _ if self.clone && !row.who.extra.contains_key(classroom::LOGIN) => {
                "a repository has no student; add this student's GitHub login to the roster"
            }
            Some(Progress::Submitted) => {
                "Moodle's worksheet says that there is some; download all submissions again"
            }
            Some(Progress::Reopened) => {
                "the submission was reopened, and Moodle does not download earlier attempts"
            }
            Some(Progress::Draft) | None => return None,
        };
        Some(format!("No work was found under this student's name, but {why}."))
    }
}

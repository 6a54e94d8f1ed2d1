//! Joins the people who handed work in with the roster, so that everyone is accounted for.

use std::collections::{BTreeMap, BTreeSet};

use super::name::{list, quote};
use super::pairing::{Key, Pairing, name_key, pair_with_sheet};
use super::people::Person;
use super::roster::{Enrolled, Roster};

/// With fewer submissions than this, that none is on the roster may be chance.
const ENOUGH_TO_TELL: usize = 3;

/// Gives each person their row, and adds a person for each row that is left.
/// `None` if the roster is plainly another class's.
pub fn enrol(
    people: Vec<Person>,
    roster: &Roster,
    warnings: &mut Vec<String>,
) -> Option<Vec<Person>> {
    let mut people = share_out_groups(people, roster);
    let rows: Vec<_> = roster.students.iter().map(|row| &row.who).collect();
    let Pairing { pairs, ties } = pair_with_sheet(
        &people.iter().map(|person| &person.who).collect::<Vec<_>>(),
        &rows,
        roster.is_worksheet,
    );
    if pairs.is_empty() && ties.is_empty() && people.len() >= ENOUGH_TO_TELL {
        return None;
    }

    let mut left: BTreeMap<usize, Option<String>> =
        (0..rows.len()).map(|row| (row, None)).collect();
    for (&index, &(row, key)) in &pairs {
        left.remove(&row);
        attach(&mut people[index], &roster.students[row], key);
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

    let ids: BTreeSet<String> = people.iter().map(|person| person.who.id.clone()).collect();
    for (row, doubt) in left {
        let mut person = Person {
            who: rows[row].clone(),
            enrolled: Some(roster.students[row].clone()),
            doubt,
            ..Person::default()
        };
        if ids.contains(&person.who.id) {
            person.who.extra.insert("roster-id".to_owned(), person.who.id.clone());
            person.who.id += " (roster)";
        }
        people.push(person);
    }
    Some(people)
}

fn attach(person: &mut Person, row: &Enrolled, key: Key) {
    if person.who.id != row.who.id {
        person.who.extra.insert("roster-id".to_owned(), row.who.id.clone());
    }
    if matches!(key, Key::Name | Key::UniqueName) {
        person.notes.push(format!("Found on the roster by name, as {}.", quote(&row.who.id)));
    }
    person.who.name = row.who.name.clone().or(person.who.name.take());
    person.who.extra.extend(row.who.extra.clone());
    person.enrolled = Some(row.clone());
}

/// Gives work that is named for one of the roster's groups to each of its members.
fn share_out_groups(people: Vec<Person>, roster: &Roster) -> Vec<Person> {
    let mut groups: BTreeMap<String, Vec<&Enrolled>> = BTreeMap::new();
    for row in &roster.students {
        if let Some(group) = row.who.extra.get("group") {
            groups.entry(super::name::words(group).concat()).or_default().push(row);
        }
    }
    if groups.is_empty() {
        return people;
    }
    let students = roster.students.iter().flat_map(|row| row.who.name.iter().chain([&row.who.id]));
    let students: BTreeSet<String> = students.map(|name| name_key(name)).collect();
    let title = |person: &Person| person.who.name.clone().unwrap_or_else(|| person.who.id.clone());
    let members = |person: &Person| {
        groups
            .get(&super::name::words(&title(person)).concat())
            .filter(|_| !students.contains(&name_key(&title(person))))
    };

    let (teams, alone): (Vec<Person>, Vec<Person>) =
        people.into_iter().partition(|person| members(person).is_some());
    let mut people: BTreeMap<String, Person> =
        alone.into_iter().map(|person| (person.who.id.clone(), person)).collect();
    for team in &teams {
        for row in members(team).into_iter().flatten() {
            let new = || Person { who: row.who.clone(), ..Person::default() };
            let member = people.entry(row.who.id.clone()).or_insert_with(new);
            member.attempts.extend(team.attempts.iter().cloned());
            member.notes.push(format!("This is the work of the group {}.", quote(title(team))));
        }
    }
    people.into_values().collect()
}

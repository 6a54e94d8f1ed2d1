//! Matches GitHub Classroom's clones, named `SLUG-LOGIN` or `SLUG-TEAM`, with its roster.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::group;
use super::name::quote;
use super::pairing::SYSTEM;
use super::people::Person;
use super::roster::Roster;
use crate::model::StudentId;

/// The entry of `extra` that has a student's GitHub login.
pub const LOGIN: &str = "github";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner<'a> {
    /// By id on the roster.
    Student(&'a str),
    Team(&'a str),
}

/// Gives each clone the id of its student, or the name of its team.
pub fn rename(people: Vec<Person>, roster: &Roster) -> Vec<Person> {
    let rows = || roster.students.iter().map(|row| &row.who);
    let logins: BTreeMap<String, &str> =
        rows().filter_map(|who| Some((who.extra.get(LOGIN)?.to_lowercase(), &*who.id))).collect();
    if logins.is_empty() {
        return people;
    }
    let teams: BTreeMap<String, &str> =
        rows().filter_map(|who| who.extra.get("group")).map(|it| (group::key(it), &**it)).collect();
    let owner = |rest: &str| {
        let student = logins.get(rest).map(|id| Owner::Student(id));
        student.or_else(|| teams.get(&group::key(rest)).map(|team| Owner::Team(team)))
    };
    let ids: BTreeSet<&str> = rows().map(|who| &*who.id).collect();
    let clone_name = |person: &Person| {
        let is_clone = !person.who.extra.contains_key(SYSTEM) && !ids.contains(&*person.who.id);
        is_clone.then(|| person.who.id.to_lowercase())
    };

    // Both the slug and a login may hold `-`, so the slug is the start that fits most clones.
    let mut fits: BTreeMap<String, usize> = BTreeMap::new();
    for name in people.iter().filter_map(clone_name) {
        let starts = name.match_indices('-').map(|(at, _)| at + 1).chain([0]);
        for at in starts.filter(|at| owner(&name[*at..]).is_some()) {
            *fits.entry(name[..at].to_owned()).or_default() += 1;
        }
    }
    let best = fits.into_iter().max_by_key(|(slug, count)| (*count, Reverse(slug.len())));
    let Some((slug, _)) = best else { return people };

    let mut renamed: BTreeMap<StudentId, Person> = BTreeMap::new();
    for mut person in people {
        let found = clone_name(&person).and_then(|name| {
            let rest = name.strip_prefix(&slug)?;
            owner(rest).or_else(|| Some(Owner::Student(logins.get(without_counter(rest)?)?)))
        });
        match found {
            Some(Owner::Student(id)) => {
                person.notes.push(format!("This is the repository {}.", quote(&person.who.id)));
                person.who.id = id.into();
            }
            Some(Owner::Team(team)) => person.who.name = Some(team.to_owned()),
            None => {}
        }
        match renamed.get_mut(&person.who.id) {
            Some(earlier) => {
                earlier.attempts.extend(person.attempts);
                earlier.notes.extend(person.notes);
            }
            None => drop(renamed.insert(person.who.id.clone(), person)),
        }
    }
    renamed.into_values().collect()
}

/// Classroom adds `-1` to the name of a repository that exists already.
fn without_counter(name: &str) -> Option<&str> {
    let (login, counter) = name.rsplit_once('-')?;
    (counter.len() == 1 && counter.bytes().all(|byte| byte.is_ascii_digit())).then_some(login)
}

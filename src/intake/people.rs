//! Gathers each student's attempts from all the downloads.
//!
//! Ids are the same from one download to the next, but for Moodle's: it numbers the
//! participants of each assignment afresh, so there the names have to do.

use std::collections::{BTreeMap, BTreeSet};

use super::attempt::Attempt;
use super::lms::System;
use super::name::{list, quote};
use super::pairing::{OTHER_IDS, name_key};
use super::roster::Enrolled;
use crate::model::{Identity, StudentId};

#[derive(Clone, Default)]
pub struct Person {
    pub who: Identity,
    pub attempts: Vec<Attempt>,
    /// Their row of the roster.
    pub enrolled: Option<Enrolled>,
    /// Why it is not sure whose work this is.
    pub doubt: Option<String>,
    pub notes: Vec<String>,
}

impl Person {
    /// The id, with the name if there is one: for warnings.
    pub fn label(&self) -> String {
        super::label(&self.who)
    }
}

/// `systems` has an entry for each download, and `attempts` are in the downloads' order.
/// `namesakes` are the names, as keys, that the roster has more than once.
pub fn gather(
    mut attempts: Vec<Attempt>,
    systems: &[System],
    namesakes: &BTreeSet<String>,
) -> Vec<Person> {
    let mut people: BTreeMap<StudentId, Person> = BTreeMap::new();
    let of_moodle = |attempt: &Attempt| systems[attempt.download] == System::Moodle;
    if systems.iter().filter(|system| **system == System::Moodle).count() > 1 {
        let mut by_name: BTreeMap<String, Vec<Attempt>> = BTreeMap::new();
        for attempt in attempts.extract_if(.., |attempt| of_moodle(attempt)) {
            by_name.entry(name_key(attempt.who.name_or_id())).or_default().push(attempt);
        }
        let mut named: Vec<Person> = by_name
            .into_iter()
            .flat_map(|(name, own)| by_one_name(own, namesakes.contains(&name)))
            .collect();
        named.sort_by_key(|person| person.attempts[0].download);
        for mut person in named {
            if people.contains_key(&person.who.id) {
                person.who.id = format!(
                    "{} ({})",
                    person.who.id,
                    person.who.name.as_deref().unwrap_or_default()
                )
                .into();
            }
            people.insert(person.who.id.clone(), person);
        }
    }
    for attempt in attempts {
        join(people.entry(attempt.who.id.clone()).or_default(), attempt);
    }
    people.into_values().collect()
}

fn join(person: &mut Person, attempt: Attempt) {
    if person.attempts.is_empty() {
        person.who = attempt.who.clone();
    }
    // Gradescope's ids are typed by people, so two may have the same one.
    if let (Some(own), Some(other)) =
        (person.who.extra.get("email"), attempt.who.extra.get("email"))
        && !own.eq_ignore_ascii_case(other)
    {
        person.doubt =
            Some(format!("{} both have the id {}.", list([own, other]), quote(&person.who.id)));
    }
    person.who.name = person.who.name.take().or_else(|| attempt.who.name.clone());
    person.attempts.push(attempt);
}

/// The people behind the Moodle attempts that bear one name.
fn by_one_name(attempts: Vec<Attempt>, on_roster_twice: bool) -> Vec<Person> {
    let downloads: BTreeSet<usize> = attempts.iter().map(|attempt| attempt.download).collect();
    let is_one = !on_roster_twice && downloads.len() == attempts.len();
    let mut people: BTreeMap<StudentId, Person> = BTreeMap::new();
    for attempt in attempts {
        let key = if is_one { StudentId::default() } else { attempt.who.id.clone() };
        join(people.entry(key).or_default(), attempt);
    }
    let ids = list(people.keys());
    let all_whole = people.values().all(|person| person.attempts.len() == downloads.len());
    for person in people.values_mut() {
        let others: BTreeSet<&str> = person
            .attempts
            .iter()
            .map(|attempt| &*attempt.who.id)
            .filter(|id| person.who.id != *id)
            .collect();
        if !others.is_empty() {
            person.notes.push(format!(
                "The downloads were joined by name: also participant {}.",
                list(&others)
            ));
            person.who.extra.insert(OTHER_IDS.to_owned(), Vec::from_iter(others).join(" "));
        }
        if !all_whole {
            person.doubt =
                Some(format!("Participants {ids} have one name, so their parts can't be joined."));
        }
    }
    people.into_values().collect()
}

//! Groups the attempts from all downloads by student.
//!
//! Ids are stable across downloads, except in Moodle, which renumbers the participants for each
//! assignment. Several Moodle downloads are therefore joined by name.

use std::collections::{BTreeMap, BTreeSet};

use super::attempt::Attempt;
use super::identity::{EMAIL, Lms, OTHER_IDS, is_from};
use super::name::{list, quote};
use super::pairing::name_key;
use super::roster::RosterRow;
use crate::model::{Identity, StudentId};

#[derive(Clone, Default)]
pub struct StudentWork {
    pub who: Identity,
    pub attempts: Vec<Attempt>,
    pub roster_row: Option<RosterRow>,
    /// Why it is unclear whose work this is.
    pub ambiguity: Option<String>,
    pub notes: Vec<String>,
}

/// `attempts` are in download order. `repeated_names` has the keys of the names that are on the
/// roster more than once.
pub fn from_attempts(
    mut attempts: Vec<Attempt>,
    repeated_names: &BTreeSet<String>,
) -> Vec<StudentWork> {
    let mut students: BTreeMap<StudentId, StudentWork> = BTreeMap::new();
    let of_moodle = |attempt: &Attempt| is_from(&attempt.who, Lms::Moodle);
    let moodle: BTreeSet<_> =
        attempts.iter().filter(|it| of_moodle(it)).map(|it| it.download).collect();
    if moodle.len() > 1 {
        let mut by_name: BTreeMap<String, Vec<Attempt>> = BTreeMap::new();
        for attempt in attempts.extract_if(.., |attempt| of_moodle(attempt)) {
            by_name.entry(name_key(attempt.who.name_or_id())).or_default().push(attempt);
        }
        let split = |(name, own)| with_same_name(own, repeated_names.contains(&name));
        let mut named: Vec<StudentWork> = by_name.into_iter().flat_map(split).collect();
        named.sort_by_key(|student| student.attempts[0].download);
        for mut student in named {
            if students.contains_key(&student.who.id) {
                let name = student.who.name.as_deref().unwrap_or_default();
                student.who.id = format!("{} ({name})", student.who.id).into();
            }
            students.insert(student.who.id.clone(), student);
        }
    }
    for attempt in attempts {
        join(students.entry(attempt.who.id.clone()).or_default(), attempt);
    }
    students.into_values().collect()
}

fn join(student: &mut StudentWork, attempt: Attempt) {
    if student.attempts.is_empty() {
        student.who = attempt.who.clone();
    }
    // Gradescope's ids are typed in by hand, so two students may have the same one.
    if let (Some(own), Some(other)) = (student.who.detail(EMAIL), attempt.who.detail(EMAIL))
        && !own.eq_ignore_ascii_case(other)
    {
        student.ambiguity =
            Some(format!("{} both have the id {}.", list([own, other]), quote(&student.who.id)));
    }
    student.who.name = student.who.name.take().or_else(|| attempt.who.name.clone());
    student.attempts.push(attempt);
}

/// Splits Moodle attempts that have the same name into one student or several.
fn with_same_name(attempts: Vec<Attempt>, on_roster_twice: bool) -> Vec<StudentWork> {
    let downloads: BTreeSet<usize> = attempts.iter().map(|attempt| attempt.download).collect();
    let is_one_student = !on_roster_twice && downloads.len() == attempts.len();
    let mut students: BTreeMap<StudentId, StudentWork> = BTreeMap::new();
    for attempt in attempts {
        let key = if is_one_student { StudentId::default() } else { attempt.who.id.clone() };
        join(students.entry(key).or_default(), attempt);
    }
    let ids = list(students.keys());
    let all_complete = students.values().all(|student| student.attempts.len() == downloads.len());
    for student in students.values_mut() {
        let others = student.attempts.iter().map(|attempt| &*attempt.who.id);
        let others: BTreeSet<&str> = others.filter(|id| student.who.id != *id).collect();
        if !others.is_empty() {
            student.notes.push(format!("Joined by name with participant {}.", list(&others)));
            student.who.set_detail(OTHER_IDS, &Vec::from_iter(others).join(" "));
        }
        if !all_complete {
            let why = format!("Participants {ids} share a name, so their work can't be joined.");
            student.ambiguity = Some(why);
        }
    }
    students.into_values().collect()
}

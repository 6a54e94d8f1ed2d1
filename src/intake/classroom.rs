//! Matches GitHub Classroom's clones, named `SLUG-LOGIN` or `SLUG-TEAM`, with its roster.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::group;
use super::identity::{GITHUB_LOGIN, GROUP, LMS};
use super::name::quote;
use super::roster::Roster;
use super::students::StudentWork;
use crate::model::StudentId;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner<'a> {
    /// By id on the roster.
    Student(&'a str),
    Team(&'a str),
}

/// Gives each clone the id of its student, or the name of its team.
pub fn rename(students: Vec<StudentWork>, roster: &Roster) -> Vec<StudentWork> {
    let rows = || roster.students.iter().map(|row| &row.who);
    let logins: BTreeMap<String, &str> = rows()
        .filter_map(|who| Some((who.detail(GITHUB_LOGIN)?.to_lowercase(), &*who.id)))
        .collect();
    if logins.is_empty() {
        return students;
    }
    let teams: BTreeMap<String, &str> =
        rows().filter_map(|who| who.detail(GROUP)).map(|it| (group::key(it), it)).collect();
    let owner = |rest: &str| {
        let student = logins.get(rest).map(|id| Owner::Student(id));
        student.or_else(|| teams.get(&group::key(rest)).map(|team| Owner::Team(team)))
    };
    let ids: BTreeSet<&str> = rows().map(|who| &*who.id).collect();
    let clone_name = |student: &StudentWork| {
        let is_clone = !student.who.extra.contains_key(LMS) && !ids.contains(&*student.who.id);
        is_clone.then(|| student.who.id.to_lowercase())
    };

    // Both the slug and a login may contain `-`, so take the prefix that matches the most clones.
    let mut slug_counts: BTreeMap<String, usize> = BTreeMap::new();
    for name in students.iter().filter_map(clone_name) {
        let starts = name.match_indices('-').map(|(at, _)| at + 1).chain([0]);
        for at in starts.filter(|at| owner(&name[*at..]).is_some()) {
            *slug_counts.entry(name[..at].to_owned()).or_default() += 1;
        }
    }
    let best = slug_counts.into_iter().max_by_key(|(slug, count)| (*count, Reverse(slug.len())));
    let Some((slug, _)) = best else { return students };

    let mut renamed: BTreeMap<StudentId, StudentWork> = BTreeMap::new();
    for mut student in students {
        let found = clone_name(&student).and_then(|name| {
            let rest = name.strip_prefix(&slug)?;
            owner(rest).or_else(|| Some(Owner::Student(logins.get(without_counter(rest)?)?)))
        });
        match found {
            Some(Owner::Student(id)) => {
                student.notes.push(format!("This is the repository {}.", quote(&student.who.id)));
                student.who.id = id.into();
            }
            Some(Owner::Team(team)) => student.who.name = Some(team.to_owned()),
            None => {}
        }
        match renamed.get_mut(&student.who.id) {
            Some(earlier) => {
                earlier.attempts.extend(student.attempts);
                earlier.notes.extend(student.notes);
            }
            None => drop(renamed.insert(student.who.id.clone(), student)),
        }
    }
    renamed.into_values().collect()
}

/// Classroom adds `-1` to the name of a repository that exists already.
fn without_counter(name: &str) -> Option<&str> {
    let (login, counter) = name.rsplit_once('-')?;
    (counter.len() == 1 && counter.bytes().all(|byte| byte.is_ascii_digit())).then_some(login)
}

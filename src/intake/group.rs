//! Distinguishes a group's work from an individual's, and finds the group's members.
//!
//! Canvas names a group's files after the group, with the id of one member. Moodle and VPL use the
//! group's id, which can happen to equal a student's id.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use super::identity::{DOWNLOAD_NAME, GROUP, GROUP_WORK, ID_KIND, Lms, is_from};
use super::pairing::name_key;
use crate::model::Identity;
use crate::model::text::words;

const GROUP_WORDS: [&str; 8] =
    ["group", "team", "gruppe", "groupe", "équipe", "grupo", "equipo", "gruppo"];

/// What Moodle writes in place of a name where marking is anonymous.
const PARTICIPANT: [&str; 3] = ["participant", "participante", "teilnehmer"];

/// Whether it has a word such as `team`, as in `Team 4` or `lab-1-group-red`.
pub fn looks_like_group(name: &str) -> bool {
    words(name).iter().any(|word| GROUP_WORDS.contains(&word.as_str()))
}

/// Whether the work is from a group that is not on the roster. For a known member, the roster's
/// group and the work's group are the same.
pub fn has_unknown_members(who: &Identity) -> bool {
    who.extra.get(GROUP_WORK).is_some_and(|name| who.extra.get(GROUP) != Some(name))
}

/// The name that a download gives to a piece of work.
pub fn title(work: &Identity) -> &str {
    work.detail(DOWNLOAD_NAME).unwrap_or(work.name_or_id())
}

/// Normalizes a group's name for comparison with file names, where Moodle turns `&` into `amp;`.
pub fn key(name: &str) -> String {
    words(&name.replace("amp;", "")).concat()
}

/// The rows of a roster or a gradebook, by id and by group.
pub struct GroupIndex<'a> {
    pub rows: &'a [&'a Identity],
    origin: Option<Lms>,
    by_id: BTreeMap<&'a str, &'a Identity>,
    /// By the key of their name: the groups, each with the indexes of its rows.
    groups: BTreeMap<String, BTreeMap<&'a str, Vec<usize>>>,
}

impl<'a> GroupIndex<'a> {
    pub fn new(rows: &'a [&'a Identity], origin: Option<Lms>) -> Self {
        let mut groups: BTreeMap<String, BTreeMap<&str, Vec<usize>>> = BTreeMap::new();
        for (index, row) in rows.iter().enumerate() {
            if let Some(group) = row.extra.get(GROUP) {
                groups.entry(key(group)).or_default().entry(group).or_default().push(index);
            }
        }
        let by_id = rows.iter().map(|row| (&*row.id, *row)).collect();
        Self { rows, origin, by_id, groups }
    }

    /// Moodle's worksheet lists groups only where students submit in groups.
    fn is_team_worksheet(&self) -> bool {
        self.origin == Some(Lms::Moodle) && !self.groups.is_empty()
    }

    /// Maps the index of each work that is named after one group to the indexes of its members'
    /// rows.
    pub fn members(&self, works: &[&Identity]) -> BTreeMap<usize, Vec<usize>> {
        let names = self.rows.iter().flat_map(|row| [row.name_or_id(), &row.id]);
        let students: BTreeSet<String> = names.map(name_key).collect();
        let is_student = |work: &Identity| match is_from(work, Lms::Moodle) {
            true => self.name_of(&work.id).map(name_key) == Some(name_key(title(work))),
            false => !is_from(work, Lms::Canvas) && students.contains(&name_key(title(work))),
        };
        let found = works.iter().enumerate().filter(|(_, work)| !is_student(work));
        let mut found: BTreeMap<usize, Vec<usize>> =
            found.filter_map(|(index, work)| Some((index, self.group_of(work)?))).collect();

        // Two of Moodle's groups may have one name, and then the rows do not say which is which.
        let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
        found.values().for_each(|rows| *counts.entry(rows[0]).or_default() += 1);
        found.retain(|index, rows| counts[&rows[0]] == 1 || !is_from(works[*index], Lms::Moodle));
        found
    }

    fn group_of(&self, work: &Identity) -> Option<Vec<usize>> {
        let mut groups: Vec<_> = self.groups.get(&key(title(work)))?.iter().collect();
        if is_from(work, Lms::Canvas) && self.by_id.contains_key(&*work.id) {
            groups.retain(|(_, rows)| rows.iter().any(|row| self.rows[*row].id == work.id));
        } else if groups.len() > 1 {
            groups.retain(|(name, _)| **name == title(work));
        }
        (groups.len() == 1).then(|| groups[0].1.clone())
    }

    /// The indexes of the works that have a group's id, which must not be matched to a student's
    /// row.
    pub fn with_group_ids(&self, works: &[&Identity]) -> BTreeSet<usize> {
        let of_moodle = |work: &Identity| {
            is_from(work, Lms::Moodle)
                && !work.extra.contains_key(GROUP_WORK)
                && !is_anonymous(work)
        };
        let shares_a_word = |work: &Identity| {
            let (own, listed) = (words(title(work)), words(self.name_of(&work.id)?));
            let is_shared =
                |word: &String| own.contains(word) && word.contains(char::is_alphabetic);
            Some(own == listed || listed.iter().any(is_shared))
        };
        let checked = works.iter().filter(|work| of_moodle(work));
        let agreeing: Vec<bool> = checked.filter_map(|work| shares_a_word(work)).collect();
        let none_agrees = !agreeing.is_empty() && !agreeing.contains(&true);
        let is_group = |work: &Identity| match self.is_team_worksheet() {
            true => !self.names_its_participant(work),
            false => {
                none_agrees || looks_like_group(title(work)) && shares_a_word(work) != Some(true)
            }
        };
        let has_group_id = |work: &Identity| {
            work.detail(ID_KIND) == Some(GROUP) || of_moodle(work) && is_group(work)
        };
        (0..works.len()).filter(|&at| has_group_id(works[at])).collect()
    }

    /// Before 4.1, Moodle gave each member a folder `GROUP-NAME` with their participant number.
    fn names_its_participant(&self, work: &Identity) -> bool {
        let Some(row) = self.by_id.get(&*work.id) else { return false };
        let (own, listed) = (words(title(work)), words(row.name.as_deref().unwrap_or_default()));
        let within = |a: &[String], b: &[String]| !a.is_empty() && a.iter().all(|w| b.contains(w));
        within(&listed, &own) || within(&own, &listed)
    }

    /// Whether Canvas gave the work a name other than that of the student whose id it has.
    pub fn is_canvas_group(&self, work: &Identity) -> bool {
        let Some(given) = work.extra.get(DOWNLOAD_NAME) else { return false };
        let has_group_word = || GROUP_WORDS.iter().any(|word| given.contains(word));
        let Some(name) = self.name_of(&work.id) else { return looks_like_group(given) };
        let parts: Vec<String> = words(name).iter().map(|word| without_accents(word)).collect();
        let given = without_accents(&words(given).concat());
        // An instructor's roster may use a nickname. Canvas's own gradebook has the exact name.
        let is_near = |part: &String| given.starts_with(&**part) || given.ends_with(&**part);
        let is_alike =
            self.origin != Some(Lms::Canvas) && !has_group_word() && parts.iter().any(is_near);
        !is_alike && !is_concatenation(&given, &parts)
    }

    fn name_of(&self, id: &str) -> Option<&str> {
        self.by_id.get(id)?.name.as_deref()
    }
}

fn is_anonymous(work: &Identity) -> bool {
    words(title(work)).iter().any(|word| PARTICIPANT.contains(&word.as_str()))
}

fn without_accents(word: &str) -> String {
    word.nfd().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether `text` is a concatenation of `parts`. The last of several may be truncated.
fn is_concatenation(text: &str, parts: &[String]) -> bool {
    let mut reached = vec![false; text.len() + 1];
    reached[0] = true;
    for (at, _) in text.char_indices() {
        for part in parts {
            if reached[at] && at > 0 && part.starts_with(&text[at..]) {
                return true;
            } else if reached[at] && text[at..].starts_with(&**part) {
                reached[at + part.len()] = true;
            }
        }
    }
    reached[text.len()]
}

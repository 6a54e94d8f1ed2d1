//! Pairs the students of two lists, such as a download and a roster. It never guesses:
//! a pair is made only on a key that one student on each side has.

use std::collections::{BTreeMap, BTreeSet};

use super::name::{composed, words};
use super::roster::Origin;
use crate::model::Identity;

/// What a pair was made on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Id,
    /// The id in another letter case, or without the zeros that spreadsheets drop.
    LooseId,
    /// A login, an e-mail address, a student number or an id from another download.
    Detail,
    /// A login or an e-mail address alone.
    Login,
    /// The name, unless ids have paired others: then two ids are two students, and only
    /// a folder that is named for its student is paired by name.
    Name,
    /// The name, whatever the ids say.
    UniqueName,
    /// One of the student's ids, under the same name.
    IdAndName,
}

#[derive(Default)]
pub struct Pairing {
    /// By index on the left: the index on the right.
    pub pairs: BTreeMap<usize, (usize, Key)>,
    /// Those on the left and on the right who share a key, and were left unpaired.
    pub ties: Vec<(Vec<usize>, Vec<usize>)>,
}

/// The entry of `extra` that says which system's id a student has.
pub const SYSTEM: &str = "lms";
/// The entry of `extra` that lists a student's participant numbers in other downloads.
pub const OTHER_IDS: &str = "other-ids";
/// The entry of `extra` that marks an id as no student's: it is `group` or `anonymous`.
pub const ID_KIND: &str = "id-kind";
/// The entry of `extra` that keeps the name in Canvas's file names, which may be a group's.
pub const DOWNLOAD_NAME: &str = "download-name";

/// Pairs students with the rows of a roster or a gradebook.
pub fn pair_with_sheet(students: &[&Identity], rows: &[&Identity], origin: Origin) -> Pairing {
    let any_from = |system| students.iter().any(|who| is_from(who, system));
    let has_names = rows.iter().any(|who| who.name.is_some());
    let keys: &[Key] = if origin == Origin::Brightspace && any_from("brightspace") && has_names {
        // The user ids in Brightspace's downloads are in none of its gradebook's columns.
        &[Key::Login, Key::IdAndName, Key::UniqueName]
    } else if origin == Origin::Moodle && any_from("vpl")
        || origin == Origin::Canvas && (any_from("vpl") || any_from("moodle"))
    {
        // The numbers of the download and those of the sheet are alike only by chance.
        &[Key::Login, Key::IdAndName, Key::Name]
    } else if students.iter().any(|who| who.extra.contains_key(OTHER_IDS)) {
        // The sheet has the numbers of one download, which some students may not be in.
        &[Key::IdAndName, Key::UniqueName, Key::Id]
    } else {
        &[Key::Id, Key::LooseId, Key::Detail, Key::Name]
    };
    pair(students, rows, keys)
}

/// Whether the id is from the download of a `system`, named in lower case.
pub fn is_from(who: &Identity, system: &str) -> bool {
    who.extra.get(SYSTEM).is_some_and(|own| own == system)
}

/// Pairs by each of `keys` in turn.
fn pair(left: &[&Identity], right: &[&Identity], keys: &[Key]) -> Pairing {
    let mut pairing = Pairing::default();
    for &key in keys {
        let by_id = pairing.pairs.values().any(|(_, key)| matches!(key, Key::Id | Key::LooseId));
        let taken: BTreeSet<usize> = pairing.pairs.values().map(|(index, _)| *index).collect();
        let mut shared: BTreeMap<String, (Vec<usize>, Vec<usize>)> = BTreeMap::new();
        for (index, who) in
            left.iter().enumerate().filter(|(index, _)| !pairing.pairs.contains_key(index))
        {
            if key != Key::Name || !by_id || who.id == who.name_or_id() {
                values(who, key)
                    .into_iter()
                    .for_each(|value| shared.entry(value).or_default().0.push(index));
            }
        }
        for (index, who) in right.iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
            for value in values(who, key) {
                shared.entry(value).and_modify(|(_, right)| right.push(index));
            }
        }
        let shared: BTreeSet<_> =
            shared.into_values().filter(|(_, right)| !right.is_empty()).collect();
        let (mut lefts, mut rights) = (vec![0; left.len()], vec![0; right.len()]);
        for (left, right) in &shared {
            left.iter().for_each(|index| lefts[*index] += 1);
            right.iter().for_each(|index| rights[*index] += 1);
        }
        for (left, right) in shared {
            match (&left[..], &right[..]) {
                (&[a], &[b]) if lefts[a] == 1 && rights[b] == 1 => {
                    pairing.pairs.insert(a, (b, key));
                }
                _ => pairing.ties.push((left, right)),
            }
        }
    }
    let taken: BTreeSet<usize> = pairing.pairs.values().map(|(index, _)| *index).collect();
    for (left, right) in &mut pairing.ties {
        left.retain(|index| !pairing.pairs.contains_key(index));
        right.retain(|index| !taken.contains(index));
    }
    pairing.ties.retain(|(left, right)| !left.is_empty() && !right.is_empty());
    pairing.ties.sort();
    pairing.ties.dedup();
    pairing
}

/// A name's words in a fixed order, so that "One, Student" is "Student One".
pub fn name_key(name: &str) -> String {
    let mut words = words(&name.to_lowercase());
    words.sort();
    words.join(" ")
}

fn values(who: &Identity, key: Key) -> BTreeSet<String> {
    if who.extra.contains_key(ID_KIND) {
        return BTreeSet::new();
    }
    let loose = |value: &str| {
        // VPL writes `_` for the dots of a login.
        let value = composed(value.trim()).to_lowercase().replace('.', "_");
        match value.bytes().all(|byte| byte.is_ascii_digit()) {
            true => format!("0{}", value.trim_start_matches('0')),
            false => value,
        }
    };
    let details = |keys: &'static [&str]| {
        keys.iter().filter_map(|key| who.extra.get(*key)).map(String::as_str)
    };
    let others = || details(&[OTHER_IDS]).flat_map(|ids| ids.split(' '));
    let ids = || details(&["roster-id"]).chain(others()).chain([&*who.id]);
    let name = || name_key(who.name_or_id());
    let mut values: BTreeSet<String> = match key {
        Key::Id => [who.id.to_string()].into(),
        Key::LooseId => [loose(&who.id)].into(),
        Key::Detail => details(&["login", "number", "email", super::classroom::LOGIN])
            .chain(ids())
            .map(loose)
            .collect(),
        Key::Login => details(&["login", "email"]).map(loose).collect(),
        Key::Name | Key::UniqueName => [name()].into(),
        Key::IdAndName => ids().map(|id| format!("{id} {}", name())).collect(),
    };
    values.remove("");
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALL: &[Key] = &[Key::Id, Key::LooseId, Key::Detail, Key::Name];

    fn paired(left: &[(&str, &str)], right: &[(&str, &str)]) -> (Vec<(usize, usize)>, usize) {
        let list = |people: &[(&str, &str)]| -> Vec<Identity> {
            let who = |(id, name): &(&str, &str)| Identity {
                id: id.to_string().into(),
                name: Some(name.to_string()),
                ..Identity::default()
            };
            people.iter().map(who).collect()
        };
        let (left, right) = (list(left), list(right));
        let pairing =
            pair(&left.iter().collect::<Vec<_>>(), &right.iter().collect::<Vec<_>>(), ALL);
        (pairing.pairs.iter().map(|(a, (b, _))| (*a, *b)).collect(), pairing.ties.len())
    }

    #[test]
    fn lost_zeros_pair_only_where_one_student_fits() {
        assert_eq!(paired(&[("0012", "A")], &[("12", "B")]), (vec![(0, 0)], 0));
        assert_eq!(paired(&[("0012", "A"), ("012", "B")], &[("12", "C")]), (vec![], 1));
    }

    #[test]
    fn a_name_pairs_only_where_ids_are_of_different_kinds() {
        assert_eq!(paired(&[("7", "Ann Lee")], &[("x", "LEE, Ann")]), (vec![(0, 0)], 0));
        assert_eq!(paired(&[("7", "Ann Lee")], &[("x", "Ann Lee"), ("y", "Ann Lee")]), (vec![], 1));
        assert_eq!(
            paired(&[("1", "Bo"), ("7", "Ann")], &[("1", "Bo"), ("8", "Ann")]),
            (vec![(0, 0)], 0)
        );
    }
}

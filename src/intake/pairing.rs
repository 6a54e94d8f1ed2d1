//! Pairs the students of two lists, such as a download and a roster. It never guesses: a pair needs
//! a key that exactly one student on each side has.

use std::collections::{BTreeMap, BTreeSet};

use super::identity::{
    EMAIL, GITHUB_LOGIN, ID_KIND, LOGIN, Lms, NUMBER, OTHER_IDS, ROSTER_ID, is_from,
};
use super::name::to_nfc;
use crate::model::Identity;
use crate::model::text::words;

/// What two records were matched by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchKey {
    Id,
    /// The id in another letter case, or without the zeros that spreadsheets drop.
    LooseId,
    /// A login, an e-mail address, a student number or an id from another download.
    Detail,
    /// Only a login or an e-mail address.
    Login,
    /// The name. If ids have paired other students, different ids mean different students, so this
    /// then applies only to a folder that is named after its student.
    Name,
    /// The name, regardless of the ids.
    UniqueName,
    /// One of the student's ids together with the name.
    IdAndName,
}

#[derive(Default)]
pub struct Pairing {
    /// By index on the left: the index on the right.
    pub pairs: BTreeMap<usize, (usize, MatchKey)>,
    /// The students on each side who share a key, and so were left unpaired.
    pub ties: Vec<(Vec<usize>, Vec<usize>)>,
}

/// Pairs students with the rows of a roster or a gradebook.
pub fn pair_with_sheet(students: &[&Identity], rows: &[&Identity], origin: Option<Lms>) -> Pairing {
    let any_from = |lms| students.iter().any(|who| is_from(who, lms));
    let has_names = rows.iter().any(|who| who.name.is_some());
    let keys: &[MatchKey] =
        if origin == Some(Lms::Brightspace) && any_from(Lms::Brightspace) && has_names {
            // The user ids in Brightspace's downloads are in none of its gradebook's columns.
            &[MatchKey::Login, MatchKey::IdAndName, MatchKey::UniqueName]
        } else if origin == Some(Lms::Moodle) && any_from(Lms::Vpl)
            || origin == Some(Lms::Canvas) && (any_from(Lms::Vpl) || any_from(Lms::Moodle))
        {
            // The download and the sheet number students differently, so equal ids are a coincidence.
            &[MatchKey::Login, MatchKey::IdAndName, MatchKey::Name]
        } else if students.iter().any(|who| who.extra.contains_key(OTHER_IDS)) {
            // The sheet has the numbers of one download, which some students may not be in.
            &[MatchKey::IdAndName, MatchKey::UniqueName, MatchKey::Id]
        } else {
            &[MatchKey::Id, MatchKey::LooseId, MatchKey::Detail, MatchKey::Name]
        };
    pair(students, rows, keys)
}

/// Pairs by each of `keys` in turn.
fn pair(left: &[&Identity], right: &[&Identity], keys: &[MatchKey]) -> Pairing {
    let mut pairing = Pairing::default();
    for &key in keys {
        let by_id =
            pairing.pairs.values().any(|(_, key)| matches!(key, MatchKey::Id | MatchKey::LooseId));
        let taken: BTreeSet<usize> = pairing.pairs.values().map(|(index, _)| *index).collect();
        let mut shared: BTreeMap<String, (Vec<usize>, Vec<usize>)> = BTreeMap::new();
        for (index, who) in left.iter().enumerate() {
            let may_use_key = key != MatchKey::Name || !by_id || who.id == who.name_or_id();
            if may_use_key && !pairing.pairs.contains_key(&index) {
                for value in values(who, key) {
                    shared.entry(value).or_default().0.push(index);
                }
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

fn values(who: &Identity, key: MatchKey) -> BTreeSet<String> {
    if who.extra.contains_key(ID_KIND) {
        return BTreeSet::new();
    }
    let loose = |value: &str| {
        // VPL writes `_` for the dots of a login.
        let value = to_nfc(value.trim()).to_lowercase().replace('.', "_");
        match value.bytes().all(|byte| byte.is_ascii_digit()) {
            true => format!("0{}", value.trim_start_matches('0')),
            false => value,
        }
    };
    let details = |keys: &'static [&str]| keys.iter().filter_map(|key| who.detail(key));
    let others = || details(&[OTHER_IDS]).flat_map(|ids| ids.split(' '));
    let ids = || details(&[ROSTER_ID]).chain(others()).chain([&*who.id]);
    let name = || name_key(who.name_or_id());
    let mut values: BTreeSet<String> = match key {
        MatchKey::Id => [who.id.to_string()].into(),
        MatchKey::LooseId => [loose(&who.id)].into(),
        MatchKey::Detail => {
            details(&[LOGIN, NUMBER, EMAIL, GITHUB_LOGIN]).chain(ids()).map(loose).collect()
        }
        MatchKey::Login => details(&[LOGIN, EMAIL]).map(loose).collect(),
        MatchKey::Name | MatchKey::UniqueName => [name()].into(),
        MatchKey::IdAndName => ids().map(|id| format!("{id} {}", name())).collect(),
    };
    values.remove("");
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALL: &[MatchKey] = &[MatchKey::Id, MatchKey::LooseId, MatchKey::Detail, MatchKey::Name];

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
    fn ids_without_leading_zeros_pair_only_if_unique() {
        assert_eq!(paired(&[("0012", "A")], &[("12", "B")]), (vec![(0, 0)], 0));
        assert_eq!(paired(&[("0012", "A"), ("012", "B")], &[("12", "C")]), (vec![], 1));
    }

    #[test]
    fn names_pair_only_if_no_ids_match() {
        assert_eq!(paired(&[("7", "Ann Lee")], &[("x", "LEE, Ann")]), (vec![(0, 0)], 0));
        assert_eq!(paired(&[("7", "Ann Lee")], &[("x", "Ann Lee"), ("y", "Ann Lee")]), (vec![], 1));
        assert_eq!(
            paired(&[("1", "Bo"), ("7", "Ann")], &[("1", "Bo"), ("8", "Ann")]),
            (vec![(0, 0)], 0)
        );
    }
}

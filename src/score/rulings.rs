//! Which of people's marks are in force.

use std::collections::HashSet;

use crate::model::{Digest, Found, LATE_DAYS, Mark, Points, Record, Rubric, Source};

/// The marks on one item that nothing has replaced.
#[derive(Default)]
pub struct Rulings {
    pub in_force: Option<(Points, Mark)>,
    /// Markers who did not see one another's marks disagree.
    pub conflict: bool,
    pub set_aside: Vec<Mark>,
    /// Why each of those is set aside.
    pub reasons: Vec<String>,
}

/// The digest of the work that a mark on `item` is about.
///
/// A new version of one question leaves the marks on the others standing. Names play
/// no part, so the same work in another download is the same work.
pub fn work(rubric: &Rubric, record: &Record, item: &str) -> Digest {
    let is = |found: &Found, path: &str| matches!(found, Found::File(own) if own == path);
    let about =
        rubric.item(item).and_then(|item| Some((item, record.parts.get(item.file.as_ref()?)?)));
    let counts = |path: &str| match about {
        None => true,
        Some((_, part)) if is(&part.found, path) => true,
        Some((item, part)) => {
            let alone =
                matches!((&item.source, &part.found), (Source::Person { .. }, Found::File(_)));
            !alone && !record.parts.values().any(|other| is(&other.found, path))
        }
    };
    let files = record.files.iter().filter(|file| counts(&file.path));
    let mut digests: Vec<Digest> = files.map(|file| file.digest).collect();
    digests.sort_unstable();
    let times = record.parts.values().filter(|_| item == LATE_DAYS).map(|part| part.when);
    Digest::of_value(&(digests, times.collect::<Vec<_>>()))
}

/// Sorts out one student's `marks` on `item`, which must lie within `range`.
pub fn on(
    rubric: &Rubric,
    record: &Record,
    marks: &[&Mark],
    item: &str,
    range: (Points, Points),
) -> Rulings {
    let mut marks: Vec<&Mark> = marks.iter().copied().filter(|mark| mark.item == item).collect();
    let mut rulings = Rulings::default();
    if marks.is_empty() {
        return rulings;
    }
    marks.sort_by_key(|mark| (mark.at, &mark.id));
    let replaced: HashSet<&String> = marks.iter().flat_map(|mark| &mark.replaces).collect();
    let work = work(rubric, record, item);
    let mut current = Vec::new();
    for mark in marks.iter().filter(|mark| !replaced.contains(&mark.id)) {
        match &mark.marks {
            None => {}
            Some(value) if mark.work != work => {
                rulings.put_aside(mark, value, "is stale: the work has changed since")
            }
            Some(value) if !(&range.0..=&range.1).contains(&value) => {
                rulings.put_aside(mark, value, "is out of the item's present range");
            }
            Some(value) => current.push((value, *mark)),
        }
    }
    rulings.conflict = current.windows(2).any(|pair| pair[0].0 != pair[1].0);
    if rulings.conflict {
        for (value, mark) in current {
            rulings.put_aside(mark, value, "conflicts with another");
        }
    } else {
        rulings.in_force = current.pop().map(|(value, mark)| (value.clone(), mark.clone()));
    }
    rulings
}

impl Rulings {
    fn put_aside(&mut self, mark: &Mark, value: &Points, why: &str) {
        self.reasons.push(format!("The mark of {value} by {} {why}.", mark.by));
        self.set_aside.push(mark.clone());
    }
}

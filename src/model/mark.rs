//! What a marker enters: marks, reusable deductions and comments on lines.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Digest, FileEntry, ItemId, MarkTarget, Points, SourcePlace, StudentId};

/// Marks are append-only: a correction is a new mark that replaces older ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ManualMark {
    /// Unique among all copies of the results.
    pub id: String,
    pub student: StudentId,
    #[serde(rename = "item")]
    pub target: MarkTarget,
    /// `None` withdraws the marks that this one replaces.
    pub marks: Option<Points>,
    pub comment: Option<String>,
    pub by: String,
    pub at: Timestamp,
    /// The digest of the marked work, from `score::work`. If it changes, the mark is stale.
    pub work: Digest,
    /// The ids of the marks that the marker saw and replaced. Two different marks that are both
    /// unreplaced are a conflict.
    pub replaces: Vec<String>,
    /// The deductions that `marks` comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tally: Option<Tally>,
    /// Set if Undo made this mark as a copy of an earlier one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restored: Option<Restored>,
}

impl ManualMark {
    /// Whether this only withdraws other marks.
    pub fn is_withdrawal(&self) -> bool {
        self.marks.is_none() && (self.comment.is_none() || !self.target.is_line())
    }

    pub fn deductions(&self) -> impl Iterator<Item = &AppliedDeduction> {
        self.tally.iter().flat_map(|tally| &tally.deductions)
    }

    /// The id of the mark as it was first given, before any Undo copied it.
    pub fn origin(&self) -> &str {
        self.restored.as_ref().map_or(&self.id, |restored| &restored.id)
    }
}

/// The marks that are not replaced by another one in `marks`.
pub fn unreplaced<'a>(marks: impl Iterator<Item = &'a ManualMark> + Clone) -> Vec<&'a ManualMark> {
    let replaced: HashSet<&String> = marks.clone().flat_map(|mark| &mark.replaces).collect();
    marks.filter(|mark| !replaced.contains(&mark.id)).collect()
}

/// Like [`unreplaced`], without withdrawals and comments on lines.
pub fn unreplaced_with_value<'a>(
    marks: impl Iterator<Item = &'a ManualMark> + Clone,
) -> Vec<&'a ManualMark> {
    unreplaced(marks).into_iter().filter(|mark| mark.marks.is_some()).collect()
}

/// The distinct comments of `marks`, one per line.
pub fn joined_comments(marks: &[&ManualMark]) -> Option<String> {
    let mut seen = HashSet::new();
    let comments = marks.iter().filter_map(|mark| mark.comment.as_deref());
    let distinct: Vec<&str> = comments.filter(|comment| seen.insert(*comment)).collect();
    (!distinct.is_empty()).then(|| distinct.join("\n"))
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Restored {
    /// The mark that was copied.
    pub id: String,
    /// Who used Undo. The copy keeps the name of the first marker.
    pub by: String,
}

/// How a mark is calculated from deductions, so that editing one updates the mark.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// The item's range when the mark was given. Deductions are taken from `max`.
    #[serde(rename = "least")]
    pub min: Points,
    #[serde(rename = "most")]
    pub max: Points,
    pub deductions: Vec<AppliedDeduction>,
    /// What the marker added for this answer only.
    pub adjustment: Points,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AppliedDeduction {
    pub key: String,
    /// `None` once the deduction has been removed.
    pub cost: Option<Points>,
    pub text: String,
    /// Two markers independently gave it different costs.
    #[serde(skip)]
    pub disputed: bool,
}

impl Tally {
    /// The mark before it is clamped to the range.
    pub fn sum(&self) -> Points {
        let costs: Points = self.deductions.iter().filter_map(|it| it.cost.as_ref()).sum();
        &self.max - &costs + &self.adjustment
    }

    pub fn marks(&self) -> Points {
        self.sum().min(self.max.clone()).max(self.min.clone())
    }

    /// One line for each step, in words that the student may read.
    pub fn lines(&self) -> Vec<String> {
        let line = |it: &AppliedDeduction| Some(format!("{} ({})", it.text, -it.cost.clone()?));
        let mut lines: Vec<String> = self.deductions.iter().filter_map(line).collect();
        if !self.adjustment.is_zero() {
            let sign = if self.adjustment.is_positive() { "+" } else { "" };
            lines.push(format!("Adjustment for this answer ({sign}{})", self.adjustment));
        }
        if self.sum() != self.marks() {
            lines.push(format!("The mark stays between {} and {}.", self.min, self.max));
        }
        lines
    }
}

/// One version of a reusable deduction. An edit is a new version with the same `key`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deduction {
    pub id: String,
    pub key: String,
    pub item: ItemId,
    /// The marks to subtract. `None` removes the deduction.
    pub cost: Option<Points>,
    pub text: String,
    pub by: String,
    pub at: Timestamp,
    /// The ids of the versions that the marker saw.
    pub replaces: Vec<String>,
}

/// Every version of every deduction, by key and oldest first.
#[derive(Default)]
pub struct Deductions(BTreeMap<String, Vec<Deduction>>);

impl Deductions {
    pub fn add(&mut self, version: Deduction) {
        let versions = self.0.entry(version.key.clone()).or_default();
        versions.push(version);
        versions.sort_by(|a, b| (a.at, &a.id).cmp(&(b.at, &b.id)));
    }

    pub fn all(&self) -> impl Iterator<Item = &Deduction> {
        self.0.values().flatten()
    }

    pub fn versions(&self, key: &str) -> &[Deduction] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    /// The keys of an item's deductions, in the order in which they were made.
    pub fn keys(&self, item: &str) -> Vec<&str> {
        let mut first: Vec<&Deduction> =
            self.0.values().filter_map(|it| it.first()).filter(|it| it.item == item).collect();
        first.sort_by_key(|version| version.at);
        first.into_iter().map(|version| version.key.as_str()).collect()
    }

    /// The versions that no other replaces.
    pub fn current(&self, key: &str) -> Vec<&Deduction> {
        let versions = self.versions(key);
        let replaced: HashSet<&String> = versions.iter().flat_map(|it| &it.replaces).collect();
        versions.iter().filter(|it| !replaced.contains(&it.id)).collect()
    }

    /// The cost and text of a deduction's current version.
    pub fn latest(&self, key: &str) -> Option<AppliedDeduction> {
        let current = self.current(key);
        let Deduction { cost, text, .. } = current.last()?;
        let disputed = current.iter().any(|other| other.cost != *cost);
        Some(AppliedDeduction { key: key.into(), cost: cost.clone(), text: text.clone(), disputed })
    }

    /// Recalculates marks from the latest deductions. Replaced marks keep their values.
    pub fn apply(&self, marks: &mut [ManualMark]) {
        if self.0.is_empty() {
            return;
        }
        let replaced: HashSet<String> = marks.iter().flat_map(|it| it.replaces.clone()).collect();
        for mark in marks.iter_mut().filter(|mark| !replaced.contains(&mark.id)) {
            let Some(tally) = &mut mark.tally else { continue };
            for applied in &mut tally.deductions {
                if let Some(latest) = self.latest(&applied.key) {
                    *applied = latest;
                }
            }
            mark.marks = Some(tally.marks());
        }
    }
}

/// What markers wrote on one line of a student's file. The student may read it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineComment {
    pub file: FileEntry,
    pub place: SourcePlace,
    pub text: String,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn version(id: usize, key: usize, quarters: Option<i64>, replaces: &[String]) -> Deduction {
        Deduction {
            id: id.to_string(),
            key: key.to_string(),
            item: "essay".into(),
            cost: quarters.map(|quarters| Points::from(quarters) / &4.into()),
            text: String::new(),
            by: String::new(),
            at: Timestamp::default(),
            replaces: replaces.to_vec(),
        }
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        /// Clocks differ between markers, so only `replaces` may decide which edit is last.
        #[test]
        fn a_mark_uses_the_last_edit_of_each_deduction_and_stays_in_range(
            edits in prop::collection::vec((0..3_usize, prop::option::of(0..16_i64)), 1..12),
        ) {
            let (mut deductions, mut last) = (Deductions::default(), BTreeMap::new());
            for (id, (key, quarters)) in edits.into_iter().enumerate() {
                let seen = deductions.current(&key.to_string());
                let seen: Vec<String> = seen.iter().map(|it| it.id.clone()).collect();
                deductions.add(version(100 - id, key, quarters, &seen));
                last.insert(key, quarters.unwrap_or(0));
            }
            let unknown = |key: &usize| AppliedDeduction {
                key: key.to_string(),
                cost: Some(9.into()),
                text: String::new(),
                disputed: false,
            };
            let (min, max, adjustment) = (0.into(), 5.into(), 0.into());
            let tally = Tally { min, max, adjustment, deductions: last.keys().map(unknown).collect() };
            let mut marks = [ManualMark { tally: Some(tally), ..ManualMark::default() }];
            deductions.apply(&mut marks);
            let quarters = (20 - last.values().sum::<i64>()).max(0);
            prop_assert_eq!(&marks[0].marks, &Some(Points::from(quarters) / &4.into()));
        }
    }
}

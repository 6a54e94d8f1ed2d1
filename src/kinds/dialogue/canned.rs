//! Detects a program that prints the expected numbers of all cases, whatever is typed.

use std::collections::BTreeSet;

use super::config::{Check, Dialogue};
use super::expect::Finder;
use crate::model::Event;

pub const REASON: &str = "the program prints the expected numbers of every case in each of them";

/// The numbers that some cases expect, if both they and the cases' answers differ.
pub struct AllNumbers<'a>(Vec<&'a Check>);

impl<'a> AllNumbers<'a> {
    pub fn of(cases: impl Iterator<Item = &'a Dialogue>) -> Option<Self> {
        let cases: Vec<_> = cases.filter(|case| case.expects_numbers()).collect();
        let differ = |key: fn(&Dialogue) -> String| {
            cases.iter().map(|case| key(case)).collect::<BTreeSet<_>>().len() > 1
        };
        let patterns =
            |case: &Dialogue| format!("{:?}", Vec::from_iter(numbers(case).map(|it| &it.pattern)));
        (differ(patterns) && differ(|case| format!("{:?}", case.rules)))
            .then(|| Self(cases.into_iter().flat_map(numbers).collect()))
    }

    /// Numbers that come before the first answer belong to a menu, which every run may show.
    pub fn are_in(&self, timeline: &[Event]) -> bool {
        let opening = timeline.iter().take_while(|it| !matches!(it, Event::Answer { .. })).count();
        let finder = Finder { timeline, is_generous: false };
        let firsts: Option<Vec<_>> =
            self.0.iter().map(|check| finder.occurrences(check).first().copied()).collect();
        firsts.is_some_and(|places| places.iter().any(|&(at, _)| at > opening))
    }
}

impl Dialogue {
    pub(super) fn expects_numbers(&self) -> bool {
        numbers(self).next().is_some()
    }
}

/// What a case expects to be printed with a number in it.
fn numbers(case: &Dialogue) -> impl Iterator<Item = &Check> {
    case.expect.iter().filter(|check| check.times != Some(0) && check.is_for_a_number())
}

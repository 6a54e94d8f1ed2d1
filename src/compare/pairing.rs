//! Pairs expected items with actual ones in any order.
//!
//! With a tolerance, one item may match several others, so neither sorting nor taking the first
//! match is enough. This finds a complete matching if there is one.

use std::collections::VecDeque;

/// After this many items without a partner, the rest are not tried.
const MAX_UNPAIRED: usize = 20;

/// The positions of the items that have no partner.
#[derive(Debug, Default)]
pub struct Unpaired {
    pub expected: Vec<usize>,
    pub actual: Vec<usize>,
    /// Some expected items were not tried, so `actual` may hold their partners.
    pub is_partial: bool,
}

impl Unpaired {
    pub fn is_empty(&self) -> bool {
        self.expected.is_empty() && self.actual.is_empty()
    }
}

/// It is quick if both sides are sorted alike. `is_repeat` says that two expected items are the same.
pub fn pair<A, B>(
    expected: &[A],
    actual: &[B],
    is_repeat: impl Fn(&A, &A) -> bool,
    matches: impl Fn(&A, &B) -> bool,
) -> Unpaired {
    let matches = |want: usize, got: usize| matches(&expected[want], &actual[got]);
    let is_repeat = |a: usize, b: usize| is_repeat(&expected[a], &expected[b]);
    let mut owners: Vec<Option<usize>> = vec![None; actual.len()];
    let (mut free, mut unpaired) = (VecDeque::from_iter(0..actual.len()), Unpaired::default());
    for want in 0..expected.len() {
        if unpaired.expected.len() >= MAX_UNPAIRED {
            unpaired.is_partial = true;
            break;
        }
        if let Some(at) = free.iter().position(|&got| matches(want, got)) {
            owners[free[at]] = Some(want);
            // Those that were passed over probably have no partner, so they are tried last.
            free.rotate_left(at);
            free.pop_front();
        } else if !unpaired.expected.last().is_some_and(|&last| is_repeat(last, want))
            && !free.is_empty()
            && let Some(taken) = reassign(want, &mut owners, is_repeat, matches)
        {
            free.retain(|&got| got != taken);
        } else {
            unpaired.expected.push(want);
        }
    }
    unpaired.actual = free.into();
    unpaired
}

/// Finds a partner for `start` by giving other items other partners. Returns the free item that
/// this uses up.
fn reassign(
    start: usize,
    owners: &mut [Option<usize>],
    is_repeat: impl Fn(usize, usize) -> bool,
    matches: impl Fn(usize, usize) -> bool,
) -> Option<usize> {
    let mut unseen = Vec::from_iter(0..owners.len());
    // For each actual item, the expected one that would take it, and the one that it would give up.
    let mut takers: Vec<(usize, Option<usize>)> = vec![(start, None); owners.len()];
    let (mut waiting, mut last) = (VecDeque::from([(start, None)]), None);
    while let Some((want, held)) = waiting.pop_front() {
        if last.replace(want).is_some_and(|last| is_repeat(last, want)) {
            continue;
        }
        for got in unseen.extract_if(.., |got| matches(want, *got)) {
            takers[got] = (want, held);
            if let Some(owner) = owners[got] {
                waiting.push_back((owner, Some(got)));
                continue;
            }
            let mut next = Some(got);
            while let Some(at) = next {
                (owners[at], next) = (Some(takers[at].0), takers[at].1);
            }
            return Some(got);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    type Point = (i8, i8);

    fn is_near(a: &Point, b: &Point) -> bool {
        (a.0 - b.0).abs() <= 1 && (a.1 - b.1).abs() <= 1
    }

    fn some_order_matches(expected: &[Point], actual: &[Point]) -> bool {
        let Some((first, rest)) = expected.split_first() else { return actual.is_empty() };
        (0..actual.len()).any(|at| {
            is_near(first, &actual[at])
                && some_order_matches(rest, &[&actual[..at], &actual[at + 1..]].concat())
        })
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn items_are_paired_exactly_if_some_order_matches(
            pairs in prop::collection::vec(((0..4_i8, 0..3_i8), (0..4_i8, 0..3_i8)), 0..7),
        ) {
            let (expected, actual): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            let unpaired = pair(&expected, &actual, |a, b| a == b, is_near);
            prop_assert_eq!(unpaired.is_empty(), some_order_matches(&expected, &actual));
        }
    }
}

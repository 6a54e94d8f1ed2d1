//! Finds the token sequences that two submissions share, to show them to a marker.
//!
//! The longest sequences are taken first, and no token is used twice. Starter code, and code that
//! most of the class has, is not marked.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::features::{mix, runs};
use super::files::File;
use crate::model::pairs::{Lines, Match};

/// The fewest tokens in a match.
const MIN_TOKENS: usize = 10;
/// The most positions that are tried for one start, which bounds the work on repetitive files.
const MAX_POSITIONS: usize = 8;
/// A match is split where it skips more lines than this, for example over a nested function.
const MAX_GAP: usize = 3;

/// A token. With no `kind`, it is a boundary that no match may cross.
#[derive(Clone, Copy)]
struct Slot {
    kind: Option<u64>,
    file: usize,
    line: usize,
    cell: Option<usize>,
    rare: bool,
}

/// Says whether sharing a feature is evidence of copying.
type IsRare<'a> = &'a dyn Fn(u32) -> bool;

pub fn find(a: &[File], b: &[File], starter: &HashSet<u32>, is_rare: IsRare) -> Vec<Match> {
    let (mut left, mut right) = (slots(a, starter, is_rare), slots(b, starter, is_rare));
    let mut found = Vec::new();
    for (Reverse(length), start, other) in common_runs(&left, &right) {
        // Longer matches may have taken parts of this one.
        let pairs: Vec<(usize, usize)> = (start..start + length).zip(other..).collect();
        let free = pairs.split(|&(x, y)| left[x].kind.is_none() || right[y].kind.is_none());
        let is_significant = |part: &&[(usize, usize)]| {
            part.len() >= MIN_TOKENS && part.iter().any(|&(x, _)| left[x].rare)
        };
        for part in free.filter(is_significant).collect::<Vec<_>>() {
            let near = |slots: &[Slot], x: usize, y: usize| {
                slots[x].line.abs_diff(slots[y].line) <= MAX_GAP && slots[x].cell == slots[y].cell
            };
            for piece in part.chunk_by(|p, q| near(&left, p.0, q.0) && near(&right, p.1, q.1)) {
                let (x, y) = piece[0];
                let (here, there) = (&left[x..][..piece.len()], &right[y..][..piece.len()]);
                found.push(Match { a: lines(a, here), b: lines(b, there) });
            }
            for &(x, y) in part {
                (left[x].kind, right[y].kind) = (None, None);
            }
        }
    }
    found.sort_by(|p, q| (&p.a.file, p.a.first).cmp(&(&q.a.file, q.a.first)));
    found
}

fn slots(files: &[File], starter: &HashSet<u32>, is_rare: IsRare) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (file, File { passages, cells, .. }) in files.iter().enumerate() {
        for passage in passages {
            for statement in passage {
                let keys: Vec<u32> = runs(statement).collect();
                for (at, token) in statement.iter().enumerate() {
                    let around =
                        &keys[at.saturating_sub(2).min(keys.len() - 1)..keys.len().min(at + 2)];
                    let kind = Some(token.kind)
                        .filter(|_| !around.iter().all(|key| starter.contains(key)));
                    let rare = around.iter().any(|&key| is_rare(key));
                    let cell = cells.as_ref().and_then(|cells| cells.place(token.line).cell);
                    slots.push(Slot { kind, file, line: token.line, cell, rare });
                }
            }
            slots.push(Slot { kind: None, file, line: 0, cell: None, rare: false });
        }
    }
    slots
}

/// Each maximal sequence of equal tokens, longest first: its length and its start on each side.
fn common_runs(left: &[Slot], right: &[Slot]) -> Vec<(Reverse<usize>, usize, usize)> {
    let key = |window: &[Slot]| {
        let complete = window.iter().all(|slot| slot.kind.is_some());
        complete.then(|| mix(window.iter().flat_map(|slot| slot.kind)))
    };
    let mut positions: HashMap<u64, Vec<usize>> = HashMap::new();
    for (at, window) in right.windows(MIN_TOKENS).enumerate() {
        if let Some(key) = key(window) {
            positions.entry(key).or_default().push(at);
        }
    }
    let equal = |(x, y): &(&Slot, &Slot)| x.kind.is_some() && x.kind == y.kind;
    let mut found = Vec::new();
    let mut reach = 0;
    for (start, window) in left.windows(MIN_TOKENS).enumerate() {
        // A start far inside a long match cannot give a better one.
        if start + 20 * MIN_TOKENS < reach {
            continue;
        }
        let others = key(window).and_then(|key| positions.get(&key)).into_iter().flatten();
        for &other in others.take(MAX_POSITIONS) {
            if start == 0 || other == 0 || !equal(&(&left[start - 1], &right[other - 1])) {
                let length = left[start..].iter().zip(&right[other..]).take_while(equal).count();
                found.push((Reverse(length), start, other));
                reach = reach.max(start + length);
            }
        }
    }
    found.sort_unstable();
    found
}

fn lines(files: &[File], slots: &[Slot]) -> Lines {
    let numbers = || slots.iter().map(|slot| slot.line);
    Lines {
        file: files[slots[0].file].path.clone(),
        first: numbers().min().unwrap_or(1),
        last: numbers().max().unwrap_or(1),
    }
}

//! Finds the stretches that two submissions share, for a person to look at.
//!
//! The longest stretches of equal tokens are taken first, and no token is used twice.
//! What is starter code, or common to most of the class, is not marked.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::features::{mix, runs};
use super::work::File;
use crate::model::pairs::{Lines, Match};

/// The fewest tokens in a stretch.
const SHORTEST: usize = 10;
/// The most places that are tried for one start, which bounds the work on repetitive files.
const MAX_PLACES: usize = 8;
/// A stretch is cut where it jumps over more lines than this, as it does over a function.
const MAX_GAP: usize = 3;

/// A token, or with no `kind` a place that no stretch may cross.
#[derive(Clone, Copy)]
struct Cell {
    kind: Option<u64>,
    file: usize,
    line: usize,
    rare: bool,
}

pub fn find(
    a: &[File],
    b: &[File],
    given: &HashSet<u32>,
    is_rare: &dyn Fn(u32) -> bool,
) -> Vec<Match> {
    let (mut left, mut right) = (cells(a, given, is_rare), cells(b, given, is_rare));
    let mut found = Vec::new();
    for (Reverse(length), start, other) in stretches(&left, &right) {
        // Longer stretches may have taken parts of this one.
        let pairs: Vec<(usize, usize)> = (start..start + length).zip(other..).collect();
        let free = pairs.split(|&(x, y)| left[x].kind.is_none() || right[y].kind.is_none());
        let is_telling = |part: &&[(usize, usize)]| {
            part.len() >= SHORTEST && part.iter().any(|&(x, _)| left[x].rare)
        };
        for part in free.filter(is_telling).collect::<Vec<_>>() {
            let near = |cells: &[Cell], x: usize, y: usize| {
                cells[x].line.abs_diff(cells[y].line) <= MAX_GAP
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

fn cells(files: &[File], given: &HashSet<u32>, is_rare: &dyn Fn(u32) -> bool) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (file, passages) in files.iter().map(|file| &file.passages).enumerate() {
        let wall = Cell { kind: None, file, line: 0, rare: false };
        for passage in passages {
            for statement in passage {
                let keys: Vec<u32> = runs(statement).collect();
                for (at, token) in statement.iter().enumerate() {
                    let around =
                        &keys[at.saturating_sub(2).min(keys.len() - 1)..keys.len().min(at + 2)];
                    let kind =
                        Some(token.kind).filter(|_| !around.iter().all(|key| given.contains(key)));
                    let rare = around.iter().any(|&key| is_rare(key));
                    cells.push(Cell { kind, file, line: token.line, rare });
                }
            }
            cells.push(wall);
        }
    }
    cells
}

/// Each stretch of equal tokens that cannot be made longer, the longest first: its length,
/// and where it starts on each side.
fn stretches(left: &[Cell], right: &[Cell]) -> Vec<(Reverse<usize>, usize, usize)> {
    let key = |window: &[Cell]| {
        window
            .iter()
            .all(|cell| cell.kind.is_some())
            .then(|| mix(window.iter().flat_map(|c| c.kind)))
    };
    let mut places: HashMap<u64, Vec<usize>> = HashMap::new();
    for (at, window) in right.windows(SHORTEST).enumerate() {
        if let Some(key) = key(window) {
            places.entry(key).or_default().push(at);
        }
    }
    let equal = |(x, y): &(&Cell, &Cell)| x.kind.is_some() && x.kind == y.kind;
    let mut found = Vec::new();
    let mut reach = 0;
    for (start, window) in left.windows(SHORTEST).enumerate() {
        // Well inside a long stretch there is nothing better to find.
        if start + 20 * SHORTEST < reach {
            continue;
        }
        let others = key(window).and_then(|key| places.get(&key)).into_iter().flatten();
        for &other in others.take(MAX_PLACES) {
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

fn lines(files: &[File], cells: &[Cell]) -> Lines {
    let numbers = || cells.iter().map(|cell| cell.line);
    Lines {
        file: files[cells[0].file].path.clone(),
        first: numbers().min().unwrap_or(1),
        last: numbers().max().unwrap_or(1),
    }
}

//! Finds the statements that can have an effect.
//!
//! An assignment counts only if a statement that counts reads its variable, and a
//! branch or loop only if it holds one that counts.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::code::Draft;
use super::{Detail, hash};

/// A longer assignment is work, such as an answer that the cases read, and not padding.
const MAX_DEAD_TOKENS: usize = 24;

static ASSIGNS: LazyLock<[u64; 9]> =
    LazyLock::new(|| ["=", "+=", "-=", "*=", "/=", "//=", "%=", "++", "--"].map(hash));

pub fn mark(drafts: &[Draft]) -> Vec<bool> {
    let mut assignments: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut pending = Vec::new();
    for (index, draft) in drafts.iter().enumerate() {
        let tokens = &draft.tokens;
        let short = tokens.len() <= MAX_DEAD_TOKENS && !draft.defines;
        match (tokens.first().map(|token| token.detail), tokens.get(1)) {
            (Some(Detail::Name(name)), Some(next)) if short && ASSIGNS.contains(&next.kind) => {
                assignments.entry(name).or_default().push(index);
            }
            (None, _) | (Some(Detail::Name(_)), None) => {}
            _ if draft.holds && short => {}
            _ => pending.push(index),
        }
    }
    let mut live = vec![false; drafts.len()];
    while let Some(index) = pending.pop() {
        if std::mem::replace(&mut live[index], true) {
            continue;
        }
        pending.extend(drafts[index].parent);
        for token in &drafts[index].tokens {
            if let Detail::Name(name) = token.detail {
                pending.extend(assignments.remove(&name).unwrap_or_default());
            }
        }
    }
    live
}

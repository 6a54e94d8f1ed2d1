//! Finds the statements that can have an effect.
//!
//! An assignment is live only if a live statement reads its variable, and a branch or loop only if
//! it contains a live statement.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::code::Parsed;
use super::token::{Detail, hash};

/// A longer assignment is never treated as padding. It may be an answer that the cases read.
const MAX_DEAD_TOKENS: usize = 24;

static ASSIGNS: LazyLock<[u64; 9]> =
    LazyLock::new(|| ["=", "+=", "-=", "*=", "/=", "//=", "%=", "++", "--"].map(hash));

/// With `keeps_globals`, every assignment outside a function is live.
pub fn mark(statements: &[Parsed], keeps_globals: bool) -> Vec<bool> {
    let mut assignments: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut pending = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        let tokens = &statement.tokens;
        let short = tokens.len() <= MAX_DEAD_TOKENS && !statement.has_lambda;
        match (tokens.first().map(|token| token.detail), tokens.get(1)) {
            (Some(Detail::Name(name)), Some(next)) if short && ASSIGNS.contains(&next.kind) => {
                match keeps_globals && statement.passage == 0 {
                    true => pending.push(index),
                    false => assignments.entry(name).or_default().push(index),
                }
            }
            (None, _) | (Some(Detail::Name(_)), None) => {}
            _ if statement.has_body && short => {}
            _ => pending.push(index),
        }
    }
    let mut live = vec![false; statements.len()];
    while let Some(index) = pending.pop() {
        if std::mem::replace(&mut live[index], true) {
            continue;
        }
        pending.extend(statements[index].parent);
        for token in &statements[index].tokens {
            if let Detail::Name(name) = token.detail {
                pending.extend(assignments.remove(&name).unwrap_or_default());
            }
        }
    }
    live
}

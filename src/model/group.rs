//! Grouping that keeps the order of the input.

use std::collections::HashMap;
use std::hash::Hash;

/// Groups values by key, in the order in which the keys first appear.
pub fn group<K: Clone + Eq + Hash, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut indexes) = (Vec::new(), HashMap::new());
    for (key, value) in pairs {
        let index = *indexes.entry(key.clone()).or_insert(groups.len());
        if index == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[index].1.push(value);
    }
    groups
}

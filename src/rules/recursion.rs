//! Finds recursion, as a cycle in the call graph.

use std::collections::{BTreeMap, BTreeSet};

use super::scope::{ItemKind, Location, Scope};
use crate::syntax::project::{Callee, FunctionId, Project, Region};
use crate::syntax::work;

/// The calls of one cycle. With `certain`, only calls with a certain target are followed.
pub fn cycle(scope: &Scope, certain: bool) -> Vec<Location> {
    let mut calls: BTreeMap<Region, BTreeMap<Region, Location>> = BTreeMap::new();
    let mut callers: BTreeMap<Region, BTreeSet<Region>> = BTreeMap::new();
    for item in &scope.items {
        if let ItemKind::Use { callee: Callee::Own(id), called } = item.kind
            && (!certain || item.certain && called)
        {
            let named = enclosing_named(scope.project, item.region);
            for from in [item.region, named] {
                calls.entry(from).or_default().entry(id.into()).or_insert(item.at);
                callers.entry(id.into()).or_default().insert(from);
            }
        }
    }
    // Repeatedly remove the functions that call no other. Each one that is left leads to a cycle.
    let mut leaves: Vec<Region> =
        callers.keys().copied().filter(|region| !calls.contains_key(region)).collect();
    while let Some(leaf) = leaves.pop() {
        for caller in callers.remove(&leaf).unwrap_or_default() {
            let Some(left) = calls.get_mut(&caller) else { continue };
            left.remove(&leaf);
            if left.is_empty() {
                calls.remove(&caller);
                leaves.push(caller);
            }
        }
    }
    let (mut path, mut visited) = (Vec::new(), BTreeMap::new());
    let mut at = calls.keys().next();
    while let Some(region) = at {
        if let Some(start) = visited.insert(region, path.len()) {
            return path.split_off(start);
        }
        let call = calls.get(region).and_then(BTreeMap::first_key_value);
        path.extend(call.map(|(_, at)| *at));
        at = call.map(|(callee, _)| callee);
    }
    Vec::new()
}

/// The nearest named function. A lambda's calls also count as calls by that function.
fn enclosing_named(project: &Project, mut region: Region) -> Region {
    while let Some(index) = region.index
        && let function = project.function(FunctionId { source: region.source, index })
        && function.name.is_empty()
    {
        work::spend(1);
        region.index = function.within;
    }
    region
}

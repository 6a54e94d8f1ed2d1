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
            let named = enclosing_name(scope.project, item.region);
            for from in [item.region, named] {
                calls.entry(from).or_default().entry(id.into()).or_insert(item.at);
                callers.entry(id.into()).or_default().insert(from);
            }
        }
    }
    // Repeatedly remove the functions that call no other. Each one that is left leads to a cycle.
    let mut ends: Vec<Region> =
        callers.keys().copied().filter(|region| !calls.contains_key(region)).collect();
    while let Some(end) = ends.pop() {
        for caller in callers.remove(&end).unwrap_or_default() {
            let Some(left) = calls.get_mut(&caller) else { continue };
            left.remove(&end);
            if left.is_empty() {
                calls.remove(&caller);
                ends.push(caller);
            }
        }
    }
    let (mut trail, mut passed) = (Vec::new(), BTreeMap::new());
    let mut at = calls.keys().next();
    while let Some(region) = at {
        if let Some(start) = passed.insert(region, trail.len()) {
            return trail.split_off(start);
        }
        let call = calls.get(region).and_then(BTreeMap::first_key_value);
        trail.extend(call.map(|(_, at)| *at));
        at = call.map(|(callee, _)| callee);
    }
    Vec::new()
}

/// The nearest named function. A lambda's calls also count as calls by that function.
fn enclosing_name(project: &Project, mut region: Region) -> Region {
    while let Some(index) = region.index
        && let function = project.function(FunctionId { source: region.source, index })
        && function.name.is_empty()
    {
        work::spend(1);
        region.index = function.within;
    }
    region
}

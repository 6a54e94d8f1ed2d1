//! Finds a circle of calls.

use std::collections::{BTreeMap, BTreeSet};

use super::scope::{Scope, Seen, Spot};
use crate::syntax::project::{Callee, FunctionId, Project, Region};
use crate::syntax::work;

/// The calls of one circle. With `certain`, only calls that surely happen are followed.
pub fn circle(scope: &Scope, certain: bool) -> Vec<Spot> {
    let mut calls: BTreeMap<Region, BTreeMap<Region, Spot>> = BTreeMap::new();
    let mut callers: BTreeMap<Region, BTreeSet<Region>> = BTreeMap::new();
    for sight in &scope.sights {
        if let Seen::Use { callee: Callee::Own(id), called } = sight.seen
            && (!certain || sight.certain && called)
        {
            let named = enclosing_name(scope.project, sight.region);
            for from in [sight.region, named] {
                calls.entry(from).or_default().entry(id.into()).or_insert(sight.spot);
                callers.entry(id.into()).or_default().insert(from);
            }
        }
    }
    // Once every function that calls no other is taken away, each that is left leads to a circle.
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
        trail.extend(call.map(|(_, spot)| *spot));
        at = call.map(|(callee, _)| callee);
    }
    Vec::new()
}

/// What a lambda calls, the function that holds it calls too.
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

//! Replaces `ulimits.rs` on Windows, where a process inherits no resource limits.

use super::Capture;
use crate::model::Limits;

pub fn raise() {}

pub fn memory_limit() -> Option<String> {
    None
}

pub fn cpu_limit(_limits: &Limits) -> Option<String> {
    None
}

pub fn too_low_for(_limits: &Limits) -> Vec<String> {
    Vec::new()
}

pub(super) fn record_effects(_capture: &mut Capture, _limits: &Limits, _requested: u64) {}

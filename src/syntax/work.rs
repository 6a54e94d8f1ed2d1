//! A limit on the work of one analysis, so that no submission can stall a batch.
//!
//! Work is counted in steps and never timed, so every machine gives the same result. The limit
//! grows in proportion to the source that is parsed. An analysis that exceeds it is abandoned
//! by unwinding, so no partial result can be mistaken for a complete one.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

/// Enough for any file of a few hundred lines, however it is written.
const BASE_STEPS: usize = 1_000_000;
const STEPS_PER_BYTE: usize = 16;
/// The most source that one analysis parses.
const MAX_SOURCE_BYTES: usize = 16 << 20;

/// The steps that storing one result costs. This bounds memory too.
pub const RESULT: usize = 8;

#[derive(Clone, Copy)]
struct Budget {
    steps: usize,
    source_bytes: usize,
}

struct Exceeded;

thread_local! {
    static LEFT: Cell<Option<Budget>> = const { Cell::new(None) };
}

/// The result of `analysis`, or `None` if it exceeded the limit.
pub fn limited<T>(analysis: impl FnOnce() -> T) -> Option<T> {
    let outer = LEFT.replace(Some(Budget { steps: BASE_STEPS, source_bytes: MAX_SOURCE_BYTES }));
    let result = panic::catch_unwind(AssertUnwindSafe(analysis));
    LEFT.set(outer);
    match result {
        Ok(value) => Some(value),
        Err(cause) if cause.is::<Exceeded>() => None,
        Err(cause) => panic::resume_unwind(cause),
    }
}

/// Counts steps. Outside [`limited`], it does nothing.
pub fn spend(steps: usize) {
    update(|left| Some(Budget { steps: left.steps.checked_sub(steps)?, ..left }));
}

/// Counts a pass over a text.
pub fn scan(text: &str) {
    spend(1 + text.len() / 16);
}

/// Raises the limit for a source of this length.
pub(super) fn allow_for(bytes: usize) {
    update(|left| {
        let source_bytes = left.source_bytes.checked_sub(bytes)?;
        Some(Budget { steps: left.steps + bytes * STEPS_PER_BYTE, source_bytes })
    });
}

fn update(change: impl FnOnce(Budget) -> Option<Budget>) {
    match LEFT.get().map(change) {
        Some(None) => panic::resume_unwind(Box::new(Exceeded)),
        left => LEFT.set(left.flatten()),
    }
}

//! The parts of a result that rules about code and about text share.

use crate::model::{RuleResult, Status};

/// Whether a condition is met. A rule's result is the minimum over its conditions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    No,
    Maybe,
    Yes,
}

impl Holds {
    pub fn status(self, reason: &str) -> Status {
        if self == Self::Maybe { Status::NeedsReview(reason.to_owned()) } else { Status::Final }
    }
}

pub fn needs_review(reason: String) -> RuleResult {
    let summary = format!("{reason}.");
    RuleResult { status: Status::NeedsReview(reason), summary, ..RuleResult::default() }
}

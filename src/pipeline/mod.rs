//! Takes submissions through running and judging to records.

pub mod call;
pub mod dialogue;
pub mod generate;

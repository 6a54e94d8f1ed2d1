//! Compares what was seen with what was expected. It starts no process and reads no file.

pub mod advice;
mod build;
pub mod cause;
pub mod difference;
mod ending;
pub mod expect;
pub mod output;
mod vpl_compare;

pub use build::build_failure;
pub use ending::{abnormal_end, verdict_of_end};

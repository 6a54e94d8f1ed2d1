//! Compares what was seen with what was expected. It starts no process and reads no file.

pub mod advice;
mod build;
pub mod cause;
pub mod difference;
mod ending;
pub mod expect;
mod lines;
pub mod output;
pub mod pairing;
mod vpl_compare;

pub use build::build_failure;
pub use ending::{abnormal_end, verdict_of_end};

//! Compares what was seen with what was expected. It starts no process and reads no file.

pub mod advice;
mod build;
pub mod call;
mod cause;
mod crash;
pub mod dialogue;
pub mod difference;
mod ending;
mod gleaning;
pub mod io;
pub mod output;
pub mod prompt;
pub mod source;

pub use build::build_failure;
pub use ending::ending;

//! Compares what was seen with what was expected. It starts no process and reads no file.

pub mod call;
mod cause;
pub mod dialogue;
pub mod difference;
mod ending;
mod gleaning;
pub mod io;
pub mod output;
pub mod source;

pub use ending::{build_failure, ending};

//! Compares what was seen with what was expected. It starts no process and reads no file.

pub mod call;
pub mod dialogue;
pub mod source;

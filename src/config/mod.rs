//! Reads and writes TOML course files, with errors that name a line and a column.

pub mod emit;
pub mod helpers;
pub mod table;
pub mod yaml;

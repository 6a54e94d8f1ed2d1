//! Reads a course folder into validated assignments.

mod assignment;
pub mod call;
pub mod dialogue;
pub mod expect;
pub mod generate;
pub mod rule;
pub mod table;
pub mod wrong;

pub use assignment::{Assignment, Case, Expected, Kind, Suite};

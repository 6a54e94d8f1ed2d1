//! Reads a course folder into validated assignments. It prints nothing and runs nothing.

mod assignment;
pub mod call;
pub mod case;
pub mod dialogue;
pub mod draft;
pub mod emit;
pub mod expect;
mod folder;
pub mod generate;
pub mod helpers;
pub mod item;
pub mod policy;
pub mod rubric;
pub mod rule;
pub mod schema;
pub mod suite;
mod support;
pub mod table;
pub mod wrong;

pub use assignment::{Assignment, Case, Expected, Kind, Suite};
pub use folder::{Course, carried};

//! Reads a course folder into validated assignments. It prints nothing and runs nothing.

mod assignment;
mod case;
pub mod draft;
pub mod edit;
mod folder;
pub mod generate;
mod id;
mod item;
mod needs;
mod policy;
mod rubric;
mod schema;
pub mod starter;
pub mod suite;
mod support;
mod unit_starter;
pub mod wrong;

pub use assignment::{Assignment, Case, Suite};
pub use folder::{Course, embedded_files};
pub use id::check_id;
pub use schema::{SCHEMAS, write_schemas};

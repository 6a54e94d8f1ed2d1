//! Reads a course folder into validated assignments. It prints nothing and runs nothing.

mod assignment;
pub mod case;
pub mod draft;
pub mod edit;
mod folder;
pub mod generate;
mod id;
pub mod item;
pub mod policy;
pub mod rubric;
pub mod schema;
mod schema_files;
pub mod suite;
mod support;
pub mod wrong;

pub use assignment::{Assignment, Case, Expected, Kind, Suite};
pub use folder::{Course, carried};
pub use id::check_id;
pub use schema_files::{SCHEMAS, write_schemas};

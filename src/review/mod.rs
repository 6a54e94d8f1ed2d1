//! Manual marking: the checks on what a marker enters, and the local marking page.
//! Nothing here runs a student's code.

mod anonymize;
mod answer;
pub mod causes;
mod changes;
mod code;
mod confirm;
mod deductions;
mod download;
mod entry;
mod files;
mod guard;
pub mod history;
mod page;
mod pairs;
mod publisher;
mod queue;
mod routes;
mod saving;
mod scale;
mod server;
mod undo;

use crate::results::ScoredClass;
pub use entry::Entry;
pub use publisher::Publisher;
pub use server::{Server, Settings};

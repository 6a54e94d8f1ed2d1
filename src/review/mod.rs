//! Manual marking: the checks on what a marker enters, and the local marking page.
//! Nothing here runs a student's code.

mod anonymize;
mod answer;
mod api;
mod basis;
pub mod causes;
mod changes;
mod code;
mod deductions;
mod download;
mod entry;
mod files;
mod guard;
mod notebook;
mod page;
mod pairs;
mod publisher;
mod queue;
mod saving;
mod scale;
mod server;
mod undo;

pub use api::{Session, Settings};
pub use entry::Entry;
pub use publisher::Publisher;
pub use server::serve;

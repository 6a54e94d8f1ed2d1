//! Marking by a person: the ledger that every marking command goes through, and the local
//! web page on top of it. Nothing here runs a student's code.

mod answer;
pub mod causes;
mod code;
mod entry;
mod files;
mod guard;
mod ledger;
mod page;
mod pairs;
mod publisher;
mod queue;
mod routes;
mod server;

pub use entry::Entry;
pub use ledger::Ledger;
pub use publisher::Publisher;
pub use server::{Server, Settings};

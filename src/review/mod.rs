//! Marking by a person: the ledger that every marking command goes through, and the local
//! web page on top of it. Nothing here runs a student's code.

mod anonymize;
mod answer;
pub mod causes;
mod changes;
mod code;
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

pub use crate::results::class::{Misfit, ScoredClass};
pub use entry::Entry;
pub use publisher::Publisher;
pub use scale::spell;
pub use server::{Server, Settings};

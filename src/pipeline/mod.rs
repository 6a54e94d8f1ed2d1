//! Takes submissions through running and judging to records. It formats no output.
//!
//! An [`Engine`] examines each submission suite by suite. A suite whose file was found
//! gets a [`Bench`], on which each kind of case has its own module; they all run the
//! program through a [`Trial`], which builds once and remembers what it saw.

pub mod answer;
mod bench;
mod cache;
pub mod call;
pub mod control;
pub mod dialogue;
mod engine;
mod findings;
pub mod generate;
mod io;
mod program;
mod record;
mod trial;

pub use bench::{Bench, Examined};
pub use engine::{Engine, Options, Scope, interrupt};
pub use trial::{Halt, Trial};

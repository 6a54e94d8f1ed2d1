//! Takes submissions through running and judging to records. It formats no output.
//!
//! An [`Engine`] examines each submission suite by suite. A suite whose file was found
//! gets a [`SuiteContext`], on which each kind of case has its own module; they all run the
//! program through a [`ProgramRunner`], which builds once and remembers what it saw.

pub mod answer;
pub mod class;
pub mod control;
mod findings;
pub mod generate;
mod program;
pub mod submission;
pub mod suite;

pub use class::Scope;
pub use suite::{SuiteContext, SuiteOutcome};

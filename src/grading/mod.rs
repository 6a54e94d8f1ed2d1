//! Runs submissions and collects their results. It formats no output.
//!
//! First [`generate::expand`] completes the list of cases. Then the engine runs each suite of each
//! submission through [`crate::kinds`], and [`control`] checks the failures against the reference.

pub mod answer;
pub mod class;
pub mod control;
mod findings;
pub mod generate;
mod prepare;
mod program;
pub mod replay;
pub mod submission;
pub mod suite;

pub use crate::kinds::Scope;
pub use prepare::{check_ready, prepare};

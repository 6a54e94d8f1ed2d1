//! Runs submissions and collects their results. It formats no output.
//!
//! First [`prepare()`] completes the list of cases. Then a [`Grader`] runs each suite of each
//! submission through [`crate::kinds`], and [`control`] checks the failures against the reference.

mod class;
pub mod control;
mod control_memory;
pub mod generate;
mod grader;
pub mod oracle;
mod prepare;
mod program;
pub mod replay;
mod rule_results;
pub mod stored;
pub mod unit_tests;

pub use crate::kinds::Scope;
pub use grader::Grader;
pub use prepare::{check_ready, prepare};

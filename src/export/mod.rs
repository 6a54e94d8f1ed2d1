//! Writes results in the formats of other systems.

mod account;
pub mod canvas;
pub mod github;
pub mod gradescope;
pub mod junit;
pub mod moodle;
mod upload;
pub mod vpl;
pub mod xlsx;

pub use account::Waiting;

//! Writes results in the formats of other systems.

mod account;
pub mod github;
pub mod gradescope;
pub mod junit;
pub mod vpl;

//! What the importers of unit tests share.

pub mod discovery;
pub mod files;
pub mod packages;
pub mod solution;

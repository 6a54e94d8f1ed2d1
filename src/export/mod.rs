//! Writes results in the formats of other systems.

mod blackboard;
mod brightspace;
mod canvas;
mod column;
pub mod feedback;
mod format;
pub mod github;
pub mod gradescope;
pub mod junit;
mod moodle;
mod placement;
mod plan;
mod student_report;
mod upload;
pub mod vpl;
mod xlsx;

pub use format::{Format, Writer};
pub use student_report::PendingTotal;
pub use upload::{MakeUpload, Request};

//! Writes results in the formats of other systems.

pub mod blackboard;
pub mod brightspace;
pub mod canvas;
mod column;
pub mod feedback;
pub mod github;
pub mod gradescope;
pub mod junit;
pub mod moodle;
mod placement;
mod plan;
mod student_report;
mod upload;
pub mod vpl;
pub mod xlsx;

pub use student_report::Waiting;
pub use upload::{Request, Upload};

//! An instructor's notebook with the markers of nbgrader or otter, and the student's version of it.

mod document;
pub mod otter;
mod otter_v0;
pub mod regions;
mod student;

pub use document::{Cell, Document};
pub use student::{Handout, for_students};

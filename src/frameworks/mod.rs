//! The unit test frameworks: one trait, one module for each framework, and the registry.
//!
//! A framework turns a student's program and the course's tests into a program that reports each
//! test on the reply channel, and reads that report. It runs nothing itself.

mod c;
mod framework;
mod jest;
mod junit;
mod junit_xml;
pub mod log;
pub mod missing_name;
mod python;
mod registry;
mod student_files;
mod xml;

pub use framework::{Framework, Options, Setup};
pub use registry::{ALL, FrameworkId};

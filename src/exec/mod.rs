//! Turns a job into an observation. It never sees an expected answer.

mod admission;
mod allowance;
mod batch;
mod build;
mod cache;
pub mod cache_file;
mod cache_space;
mod class_builds;
mod class_state;
mod compiler_pool;
mod data_files;
mod discover;
pub mod engine;
mod environment;
mod frames;
mod imports;
mod launch;
mod machine_error;
mod missing;
mod normalize;
mod observe;
mod pool;
mod program_runner;
mod runner;
mod shared;
mod toolchain;
mod warm_compiler;

pub use build::{Built, RunError};
pub use cache::Cache;
pub use engine::{Engine, interrupt};
pub use program_runner::ProgramRunner;
pub use runner::{Options, Runner};

pub use crate::sandbox::{Answer, Level, Partner};

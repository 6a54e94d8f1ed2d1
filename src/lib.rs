//! Markwell grades programming assignments: it runs student programs in a sandbox,
//! compares what they do with TOML cases, and scores them against a rubric.
//!
//! The stable interface is the command line and the files that it reads and writes.
//! The library offers [`main`] alone. `docs/architecture.md` maps the modules, and a
//! test holds them to the imports that it allows.

mod atomic;
mod authoring;
mod cli;
mod cluster;
mod compare;
mod config;
mod course;
mod diag;
mod document;
mod encoding;
mod exec;
mod export;
mod frameworks;
mod grading;
mod handout;
mod import;
mod intake;
mod kinds;
mod languages;
mod memcheck;
mod model;
mod notebook;
mod pack;
mod report;
mod results;
mod review;
mod rules;
mod runtime;
mod sandbox;
mod score;
mod similarity;
mod spool;
mod syntax;

use std::process::ExitCode;

/// Runs the `markwell` command line on this process's arguments.
///
/// Call it before starting any thread: Markwell starts its own executable again
/// for helper processes, and they are recognised here.
pub fn main() -> ExitCode {
    sandbox::helper().or_else(document::helper).unwrap_or_else(cli::main)
}

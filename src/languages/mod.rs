//! All that depends on a program's language: one trait, one module per language, one registry.
//!
//! To add a language, implement [`Language`](language::Language) in a new file and list it in
//! [`ALL`]. Student code never runs from here: a language describes commands, and `exec` runs them
//! in the sandbox.

mod batch;
mod build;
mod c;
mod calls;
pub mod command;
pub mod custom;
mod exception;
pub mod file_types;
pub mod heuristics;
mod java;
mod jvm;
mod language;
mod node;
pub mod notebook;
mod python;
mod r;
mod registry;
mod run;
mod rust;
pub mod scan;
pub mod tools;
mod warm_compiler;

pub use batch::BatchHarness;
pub use build::{BuildResult, Builder, Class, Locals, Progress, listed_sources};
pub use c::{has_main, main_renaming, rename_student_main};
pub use calls::code::{may_define, shape as call_shape, unbalanced, words_of};
pub use calls::{BuildError, CallCode, CallHarness, CallRules, Problem};
pub use file_types::{is_build_file, is_build_product, is_header, is_makefile};
pub use java::Source as JavaSource;
pub use jvm::{NETWORK_ERROR_SIGNS, STARTUP_NOTICE};
pub use language::{Info, InputMistake, Profile};
pub use python::{PYTHON2 as JES, PYTHON3 as SCRIPTING};
pub use registry::*;
pub use run::{Executable, Run, Runtime, Server};
pub use warm_compiler::{Compiled, WarmCompiler};

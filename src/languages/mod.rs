//! The built-in languages.

mod language;
pub mod python;
mod registry;

pub use registry::*;

pub use crate::model::path::{is_build_file, is_header, is_source};

//! The built-in languages.

pub mod python;

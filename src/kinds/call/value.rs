//! Python values.

pub use crate::runtime::value::*;

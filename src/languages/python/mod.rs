//! Python 3 and Python 2.

pub mod check;
pub mod find;
pub mod packages;
pub mod warm;

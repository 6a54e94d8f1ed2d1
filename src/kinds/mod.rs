//! The kinds of test case.

pub mod call;
pub mod dialogue;
pub mod io;

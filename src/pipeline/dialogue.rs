//! Runs dialogue cases.

//! Runs function cases.

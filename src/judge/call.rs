//! Judges what a function did.

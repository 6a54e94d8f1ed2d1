//! Judges source rules.

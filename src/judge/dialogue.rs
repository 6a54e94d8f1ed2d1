//! Judges a timeline.

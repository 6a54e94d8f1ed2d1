//! Fills in generated cases from the reference.

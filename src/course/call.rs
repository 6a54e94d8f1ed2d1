//! Cases that call a function.

//! Finds pairs that look copied. It changes no mark.

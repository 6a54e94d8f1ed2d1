//! Spreads a class over machines.

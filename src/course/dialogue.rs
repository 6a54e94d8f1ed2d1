//! Cases that hold a dialogue with a program.

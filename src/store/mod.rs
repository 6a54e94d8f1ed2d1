//! What a results folder keeps between commands.

pub mod marks;

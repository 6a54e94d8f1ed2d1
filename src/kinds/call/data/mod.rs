//! Compares values that are, or hold, arrays and tables, and lists whose order does not matter.

mod cell;
pub mod csv;
mod grid;
mod layout;
pub mod record;
#[cfg(test)]
mod tests;
mod value;

pub use cell::{iso_date, scale};
pub use grid::{Mismatch, Rules};
pub use value::{Found, compare, compare_file};

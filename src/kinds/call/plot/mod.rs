//! The `plot` key, which checks the matplotlib figures that a call or a program draws.

mod drawn;
mod judge;
mod keys;
mod record;
mod series;

pub use drawn::CLOCK_MARKERS;
pub use judge::check;
pub use keys::{PlotKeys, Plots};
pub use record::{answer, update};

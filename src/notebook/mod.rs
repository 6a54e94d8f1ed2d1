//! Jupyter notebooks: their cells, and the plain Python that each code cell stands for.

mod file;
mod magics;

pub use file::{CellKind, Notebook, is_notebook};
pub use magics::to_python;

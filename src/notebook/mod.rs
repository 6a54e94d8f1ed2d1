//! Jupyter notebooks: their cells, and the plain Python that each code cell stands for.

mod answers;
mod file;
mod listing;
mod magics;
mod pictures;

pub use file::{Cell, CellKind, Notebook, is_notebook};
pub use listing::{Content, ListedCell, Listing};
pub use magics::to_python;

//! The pages: the class report, each student's feedback, and the parts that `review` shares.
//!
//! Markup is built by `maud`, which escapes all text. As a second guard, each page's
//! Content-Security-Policy lets only our own style and script run, by their hashes.

pub mod cases;
mod charts;
pub mod evidence;
mod feedback;
mod index;
pub mod line_comments;
pub mod media;
pub mod page;
pub mod statistics;
pub mod student;

pub use feedback::feedback;
pub use index::index;

use crate::model::FileEntry;

/// Gives the bytes of a submitted file, or `None` if they can't be had.
pub type Contents<'a> = dyn Fn(&FileEntry) -> Option<Vec<u8>> + Sync + 'a;

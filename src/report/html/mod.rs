//! The HTML pages: the class report, each student's feedback, and the parts that `review` shares.
//!
//! Markup is built by `maud`, which escapes all text. As a second guard, each page's
//! Content-Security-Policy allows only our own style and script, by their hashes.

pub mod cases;
mod charts;
mod class_report;
pub mod evidence;
pub mod feedback;
mod media;
pub mod notebook;
pub mod statistics;
pub mod student;
pub mod template;

pub use class_report::index;
pub use feedback::feedback;

//! The only code that reads or writes a results folder. [`ResultsDir`] is the entry point.
//!
//! `marks/` holds manual marks and is append-only. `.markwell/` holds the last run, its files
//! and artifacts, the cache and a summary of the reports, which a regrade can recreate. The reports
//! are at the top level. `shards/` holds the parts of a run that are not merged yet.

pub mod artifacts;
mod class;
mod dir;
mod drafts;
mod format;
mod marks;
mod merge;
mod overwrite;
mod pairs;
mod parts;
mod publish;
mod records;
mod run;
pub mod shard;
mod slurm;
mod stamp;
mod summary;
mod view;
mod written;

pub use class::ScoredClass;
pub use dir::{ResultsDir, feedback_name, feedback_path};
pub use marks::{MarkBatch, unique_id};
pub use parts::Part;
pub use publish::Renderers;
pub use slurm::SlurmFiles;
pub use view::StudentView;

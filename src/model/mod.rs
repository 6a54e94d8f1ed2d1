//! Plain data that the stages pass to one another. Nothing here does I/O, except that a large
//! [`Blob`] may keep its bytes in a temporary file.
//!
//! In pipeline order: a [`Submission`] is run as [`Job`]s, each [`Observation`] is judged to give
//! an [`Outcome`], a student's outcomes make a [`SubmissionResult`], and a [`Rubric`] turns that
//! and the [`ManualMark`]s into a [`Grade`].

mod artifact;
mod blob;
mod failure;
mod grade;
mod group;
mod id;
mod job;
mod mark;
mod memory;
mod outcome;
pub mod pairs;
pub mod path;
mod pattern;
mod place;
mod points;
mod program;
mod record;
mod refusal;
mod rubric;
mod shard;
mod submission;
mod target;
pub mod text;
mod timeline;

pub use artifact::*;
pub use blob::*;
pub use failure::*;
pub use grade::*;
pub use group::*;
pub use id::*;
pub use job::*;
pub use mark::*;
pub use memory::*;
pub use outcome::*;
pub use pattern::*;
pub use place::*;
pub use points::*;
pub use program::*;
pub use record::*;
pub use refusal::*;
pub use rubric::*;
pub use shard::*;
pub use submission::*;
pub use target::*;
pub use timeline::*;

/// Settings that make property tests quick and deterministic.
#[cfg(test)]
pub fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        cases: 250,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

//! Plain data that the stages pass to one another. Nothing here does I/O.
//!
//! A [`Submission`] is run as [`Job`]s. Each [`Observation`] is judged to give an [`Outcome`], and
//! a student's outcomes make a [`SubmissionResult`]. A [`Rubric`] turns that and any
//! [`ManualMark`]s into a [`Grade`].

mod blob;
mod failure;
mod grade;
mod hidden;
mod id;
mod job;
mod mark;
mod outcome;
pub mod pairs;
pub mod path;
mod pattern;
mod points;
mod program;
mod record;
mod refusal;
mod rubric;
mod submission;
pub mod text;
mod timeline;

pub use blob::*;
pub use failure::*;
pub use grade::*;
pub use id::*;
pub use job::*;
pub use mark::*;
pub use outcome::*;
pub use pattern::*;
pub use points::*;
pub use program::*;
pub use record::*;
pub use refusal::*;
pub use rubric::*;
pub use submission::*;
pub use timeline::*;

/// Property tests that are quick, and the same on every run.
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

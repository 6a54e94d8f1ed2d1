//! Plain data that the stages pass to one another. Nothing here does I/O.
//!
//! In the order of the pipeline: a [`Submission`] is run as [`Job`]s, each
//! [`Observation`] is judged into an [`Outcome`], a student's outcomes make a
//! [`Record`], and a [`Rubric`] turns that and a person's [`Mark`]s into a [`Grade`].

mod blob;
mod failure;
mod grade;
mod job;
mod mark;
pub mod pairs;
mod points;
mod record;
mod rubric;
mod submission;
pub mod text;
mod timeline;

pub use blob::{Blob, Digest, Files};
pub use failure::{Difference, Exhibit, Failure, Row};
pub use grade::{Adjustment, Grade, ItemGrade, ItemState, Results, Status, Student};
pub use job::{Driver, End, Fault, Job, Language, Limits, Observation, Program, Recipe};
pub use mark::{COPIED, LATE_DAYS, Mark};
pub use points::Points;
pub use record::{
    CaseResult, Citation, FileEntry, Finding, Outcome, Record, Run, Standing, SuiteResult, Verdict,
};
pub use rubric::{
    Attempt, Deadline, Effect, Group, Item, Letter, Rubric, Sharing, Show, Source, Tier, Unit,
};
pub use submission::{Found, Identity, Part, Submission, When};
pub use timeline::{Event, Timeline};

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

//! Reads the times in the `submission_metadata.json` that Gradescope gives to an autograder.

use std::path::Path;

use anyhow::Context;
use jiff::Timestamp;
use serde_json::Value;

use crate::model::{Rubric, Submission, When};

/// The due time is the later of the rubric's and Gradescope's, which includes extensions.
pub fn apply_gradescope_times(
    submission: &mut Submission,
    rubric: &Rubric,
    metadata: &Path,
) -> anyhow::Result<()> {
    let context = || format!("can't read {}", metadata.display());
    let bytes = std::fs::read(metadata).with_context(context)?;
    let metadata: Value = serde_json::from_slice(&bytes).with_context(context)?;
    let time = |value: &Value| value.as_str()?.parse::<Timestamp>().ok();
    let when = time(&metadata["created_at"]).map_or(When::Unknown, When::At);
    submission.parts.values_mut().for_each(|part| part.when = when);
    let holders = metadata["users"].as_array().into_iter().flatten().chain([&metadata]);
    let dues = holders.filter_map(|holder| time(&holder["assignment"]["due_date"]));
    submission.due = dues.chain(rubric.deadline.as_ref().map(|deadline| deadline.due)).max();
    Ok(())
}

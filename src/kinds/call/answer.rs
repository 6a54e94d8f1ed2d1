//! The answer that `record` writes for a call of a Python function.

use super::config::Call;
use super::judge::{CallResult, Report};
use crate::exec::RunError;
use crate::kinds::context::require_graded;
use crate::kinds::record::{Answer, Recorded};
use crate::model::{Failure, Outcome};

/// `outcome` is that of the call without its expected value.
pub fn of(call: &Call, outcome: Outcome, report: &Report) -> Result<Recorded, RunError> {
    require_graded([&outcome])?;
    let text = |text: String| Ok(Answer { text: text.into_bytes(), files: Default::default() });
    Ok(match (outcome.failure, report.result()) {
        (Some(failure), _) => Err(*failure),
        _ if !call.form.is_expression() => text(String::new()),
        (None, CallResult::Returned(value)) if value.is_literal() => text(value.to_string()),
        _ => Err(Failure::new("returned an object that can't be written as a literal")
            .advise("Convert it to plain data in the call, such as with `list(...)`.")),
    })
}

//! Detects a due date that is left over from an earlier term.

use super::late::{self, Lateness};
use crate::diag::Diagnostic;
use crate::model::{Found, Rubric, Submission};

/// Fails if lateness would take every student's whole mark. A single student may really be that
/// late, so then this returns a warning.
pub fn check_deadline(
    id: &str,
    rubric: &Rubric,
    class: &[Submission],
) -> Result<Option<String>, Diagnostic> {
    let Some(deadline) = &rubric.deadline else { return Ok(None) };
    let submitted = class.iter().filter(|it| total_losses(rubric, it).next().is_some()).count();
    if submitted == 0 || !class.iter().flat_map(|it| total_losses(rubric, it)).all(|lost| lost) {
        return Ok(None);
    }
    let due = deadline.due.to_zoned_datetime(late::zone(rubric));
    let due = format!("the work was due {}", due.strftime("%Y-%m-%d %H:%M (%Q)"));
    if submitted == 1 {
        return Ok(Some(format!("lateness leaves the only submission with nothing: {due}")));
    }
    let message = format!("lateness would leave every student with nothing: {due}");
    let help = "set `due` under `[late]` to this term's date, or give each student a `due` in the \
                roster; to change a built-in assignment, copy it with `markwell new ID --from ID`";
    Err(Diagnostic::new(message, help).in_file(format!("rubrics/{id}.toml")))
}

/// For each submitted part, whether lateness takes all of its marks.
fn total_losses(rubric: &Rubric, submission: &Submission) -> impl Iterator<Item = bool> {
    let parts = submission.parts.values().filter(|part| part.found != Found::Missing);
    let lateness = parts.map(|part| Lateness::by_time(rubric, submission.due, part.when));
    lateness.map(|lateness| lateness.is_some_and(|lateness| lateness.loss(rubric) == 1.into()))
}

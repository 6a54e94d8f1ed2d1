//! The causes of failure that a student may see for a hidden case.
//!
//! A cause can leak the case's input: a program can choose the name of its exception, and an
//! examiner writes its own causes. So only the fixed phrases listed here are shown.

use crate::languages;
use crate::model::{CaseResult, MemoryCause, Outcome};

/// Causes that contain nothing from the input, the expected output or the program.
const FIXED_CAUSES: &[&str] = &[
    // Output.
    "no output",
    "extra empty line at the end",
    "extra line feed at the end",
    "missing line feed at the end",
    "carriage returns at line ends",
    "different spacing",
    "extra trailing space",
    "missing trailing space",
    "line feed in place of the trailing space",
    "different letter case",
    "a prompt is part of the output",
    "extra text before the answer",
    "extra line at the end",
    "extra output at the end",
    "the output stops early",
    "lines in the wrong order",
    "values in the wrong order",
    "extra lines",
    "missing lines",
    "different lines",
    "different numbers",
    "the output ends differently",
    "the output ends with other words",
    "the expected text is not in the output",
    "the output does not match the pattern",
    "the checker refused the output",
    "the output is partly right",
    "a file was not written",
    // Crashes and limits.
    "crashed: aborted",
    "crashed: arithmetic fault",
    "crashed: segmentation fault",
    "crashed: uncaught exception",
    "there is no `main` method",
    "ran out of time",
    "ran out of time while waiting",
    "ran out of memory",
    "printed too much",
    "wrote too much to files",
    "the value is too large",
    // Functions.
    "returned the wrong value",
    "returned nothing",
    "returned a number that differs in its last digits",
    "returned a number that is 1 too small",
    "returned the right values in the wrong order",
    "returned the right items in reverse",
    "mixed up a tuple and a list",
    "printed the answer instead of returning it",
    "printed, and returned nothing",
    "changed its argument",
    "the program ended before the call returned",
    "the call does not compile with this program",
    "the test gave a lower score",
    "an example gave another result",
    // Arrays and tables.
    "a cell has the wrong value",
    "returned too few rows",
    "returned too many rows",
    "returned the wrong shape",
    "returned the wrong columns",
    "returned the right rows in the wrong order",
    // Plots.
    "no plot was drawn",
    "too few plots were drawn",
    "the plot is empty",
    "the plot is of the wrong kind",
    "the plotted data is wrong",
    "the title is missing",
    "the title is wrong",
    "the label of the x axis is missing",
    "the label of the x axis is wrong",
    "the label of the y axis is missing",
    "the label of the y axis is wrong",
    "the legend is missing",
    "the legend is wrong",
    // Drawings.
    "nothing was drawn",
    "a different drawing",
    "a slightly different drawing",
    "part of the drawing is missing",
    "the drawing has extra parts",
    "the drawing is in another place",
    "the drawing is too large",
    "different colours",
    "a different background colour",
    "a different pen width",
    "different filled areas",
    "different text in the drawing",
    // Unit tests.
    "an assertion failed",
    "raised an exception",
    "the program exited before the test ended",
    "the test did not run",
    "the test was skipped",
    // Dialogues.
    "ended before it read an answer",
    "asked for more input than there is",
];

impl CaseResult {
    /// The cause of failure that the student may see. For a hidden case, this is the verdict unless
    /// the cause is known to be safe.
    pub fn public_cause(&self) -> Option<&str> {
        match self.hidden {
            true => self.outcome.safe_cause(),
            false => Some(&self.outcome.failure.as_ref()?.cause),
        }
    }
}

impl Outcome {
    /// The cause of failure as it is shown for a hidden case.
    pub fn safe_cause(&self) -> Option<&str> {
        let cause = self.failure.as_ref()?.cause.as_str();
        // The name of the function that was running comes from the student's process.
        let cause = cause.split_once(" in `").map_or(cause, |(what, _)| what);
        Some(match cause.strip_prefix("returned ") {
            _ if is_safe(cause) => cause,
            // The expected type can be the answer, as with `None`.
            Some(rest) if rest.contains(" in place of ") => "returned a value of the wrong type",
            Some(_) => "returned the wrong value",
            None => self.verdict.label(),
        })
    }
}

fn is_safe(cause: &str) -> bool {
    let exception = cause.strip_prefix("crashed with ").or(cause.strip_prefix("raised "));
    let is_standard = |name| languages::infos().any(|it| it.exceptions.contains(&name));
    FIXED_CAUSES.contains(&cause)
        || MemoryCause::ALL.iter().any(|it| it.phrase() == cause)
        || exception.is_some_and(is_standard)
}

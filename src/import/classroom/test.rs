//! One Classroom test, and its conversion to a case.

use super::command::{self, Builds, Invocation, Result};
use super::subject;
use crate::compare::expect::{Compare, CompareOptions};
use crate::import::draft::{CPU_SECONDS, Draft, DraftCase, Output, comparing};
use crate::import::pattern;
use crate::model::{Blob, Points};

/// A test from `autograding.json` or from a workflow.
pub struct ClassroomTest {
    pub name: String,
    pub setup: String,
    pub run: String,
    pub input: String,
    pub output: String,
    pub comparison: String,
    pub minutes: f64,
    pub points: Points,
    /// Whether this is a step of `autograding-python-grader`, which has no command.
    pub is_pytest_grader: bool,
}

impl ClassroomTest {
    pub fn convert(
        &self,
        program: &str,
        builds: &mut Builds,
        draft: &mut Draft,
    ) -> Result<(Invocation, DraftCase)> {
        let call = command::parse(&self.setup, &self.run, !self.input.is_empty(), builds)?;
        let expected = self.expected()?;
        let name = &self.name;
        let output = expected.as_ref().map(|_| self.output.as_str());
        if let Some(other) = subject::check(&call, program, output)? {
            let note = format!("`{other}` is assumed to run the student's code, not a test script");
            draft.note(note);
        }
        if expected.is_some() && !["exact", "regex", "included"].contains(&&*self.comparison) {
            draft.notes.push(format!(
                "the test `{name}` has the comparison `{}`, which Classroom treats as `included`",
                self.comparison
            ));
        }
        let skipped = call.skipped.iter();
        draft.left_out.extend(skipped.map(|command| format!("`{command}` in the test `{name}`")));
        let case = DraftCase {
            name: name.clone(),
            stdin: Blob::new(call.piped.clone().unwrap_or_else(|| self.input.clone())),
            outputs: expected.into_iter().collect(),
            args: call.args.clone(),
            weight: Some(self.points.clone()),
            timeout: Some(CPU_SECONDS),
            wall_timeout: Some(self.minutes * 60.0),
            ..DraftCase::default()
        };
        Ok((call, case))
    }

    /// Classroom trims both sides before it compares, even for `exact`.
    fn expected(&self) -> Result<Option<Output>> {
        let output = self.output.replace("\r\n", "\n");
        let (text, compare) = match self.comparison.as_str() {
            _ if self.input.is_empty() && output.is_empty() => return Ok(None),
            "exact" => (output.trim().to_owned(), Compare::Exact),
            "regex" => (pattern::javascript(&self.output)?, Compare::Search),
            _ if output.trim().is_empty() => return Ok(None),
            _ => (output.trim().to_owned(), Compare::Contains),
        };
        let options = CompareOptions { trim: true, ..comparing(compare) };
        Ok(Some(Output { text: Blob::new(text), options }))
    }
}

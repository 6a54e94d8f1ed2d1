//! Runs a file as a program, trying each format in which it might want its input.

use super::config::{Case, Demo};
use super::driver;
use super::judge::{Report, demo as judge, short};
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::model::{End, Outcome};
use crate::runtime::Value;

/// The names are those that `auto_input.py` knows, the most common first.
const LIST_STYLES: [&str; 7] = [
    "commas",
    "spaces",
    "brackets",
    "commas and spaces",
    "lines",
    "lines before a word",
    "lines after a count",
];
const PLAIN_STYLES: [&str; 5] =
    ["plain", "last first", "quoted", "together with commas", "together with spaces"];

/// One way of answering a program's prompts.
#[derive(Clone, Copy)]
pub struct InputFormat {
    style: &'static str,
    /// The first entry to pick from a menu. With 0, prompts such as "Your choice?",
    /// "How many?" and "Again?" get no answers of their own.
    choice: usize,
}

pub struct DemoRunner<'a> {
    pub context: &'a SuiteContext<'a>,
    pub case: &'a Case<'a>,
    pub demo: Demo,
}

impl DemoRunner<'_> {
    /// The outcome of a `demo` case. If it fails, but would pass with one of the `others` as its
    /// function, it needs manual review.
    pub fn outcome(mut self, others: &[String]) -> Result<Outcome, RunError> {
        let (outcome, function) = (self.judge()?, short(&self.demo.function));
        for other in others.iter().filter(|_| outcome.is_final_failure()) {
            self.demo.function.clone_from(other);
            if self.judge()?.passed() {
                let reason = format!("the file demonstrates `{}`, not `{function}`", short(other));
                return Ok(outcome.guessed(reason));
            }
        }
        Ok(outcome)
    }

    fn judge(&self) -> Result<Outcome, RunError> {
        let cannot_pass = |run: &Report| run.reply.text("docstring").is_none_or(str::is_empty);
        let runs = self.try_formats(|run| run.demonstrates() || cannot_pass(run))?;
        let best = runs.iter().rev().map(|(_, run)| run).max_by_key(|run| run.progress());
        Ok(judge::outcome(self.case, &self.demo.function, best.expect("there is always one run")))
    }

    /// Runs the file with one format after another, until a run is `enough` or none can differ.
    pub fn try_formats(
        &self,
        enough: impl Fn(&Report) -> bool,
    ) -> Result<Vec<(InputFormat, Report)>, RunError> {
        let has_list = self.demo.answers.iter().any(|answer| answer.sequence().is_some());
        let styles: &[&str] = if has_list { &LIST_STYLES } else { &PLAIN_STYLES };
        let (mut runs, mut timeouts) = (Vec::new(), 0);
        for style in styles {
            for format in [1, 2, 0].map(|choice| InputFormat { style, choice }) {
                let report = self.run(format)?;
                timeouts += usize::from(matches!(report.seen.end, End::CpuLimit | End::WallLimit));
                let done = enough(&report) || !report.reply.has("typed") || timeouts > 1;
                let choice_matters = report.answered_side_prompt();
                runs.push((format, report));
                if done {
                    return Ok(runs);
                } else if !choice_matters {
                    break;
                }
            }
        }
        Ok(runs)
    }

    pub fn run(&self, format: InputFormat) -> Result<Report, RunError> {
        let Demo { function, answers, not_through } = &self.demo;
        let details = vec![
            ("function", function.as_str().into()),
            ("not_through", Value::List(not_through.iter().map(|it| it.as_str().into()).collect())),
            ("answers", Value::List(answers.clone())),
            ("style", format.style.into()),
            ("choice", format.choice.into()),
        ];
        driver::run(self.context, self.case, "markwell_call.demo", details)
    }
}

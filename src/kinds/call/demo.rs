//! Runs a file as a program, trying each way in which it might want its input typed.

use super::config::Case;
use super::config::{Demo, Value};
use super::driver::{self, Task};
use super::judge::{Report, demo as judge};
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::model::{End, Outcome};

/// The names are those that `auto_input.py` knows, the most usual first.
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

/// One way of answering a program.
#[derive(Clone, Copy)]
pub struct Manner {
    style: &'static str,
    /// The first thing to pick from a menu. With 0, prompts such as "Your choice?",
    /// "How many?" and "Again?" get no answers of their own.
    choice: usize,
}

/// The outcome of a `demo` case, whose function the student named `function`.
pub fn outcome(
    context: &SuiteContext,
    case: &Case,
    demo: &Demo,
    function: &str,
) -> Result<Outcome, RunError> {
    let demo = Demo { function: function.to_owned(), ..demo.clone() };
    let hopeless = |run: &Report| run.reply.text("docstring").is_none_or(str::is_empty);
    let runs = explore(context, case, &demo, |run| run.demonstrates() || hopeless(run))?;
    let runs: Vec<Report> = runs.into_iter().map(|(_, run)| run).collect();
    Ok(judge::outcome(case, function, &runs).expect("there is always one run"))
}

/// Runs the file in one manner after another, until a run is `enough` or none can differ.
pub fn explore(
    context: &SuiteContext,
    case: &Case,
    demo: &Demo,
    enough: impl Fn(&Report) -> bool,
) -> Result<Vec<(Manner, Report)>, RunError> {
    let has_list = demo.answers.iter().any(|answer| answer.sequence().is_some());
    let styles: &[&str] = if has_list { &LIST_STYLES } else { &PLAIN_STYLES };
    let (mut runs, mut waits) = (Vec::new(), 0);
    for style in styles {
        for choice in [1, 2, 0] {
            let manner = Manner { style, choice };
            let report = run(context, case, demo, manner)?;
            waits += usize::from(matches!(report.seen.end, End::CpuLimit | End::WallLimit));
            let over = enough(&report) || !report.reply.has("typed") || waits > 1;
            let answered = report.answered_side_prompt();
            runs.push((manner, report));
            if over {
                return Ok(runs);
            }
            if !answered {
                break;
            }
        }
    }
    Ok(runs)
}

pub fn run(
    context: &SuiteContext,
    case: &Case,
    demo: &Demo,
    manner: Manner,
) -> Result<Report, RunError> {
    let details = vec![
        ("function", demo.function.as_str().into()),
        (
            "not_through",
            Value::List(demo.not_through.iter().map(|name| name.as_str().into()).collect()),
        ),
        ("answers", Value::List(demo.answers.clone())),
        ("style", manner.style.into()),
        ("choice", manner.choice.into()),
    ];
    driver::run(&context.runner, case.job, Task::Demo, details)
}

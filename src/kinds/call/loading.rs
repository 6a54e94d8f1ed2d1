//! Makes one call, loading the file in one way after another until the call passes.
//!
//! A plain import comes first. The other modes, which `loader.py` describes, leave out the
//! file's demonstration. So a failure is reported only if it also happens with nothing left out.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::config::{Call, Value};

use super::config::Case;
use super::driver::{self, Task};
use super::judge;
use super::judge::Report;
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::languages;
use crate::model::{Files, Status, Verdict};
use crate::syntax::names::is_python_builtin;

/// How many top-level statements may take the process down before loading is given up.
const MAX_FATAL: usize = 4;

static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m-u)^(?:def|class) +(\w+)").expect("the pattern is valid"));

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Import,
    /// As `NoDemo`, but with no call if that loads just what a plain import did.
    NoDemoIfDifferent,
    NoDemo,
    Needed,
}

/// The student's function that is called in place of the suite's `any_name`.
#[derive(Clone, Default)]
pub struct Binding {
    pub function: String,
    /// For each parameter, the index of the case's argument. Empty keeps the case's order.
    pub order: Vec<usize>,
}

/// What hangs or ends the process in a file, so that later cases need not wait for it again.
#[derive(Clone, Default)]
pub struct Obstacles {
    import: bool,
    /// The places of top-level statements.
    statements: Vec<Value>,
}

struct Attempts<'a> {
    context: &'a SuiteContext<'a>,
    case: &'a Case<'a>,
    call: &'a Call,
    binding: &'a Binding,
    obstacles: &'a mut Obstacles,
}

/// The first run of `call` that passes, or else the one that shows the failure best.
pub fn call(
    context: &SuiteContext,
    case: &Case,
    call: &Call,
    binding: &Binding,
    obstacles: &mut Obstacles,
) -> Result<Report, RunError> {
    let mut attempts = Attempts { context, case, call, binding, obstacles };
    if !attempts.obstacles.import {
        let imported = attempts.run(Mode::Import)?;
        if !imported.stopped_in_loading() {
            let failed = imported.reply.has("import failed");
            return attempts
                .retry(imported, if failed { Mode::Needed } else { Mode::NoDemoIfDifferent });
        }
        attempts.obstacles.import = true;
    }
    let selected = attempts.run(Mode::Needed)?;
    attempts.retry(selected, Mode::NoDemo)
}

/// A run of the reference. Its demonstration must not change an answer that is recorded.
pub fn call_reference(
    context: &SuiteContext,
    case: &Case,
    call: &Call,
) -> Result<Report, RunError> {
    let (binding, obstacles) = (&Binding::default(), &mut Obstacles::default());
    let mut attempts = Attempts { context, case, call, binding, obstacles };
    let first = attempts.run(Mode::NoDemo)?;
    attempts.retry(first, Mode::Import)
}

impl Attempts<'_> {
    fn retry(&mut self, first: Report, mode: Mode) -> Result<Report, RunError> {
        let outcome = judge::outcome(self.case, self.call, &first);
        if outcome.passed() || !first.reply.has("calling") {
            return Ok(first);
        }
        let second = self.run(mode)?;
        if !second.reply.has("loaded") {
            return Ok(first);
        }
        // A wrong value says more than an error, which the way of loading may have caused.
        let second_wins = match judge::outcome(self.case, self.call, &second).verdict {
            Verdict::Pass => true,
            _ if matches!(outcome.status, Status::GraderError(_)) => false,
            Verdict::WrongOutput => true,
            _ => outcome.verdict != Verdict::WrongOutput || second.guess().is_some(),
        };
        Ok(if second_wins { second } else { first })
    }

    /// Leaves out the statements that take the process down, and adds to them.
    fn run(&mut self, mode: Mode) -> Result<Report, RunError> {
        let Self { context, case, call, binding, .. } = *self;
        let suite = &case.suite;
        let name = match mode {
            Mode::Import => "import",
            Mode::NoDemoIfDifferent | Mode::NoDemo => "no demo",
            Mode::Needed => "needed",
        };
        loop {
            let fatal = &mut self.obstacles.statements;
            let details = vec![
                ("setup", suite.setup.as_str().into()),
                ("prepare", call.prepare.as_str().into()),
                ("call", call.expression.as_str().into()),
                ("watch", Value::Bool(call.unchanged)),
                ("stand_in", suite.any_name.as_deref().unwrap_or_default().into()),
                ("function", binding.function.as_str().into()),
                ("order", Value::List(binding.order.iter().copied().map(Value::from).collect())),
                ("redefined", redefined_builtins(context.reference)),
                ("mode", name.into()),
                ("only_if_different", Value::Bool(mode == Mode::NoDemoIfDifferent)),
                ("skipped", Value::List(fatal.clone())),
            ];
            let report = driver::run(&context.runner, case.job, Task::Call, details)?;
            let may_repeat = mode != Mode::Import && !report.reply.has("same as import");
            match report.fatal_statement() {
                Some(place) if may_repeat && fatal.len() < MAX_FATAL => fatal.push(place),
                _ => return Ok(report),
            }
        }
    }
}

/// The built-in names that the reference defines, and that students must so define too.
fn redefined_builtins(reference: &Files) -> Value {
    let is_source = |path| languages::of_file(path).is_some_and(|it| it.info().has_call_harness);
    let sources = reference.iter().filter(|(path, _)| is_source(path));
    let found = sources.flat_map(|(_, source)| DEFINITION.captures_iter(source));
    let names = found.filter_map(|found| str::from_utf8(found.get(1)?.as_bytes()).ok());
    Value::List(names.filter(|name| is_python_builtin(name)).map(Value::from).collect())
}

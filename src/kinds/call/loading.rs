//! Makes one call, loading the file in one way after another until the call passes.
//!
//! A plain import comes first. The other modes, which `loader.py` describes, leave out the
//! file's demonstration. So a failure is reported only if it also happens with nothing left out.

use super::config::{Call, Case};
use super::driver;
use super::judge::{self, Report};
use super::request::{self, Binding};
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::model::{Status, Verdict};
use crate::runtime::Value;

/// How many top-level statements may end the process before loading stops.
const MAX_FATAL: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Import,
    /// As `NoDemo`, but with no call if that loads just what a plain import did.
    NoDemoIfDifferent,
    NoDemo,
    Needed,
}

/// What hangs or ends the process in a file, so that later cases need not wait for it again.
#[derive(Clone, Default)]
pub struct Blockers {
    import: bool,
    /// The positions of top-level statements.
    statements: Vec<Value>,
}

pub struct Loader<'a> {
    pub context: &'a SuiteContext<'a>,
    pub case: &'a Case<'a>,
    pub call: &'a Call,
    pub binding: &'a Binding,
    pub blockers: Blockers,
}

impl Loader<'_> {
    /// The first run of the call that passes, or else the one that shows the failure best.
    pub fn call(&mut self) -> Result<Report, RunError> {
        if !self.blockers.import {
            let imported = self.run(Mode::Import)?;
            if !imported.stopped_in_loading() {
                let failed = imported.reply.has("import failed");
                let next = if failed { Mode::Needed } else { Mode::NoDemoIfDifferent };
                return self.retry(imported, next);
            }
            self.blockers.import = true;
        }
        let selected = self.run(Mode::Needed)?;
        self.retry(selected, Mode::NoDemo)
    }

    /// A run of the reference. Its demonstration must not change an answer that is recorded.
    pub fn call_reference(&mut self) -> Result<Report, RunError> {
        let first = self.run(Mode::NoDemo)?;
        self.retry(first, Mode::Import)
    }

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

    /// Skips the statements that are known to end the process, and records new ones.
    fn run(&mut self, mode: Mode) -> Result<Report, RunError> {
        let Self { context, case, call, binding, .. } = *self;
        let name = match mode {
            Mode::Import => "import",
            Mode::NoDemoIfDifferent | Mode::NoDemo => "no demo",
            Mode::Needed => "needed",
        };
        let redefined = request::redefined_builtins(context, false);
        let has_output = case.expected.stdout.is_some() || !case.expected.files.is_empty();
        loop {
            let fatal = &mut self.blockers.statements;
            let mut details = request::for_call(case, call, binding, redefined.clone());
            details.retain(|(key, _)| *key != "plot");
            details.extend([
                // No one sees the pictures of the reference or of a mutant.
                request::plot(call, !context.scope.trusted),
                ("has_output", Value::Bool(has_output)),
                ("mode", name.into()),
                ("only_if_different", Value::Bool(mode == Mode::NoDemoIfDifferent)),
                ("skipped", Value::List(fatal.clone())),
            ]);
            let module = call.plot.as_ref().map_or("markwell_call.caller", |_| driver::PLOT_DRIVER);
            let report = driver::run(context, case, module, details)?;
            let may_repeat = mode != Mode::Import && !report.reply.has("same as import");
            match report.fatal_statement() {
                Some(at) if may_repeat && fatal.len() < MAX_FATAL => fatal.push(at),
                _ => return Ok(report),
            }
        }
    }
}

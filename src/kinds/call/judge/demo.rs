//! Judges runs of a whole file, each with its input in another format.

use super::grader_error;
use super::report::{Raised, Report, short};
use crate::compare::abnormal_end;
use crate::kinds::call::config::Case;
use crate::model::{End, Evidence, Failure, Outcome, Verdict};
use crate::runtime::Value;

impl Report {
    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&self.seen.stdout).into_owned()
    }

    /// Whether the run printed the function's docstring and called it.
    pub fn demonstrates(&self) -> bool {
        self.shows_docstring() && self.reply.has("called")
    }

    /// How close the run got to a demonstration.
    pub fn progress(&self) -> impl Ord + use<> {
        let steps =
            [self.shows_docstring(), self.reply.has("called"), self.reply.has("called through")];
        (self.demonstrates(), steps.iter().filter(|done| **done).count(), !self.rejected_input())
    }

    /// What was typed and what was printed.
    pub fn transcript(&self) -> Vec<Evidence> {
        let typed = Vec::from_iter(self.reply.all("typed").filter_map(|it| it.first()?.text()));
        let typed =
            (!typed.is_empty()).then(|| Evidence::text("Typed into the program", typed.join("\n")));
        let printed = self.printed();
        let printed = if printed.trim().is_empty() { "(nothing)" } else { &printed };
        typed.into_iter().chain([Evidence::text("The program printed", printed)]).collect()
    }

    fn docstring(&self) -> Option<&str> {
        self.reply.text("docstring").filter(|text| !text.trim().is_empty())
    }

    /// `help` re-indents a docstring, so only its words are compared.
    fn shows_docstring(&self) -> bool {
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        self.docstring().is_some_and(|text| words(&self.printed()).contains(&words(text)))
    }

    /// A remark and the traceback, if the program crashed while `function` was not running.
    pub fn crash_outside(&self, function: &str) -> Option<(String, Evidence)> {
        let raised = self.reply.first("raised").and_then(Raised::of)?;
        let frames = self.reply.first("crashed in")?.first()?.sequence()?;
        let frames: Vec<&str> = frames.iter().filter_map(Value::text).collect();
        let place = match frames.iter().rfind(|name| !name.starts_with('<')) {
            _ if frames.contains(&function) => return None,
            Some(other) => format!("in another function, `{}`", short(other)),
            None => "outside any function".to_owned(),
        };
        let remark =
            format!("run as a whole program, the file crashed with {} {place}", raised.class());
        Some((remark, Evidence::text("The whole program stopped with", raised.traceback)))
    }

    /// Whether the program failed in a way that no other typed input would have avoided.
    fn failed_for_any_input(&self) -> bool {
        let raised = self.reply.first("raised").and_then(Raised::of);
        let by_itself = match &raised {
            Some(raised) if raised.is("NameError") || raised.is("ImportError") => true,
            // Once the function is called, the input has been accepted.
            _ => self.reply.has("called") && (raised.is_some() || self.seen.end != End::Exit(0)),
        };
        by_itself && !self.rejected_input()
    }
}

/// The outcome of a `demo` case, from its `best` run.
pub fn outcome(case: &Case, function: &str, best: &Report) -> Outcome {
    if let Some(error) = grader_error(best) {
        return error.into();
    }
    let name = short(function);
    let mut outcome = if best.demonstrates() {
        let remark = format!("running the file printed the docstring of `{name}` and called it");
        Outcome { remark: Some(remark), ..Outcome::of(Verdict::Pass) }
    } else {
        let outcome = failed(case, &name, best);
        review_reason(function, best).into_iter().fold(outcome, Outcome::guessed)
    };
    outcome.cpu_micros = u64::try_from(best.seen.cpu.as_micros()).unwrap_or(u64::MAX);
    best.seen.qualify(outcome)
}

fn failed(case: &Case, name: &str, run: &Report) -> Outcome {
    let mut failure = if !run.reply.has("docstring") {
        Failure::new(format!("`{name}` is not defined"))
    } else if run.docstring().is_none() {
        Failure::new(format!("`{name}` has no docstring to print"))
            .advise("A docstring is a string on the first line of the function's body.")
    } else if !run.shows_docstring() {
        Failure::new(format!("running the file does not print the docstring of `{name}`"))
            .advise(format!("`print({name}.__doc__)` prints it."))
    } else {
        Failure::new(format!("running the file does not call `{name}`"))
    };
    failure.evidence = run.transcript();
    let mut verdict = Verdict::WrongOutput;
    if let Some(raised) = run.reply.first("raised").and_then(Raised::of) {
        failure = failure.show(Evidence::text("It stopped with", raised.traceback));
        verdict = Verdict::Error;
    } else if let Some((stopped, why)) =
        abnormal_end(&run.seen, &case.job.limits, case.expected.exit)
    {
        failure = failure.show(Evidence::text("It stopped", why.cause));
        verdict = stopped;
    }
    Outcome::failed(verdict, failure)
}

/// Why a failed demonstration needs manual review.
fn review_reason(function: &str, run: &Report) -> Option<String> {
    let name = short(function);
    if !run.reply.has("docstring") {
        return Some(format!("there is no `{name}`, but there is `{}`", run.lookalike(function)?));
    }
    if let Some(caller) = run.reply.text("called through").filter(|_| run.shows_docstring()) {
        let caller = short(caller);
        return Some(format!("the docstring is printed, but only `{caller}` calls `{name}`"));
    }
    let shown =
        run.shows_docstring() || (run.docstring().is_some() && run.reply.has("source shows"));
    let called = run.reply.has("called") || run.reply.has("source calls");
    let reason =
        format!("the source seems to demonstrate `{name}`, but no input format got that far");
    (shown && called && run.reply.has("typed") && !run.failed_for_any_input()).then_some(reason)
}

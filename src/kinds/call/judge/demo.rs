//! Judges runs of a whole file, each with its input typed in another style.

use super::report::{Raised, Report, short};
use super::{fault, printed};
use crate::compare::abnormal_end;
use crate::kinds::call::config::Case;
use crate::kinds::call::config::Value;
use crate::model::{End, Evidence, Failure, Outcome, Status, Verdict};

impl Report {
    /// The lines that were typed in.
    pub fn typed(&self) -> Vec<&str> {
        self.reply.all("typed").filter_map(|fact| fact.first()?.text()).collect()
    }

    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&self.seen.stdout).into_owned()
    }

    /// Whether the run printed the function's docstring and called it.
    pub fn demonstrates(&self) -> bool {
        self.shows_docstring() && self.reply.has("called")
    }

    /// Whether the program read something, and then printed `answer`.
    pub fn answers(&self, given: &[Value], answer: &Value) -> bool {
        self.reply.has("typed") && printed::shows(&self.printed(), answer, given)
    }

    /// What was typed and what was printed.
    pub fn transcript(&self) -> Vec<Evidence> {
        let typed = self.typed();
        let typed =
            (!typed.is_empty()).then(|| Evidence::text("Typed into the program", typed.join("\n")));
        let printed = self.printed();
        let printed = if printed.trim().is_empty() { "(nothing)" } else { &printed };
        typed.into_iter().chain([Evidence::text("The program printed", printed)]).collect()
    }

    fn docstring(&self) -> Option<&str> {
        self.reply.text("docstring").filter(|text| !text.trim().is_empty())
    }

    /// `help` indents a docstring anew, so only its words are compared.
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
    fn broke_down(&self) -> bool {
        let raised = self.reply.first("raised").and_then(Raised::of);
        let by_itself = match &raised {
            Some(raised) if raised.is("NameError") || raised.is("ImportError") => true,
            // Once the function is called, the input has been accepted.
            _ => self.reply.has("called") && (raised.is_some() || self.seen.end != End::Exit(0)),
        };
        by_itself && !self.rejected_input()
    }
}

/// The outcome of a `demo` case from the run that got furthest; `None` if there was no run.
pub fn outcome(case: &Case, function: &str, runs: &[Report]) -> Option<Outcome> {
    let progress = |run: &&Report| {
        let facts =
            [run.shows_docstring(), run.reply.has("called"), run.reply.has("called through")];
        (run.demonstrates(), facts.iter().filter(|fact| **fact).count(), !run.rejected_input())
    };
    let best = runs.iter().rev().max_by_key(progress)?;
    if let Some(reason) = fault(best) {
        return Some(Outcome::not_run(Status::GraderError(reason)));
    }
    let name = short(function);
    let mut outcome = if best.demonstrates() {
        let remark = format!("running the file printed the docstring of `{name}` and called it");
        Outcome { remark: Some(remark), ..Outcome::of(Verdict::Pass) }
    } else {
        let outcome = shortfall(case, &name, best);
        doubt(function, best).into_iter().fold(outcome, Outcome::guessed)
    };
    outcome.cpu_micros = u64::try_from(best.seen.cpu.as_micros()).unwrap_or(u64::MAX);
    Some(best.seen.qualify(outcome))
}

fn shortfall(case: &Case, name: &str, run: &Report) -> Outcome {
    let mut failure = if !run.reply.has("docstring") {
        Failure::new(format!("`{name}` is not defined"))
    } else if run.docstring().is_none() {
        Failure::new(format!("`{name}` has no docstring to print"))
            .advise("A docstring is a string on the very first line of the function's body.")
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

/// Why a person should look at a demonstration that was not seen to work.
fn doubt(function: &str, run: &Report) -> Option<String> {
    let name = short(function);
    if !run.reply.has("docstring") {
        return Some(format!("there is no `{name}`, but there is `{}`", run.lookalike(function)?));
    }
    if let Some(caller) = run.reply.text("called through").filter(|_| run.shows_docstring()) {
        return Some(format!(
            "the docstring is printed, but only `{}` calls `{name}`",
            short(caller)
        ));
    }
    let shown =
        run.shows_docstring() || (run.docstring().is_some() && run.reply.has("source shows"));
    let called = run.reply.has("called") || run.reply.has("source calls");
    (shown && called && run.reply.has("typed") && !run.broke_down()).then(|| {
        format!(
            "the source seems to demonstrate `{name}`, but no way of typing the input got that far"
        )
    })
}

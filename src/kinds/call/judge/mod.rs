//! Judges a call of a student's function. The values are compared here and nowhere else.

pub mod demo;
mod equal;
pub mod printed;
mod reply;
mod report;

use equal::Tolerance;
use report::Raised;
pub use report::{CallResult, Report, short};

use super::config::{Call, Value};
use crate::compare::{abnormal_end, difference};
use crate::kinds::call::config::Case;

use crate::kinds::io::judge as io;

use crate::model::{End, Evidence, Failure, Observation, Outcome, Role, Status, Verdict, text};

/// Values longer than this are shown around their first difference.
const MAX_WHOLE: usize = 200;

/// The outcome of `case`, whose call is `call`.
pub fn outcome(case: &Case, call: &Call, report: &Report) -> Outcome {
    if let Some(reason) = fault(report) {
        return Outcome::not_run(Status::GraderError(reason));
    }
    let objection = objection(case, call, report);
    let verdict = objection.as_ref().map(|(verdict, _)| *verdict);
    let mut outcome = io::outcome(
        &case.with(&case.expected),
        &report.seen,
        objection.map(|(_, failure)| failure),
    );
    if let Some(guess) = report.guess() {
        outcome = outcome.guessed(guess);
    }
    let Some(failure) = &mut outcome.failure else { return outcome };
    if abnormal_end(&report.seen, &case.job.limits, case.expected.exit).is_none() {
        outcome.verdict = verdict.unwrap_or(outcome.verdict);
    } else if !report.function().is_empty() && report.reply.has("loaded") {
        failure.cause = format!("{} in `{}`", failure.cause, short(report.function()));
    }
    let code = format!("{}\n{}", call.prepare.trim_end(), call.expression);
    failure.evidence.insert(0, Evidence::text(Role::Call, code.trim_start()));
    if outcome.verdict == Verdict::Error {
        let left_out = report.reply.all("left out").filter_map(|fact| fact.first()?.text());
        failure.evidence.extend(
            left_out.take(2).map(|why| Evidence::text("Left out in loading the file", why)),
        );
    }
    outcome
}

/// Whether the call gave something of the expected build.
pub fn resembles(call: &Call, report: &Report) -> bool {
    fn alike(a: &Value, b: &Value) -> bool {
        match (a, b.sequence()) {
            (Value::Tuple(a), Some(b)) => a.len() == b.len(),
            (Value::List(_), Some(_)) => true,
            _ => a.kind() == b.kind(),
        }
    }
    matches!((&call.returns, report.result()), (Some(expected), CallResult::Returned(actual)) if alike(expected, actual))
}

/// Whether the function can't take the call, or returns something of another build.
pub fn has_other_shape(call: &Call, report: &Report) -> bool {
    match report.result() {
        CallResult::Returned(value) => !matches!(value, Value::None) && !resembles(call, report),
        _ => report.call_error().is_some(),
    }
}

/// Whether the call gave the expected pair the other way round.
pub fn swapped(case: &Case, call: &Call, report: &Report) -> bool {
    matches!((&call.returns, report.result()), (Some(expected), CallResult::Returned(actual))
        if leeway(case, call).swapped(expected, actual))
}

/// A failure that came before any of the student's code ran.
pub fn fault(report: &Report) -> Option<String> {
    let Report { seen, reply } = report;
    if !reply.has("started") && matches!(seen.end, End::Exit(_)) {
        let said = text::excerpt(&seen.stderr);
        return Some(format!(
            "function cases need Python 3.8 or later, and could not start: {said}"
        ));
    }
    let raised =
        reply.first("bad case").filter(|_| reply.opens_with("bad case")).and_then(Raised::of)?;
    Some(format!("the case's own Python is at fault: {}", text::one_line(raised.traceback)))
}

fn leeway(case: &Case, call: &Call) -> Tolerance {
    Tolerance { tuple_or_list: call.tuple_or_list, options: case.expected.options }
}

fn objection(case: &Case, call: &Call, report: &Report) -> Option<(Verdict, Failure)> {
    let wrong = |failure| (Verdict::WrongOutput, failure);
    let found = match (report.result(), &call.raises) {
        (CallResult::Tampered, _) => {
            let failure = Failure::new("the reply to the grader was tampered with");
            Some((
                Verdict::Error,
                failure.advise("A function gives its answer with `return` alone."),
            ))
        }
        (CallResult::Nothing, _) => Some((Verdict::Error, ended_early())),
        (CallResult::TooLarge, _) => {
            let advice = format!("A value may take up {} KiB.", case.job.limits.output >> 10);
            Some((Verdict::OutputLimit, Failure::new("the value is too large").advise(advice)))
        }
        // A function that is missing, or takes other arguments, has raised nothing itself.
        (CallResult::Raised(raised), Some(class))
            if raised.is(class) && (class == "EOFError" || report.call_error().is_none()) =>
        {
            None
        }
        (CallResult::Raised(raised), wanted) => Some(crash(report, &raised, wanted.as_deref())),
        (CallResult::Returned(actual), Some(class)) => {
            let failure = Failure::new(format!("did not raise {class}"));
            Some(wrong(failure.show(Evidence::text(Role::Returned, actual.to_string()))))
        }
        (CallResult::Returned(actual), None) => {
            let leeway = leeway(case, call);
            let expected = call.returns.as_ref().filter(|expected| !leeway.equal(expected, actual));
            expected
                .map(|expected| wrong(wrong_value(leeway, call, expected, actual, &report.seen)))
        }
    };
    found.or_else(|| changed(report).filter(|_| call.unchanged).map(wrong))
}

fn ended_early() -> Failure {
    Failure::new("the program ended before the call returned")
        .advise("Leave a function with `return`, never with `exit()`.")
}

fn crash(report: &Report, raised: &Raised, wanted: Option<&str>) -> (Verdict, Failure) {
    let class = raised.class();
    let (verdict, failure) = match (report.call_error(), wanted) {
        (Some(misfit), _) => (Verdict::Error, misfit),
        _ if raised.is("MemoryError") => (Verdict::MemoryLimit, Failure::new("ran out of memory")),
        _ if raised.is("SystemExit") => (Verdict::Error, ended_early()),
        (_, Some(wanted)) => {
            (Verdict::Error, Failure::new(format!("raised {class} in place of {wanted}")))
        }
        _ if raised.is("RecursionError") => (
            Verdict::Error,
            Failure::new("raised RecursionError").advise("Does the recursion end?"),
        ),
        _ if class == "NameError" => {
            let advice = "Is the name misspelt, or set only by code that reads input? \
                          A function should get such data as an argument.";
            (Verdict::Error, Failure::new("raised NameError").advise(advice))
        }
        _ => (Verdict::Error, Failure::new(format!("raised {class}"))),
    };
    let printed = &report.seen.stdout;
    let mut failure = failure.show(Evidence::text(Role::Traceback, raised.traceback));
    failure.evidence.extend((!printed.is_empty()).then(|| Evidence::text("Printed", printed)));
    (verdict, failure)
}

fn wrong_value(
    leeway: Tolerance,
    call: &Call,
    expected: &Value,
    actual: &Value,
    seen: &Observation,
) -> Failure {
    if !matches!(actual, Value::None) {
        return both(
            leeway.cause(expected, actual),
            ("Expected", Role::Returned),
            expected,
            actual,
        );
    }
    let printed = String::from_utf8_lossy(&seen.stdout);
    let failure = if printed.trim().is_empty() {
        Failure::new("returned nothing")
            .advise("Does every path through the function reach a `return`?")
    } else {
        let right =
            printed::shows_only(&printed, expected, &call.literal_arguments().unwrap_or_default());
        Failure::new(if right {
            "printed the answer instead of returning it"
        } else {
            "printed, and returned nothing"
        })
        .advise("`print` only shows a value. Use `return` to hand it to the caller.")
    };
    let mut failure = both(failure, ("Expected", Role::Returned), expected, actual);
    failure
        .evidence
        .extend((!seen.stdout.is_empty()).then(|| Evidence::text("Printed", &seen.stdout)));
    failure
}

fn changed(report: &Report) -> Option<Failure> {
    let arguments = |label| report.reply.first(label)?.first()?.sequence();
    let failure = Failure::new("changed its argument")
        .advise("Work on a copy, and leave the caller's data alone.");
    let Some((before, after)) = arguments("before").zip(arguments("after")) else {
        // A call that the expression skipped has changed nothing.
        return report.reply.has("before").then_some(failure);
    };
    let (before, after) = before.iter().zip(after).find(|(a, b)| a.order(b).is_ne())?;
    Some(both(failure, ("Argument before", "Argument after"), before, after))
}

fn both(
    failure: Failure,
    labels: (&str, impl Into<String>),
    expected: &Value,
    actual: &Value,
) -> Failure {
    let (expected, actual) = (expected.to_string(), actual.to_string());
    if expected.len().max(actual.len()) <= MAX_WHOLE {
        return failure
            .show(Evidence::text(labels.0, expected))
            .show(Evidence::text(labels.1, actual));
    }
    let (expected, actual) = (expected.as_bytes(), actual.as_bytes());
    let at = difference::first(expected, actual);
    failure.show(Evidence::Difference(difference::between("value", expected, actual, (at, at))))
}

//! Judges a call of a student's function. The values are compared here and nowhere else.

pub mod demo;
pub mod equal;
pub mod printed;
mod reply;
mod report;
mod statements;

use equal::Tolerance;
pub use reply::DriverReply;
pub use report::{CallResult, Raised, Report, short};

use super::config::{Call, Case};
use super::data::{self, Found, Mismatch, Rules};
use super::form::Form;
use super::plot;
use crate::compare::{abnormal_end, difference};
use crate::kinds::io::judge as io;
use crate::model::{End, Evidence, Failure, GraderError, Outcome, Role, Verdict, text};
use crate::runtime::Value;

/// Values longer than this are shown around their first difference.
const MAX_WHOLE: usize = 200;

/// The outcome of `case`, whose call is `call`.
pub fn outcome(case: &Case, call: &Call, report: &Report) -> Outcome {
    if let Some(error) = grader_error(report) {
        return error.into();
    }
    let plots = call.plot.as_ref().map(|it| plot::check(rules(case, call), it, &report.reply));
    let (wrong_plot, pictures) = plots.unwrap_or_default();
    let found = find_failure(case, call, report);
    let (verdict, mismatch) = found.or(wrong_plot.map(|it| (Verdict::WrongOutput, it))).unzip();
    let doubt = mismatch.as_ref().and_then(|it| it.doubt);
    let failure = mismatch.map(|it| it.failure);
    let mut outcome = io::outcome(&case.expected, case.job, &report.seen, failure);
    outcome.evidence.extend(pictures);
    if let Some(guess) = report.guess().or(doubt.map(str::to_owned)) {
        outcome = outcome.guessed(guess);
    }
    let Some(failure) = &mut outcome.failure else { return outcome };
    if abnormal_end(&report.seen, &case.job.limits, case.expected.exit).is_none() {
        outcome.verdict = verdict.unwrap_or(outcome.verdict);
    } else if !report.function().is_empty() && report.reply.has("loaded") {
        failure.cause = format!("{} in `{}`", failure.cause, short(report.function()));
    }
    let code = format!("{}\n{}", call.prepare.trim_end(), call.expression);
    let label = if call.form.is_expression() { Role::Call.into() } else { "Test".to_owned() };
    let code = Some(code.trim_start()).filter(|code| !code.is_empty());
    failure.evidence.splice(0..0, code.map(|code| Evidence::text(label, code)));
    if outcome.verdict == Verdict::WrongOutput && outcome.status.is_final() {
        outcome.credit =
            statements::score(call, report).filter(|it| it.is_positive() && *it < 1.into());
    }
    if outcome.verdict == Verdict::Error {
        let skipped = report.reply.all("left out").filter_map(|values| values.first()?.text());
        let skipped = skipped.take(2).map(|why| Evidence::text("Skipped while loading", why));
        failure.evidence.extend(skipped);
    }
    outcome
}

/// The expected and the returned value, if the call has both.
fn values<'a>(call: &'a Call, report: &'a Report) -> Option<(&'a Value, &'a Value)> {
    let CallResult::Returned(actual) = report.result() else { return None };
    Some((call.returns.as_ref()?, actual))
}

/// Whether the call returned a value with the expected structure.
pub fn resembles(call: &Call, report: &Report) -> bool {
    if matches!(report.result(), CallResult::Returned(value) if value.has_table()) {
        return call.compares_value();
    }
    values(call, report).is_some_and(|(expected, actual)| match (expected, actual.sequence()) {
        (Value::Tuple(expected), Some(actual)) => expected.len() == actual.len(),
        (Value::List(_), Some(_)) => true,
        _ => expected.kind() == actual.kind(),
    })
}

/// Whether the function can't be called in this way, or returns a value of another structure.
pub fn has_other_shape(call: &Call, report: &Report) -> bool {
    match report.result() {
        CallResult::Returned(value) => !matches!(value, Value::None) && !resembles(call, report),
        _ => report.call_error().is_some(),
    }
}

/// Whether the call returned the expected pair in reverse order.
pub fn swapped(case: &Case, call: &Call, report: &Report) -> bool {
    values(call, report).is_some_and(|(a, b)| tolerance(case, call).swapped(a, b))
}

/// An error that happened before any of the student's code ran.
pub fn grader_error(Report { seen, reply }: &Report) -> Option<GraderError> {
    if !reply.has("started") && matches!(seen.end, End::Exit(_)) {
        let message = "function cases need Python 3.8 or later, and could not start";
        return Some(GraderError(format!("{message}: {}", text::excerpt(&seen.stderr))));
    }
    let raised = Raised::of(reply.first("bad case").filter(|_| reply.opens_with("bad case"))?)?;
    let traceback = text::one_line(raised.traceback);
    Some(GraderError(format!("the case's own Python code has an error: {traceback}")))
}

fn tolerance(case: &Case, call: &Call) -> Tolerance {
    Tolerance { tuple_or_list: call.tuple_or_list, options: case.expected.options }
}

pub fn rules(case: &Case, call: &Call) -> Rules {
    Rules { tolerance: tolerance(case, call), any_order: call.ignore_row_order }
}

fn find_failure(case: &Case, call: &Call, report: &Report) -> Option<(Verdict, Mismatch)> {
    let wrong = |failure| (Verdict::WrongOutput, failure);
    let found = match (report.result(), &call.raises) {
        (CallResult::Tampered, _) => Some((Verdict::Error, wrote_to_reply())),
        (CallResult::Nothing, _) => Some((Verdict::Error, ended_early())),
        (CallResult::TooLarge, _) => Some((Verdict::OutputLimit, too_large(case))),
        // A function that is missing, or takes other arguments, has raised nothing itself.
        (CallResult::Raised(raised), Some(class))
            if raised.is(class) && (class == "EOFError" || report.call_error().is_none()) =>
        {
            None
        }
        (CallResult::Raised(raised), _) if matches!(call.form, Form::Script { .. }) => {
            let (verdict, failure) = crash(report, &raised, None);
            Some(statements::failed_script(call, report, &raised, verdict, failure))
        }
        (CallResult::Raised(raised), expected) => Some(crash(report, &raised, expected.as_deref())),
        (CallResult::Returned(value), _) if !call.form.is_expression() => {
            statements::finished(call, report, value, |raised| crash(report, raised, None))
        }
        (CallResult::Returned(actual), Some(class)) => {
            let failure = Failure::new(format!("did not raise {class}"));
            Some(wrong(failure.show(Evidence::text(Role::Returned, actual.to_string()))))
        }
        _ if call.compares_value() && report.reply.has("summarized") => {
            Some((Verdict::OutputLimit, too_large(case)))
        }
        (CallResult::Returned(actual), None) => match value_mismatch(case, call, actual, report) {
            Some(mismatch) => return Some((Verdict::WrongOutput, mismatch)),
            None => None,
        },
    };
    let found = found.or_else(|| changed_argument(report).filter(|_| call.unchanged).map(wrong));
    found.map(|(verdict, failure)| (verdict, failure.into()))
}

fn value_mismatch(case: &Case, call: &Call, actual: &Value, report: &Report) -> Option<Mismatch> {
    let rules = rules(case, call);
    if let Some(Some(csv)) = &call.returns_file {
        return data::compare_file(rules, csv, actual);
    }
    let expected = call.returns.as_ref()?;
    Some(match data::compare(rules, expected, actual)? {
        Found::Table(mismatch) => mismatch,
        Found::Plain => wrong_value(rules.tolerance, call, (expected, actual), report).into(),
    })
}

pub fn wrote_to_reply() -> Failure {
    Failure::new("the program wrote to the grader's reply channel")
        .advise("A function must answer only with `return`.")
}

pub fn too_large(case: &Case) -> Failure {
    let most = case.job.limits.output >> 10;
    let advice = format!("A value may have at most {most} KiB, the case's `output_limit`.");
    Failure::new("the value is too large").advise(advice)
}

pub fn ended_early() -> Failure {
    Failure::new("the program ended before the call returned")
        .advise("End a function with `return`, never with `exit()`.")
}

fn crash(report: &Report, raised: &Raised, expected: Option<&str>) -> (Verdict, Failure) {
    let class = raised.class();
    let mut verdict = Verdict::Error;
    let failure = match (report.error_in_calling(raised), expected) {
        (Some(failure), _) => failure,
        _ if raised.is("MemoryError") => {
            verdict = Verdict::MemoryLimit;
            Failure::new("ran out of memory")
        }
        _ if raised.is("SystemExit") => ended_early(),
        (_, Some(expected)) => Failure::new(format!("raised {class} in place of {expected}")),
        _ if raised.is("RecursionError") => {
            Failure::new("raised RecursionError").advise("Does the recursion end?")
        }
        _ if class == "NameError" => Failure::new("raised NameError").advise(
            "Is the name misspelled, or set only by code that reads input? \
             A function should get such data as an argument.",
        ),
        _ => Failure::new(format!("raised {class}")),
    };
    (verdict, show_printed(failure.show(Evidence::text(Role::Traceback, raised.traceback)), report))
}

/// Compares the expected and the returned value of a compiled call. A void one gives its output.
pub fn value_failure(
    case: &Case,
    call: &Call,
    pair: (&Value, &Value),
    void_output: Option<&[u8]>,
) -> Option<Failure> {
    let tolerance = match data::compare(rules(case, call), pair.0, pair.1)? {
        Found::Table(mismatch) => return Some(mismatch.failure),
        Found::Plain => tolerance(case, call),
    };
    let show = |failure| show_values(failure, ("Expected", Role::Returned), pair);
    let Some(output) = void_output else { return Some(show(tolerance.cause(pair.0, pair.1))) };
    let cause = match String::from_utf8_lossy(output).trim() {
        "" => "returned nothing",
        text if printed::shows_only(text, pair.0, &[]) => {
            "printed the answer instead of returning it"
        }
        _ => "printed, and returned nothing",
    };
    let advice = "The function is `void`. Give it a return type, and `return` the value.";
    let mut failure = show(Failure::new(cause).advise(advice));
    failure.evidence.extend((!output.is_empty()).then(|| Evidence::text("Printed", output)));
    Some(failure)
}

fn wrong_value(tolerance: Tolerance, call: &Call, pair: (&Value, &Value), run: &Report) -> Failure {
    let ((expected, actual), labels) = (pair, ("Expected", Role::Returned));
    if !matches!(actual, Value::None) {
        return show_values(tolerance.cause(expected, actual), labels, pair);
    }
    let printed = run.printed();
    let advice = "`print` only shows a value. Use `return` to give it to the caller.";
    let (cause, advice) = if printed.trim().is_empty() {
        ("returned nothing", "Does every path through the function reach a `return`?")
    } else if printed::shows_only(&printed, expected, &call.literal_arguments().unwrap_or_default())
    {
        ("printed the answer instead of returning it", advice)
    } else {
        ("printed, and returned nothing", advice)
    };
    show_printed(show_values(Failure::new(cause).advise(advice), labels, pair), run)
}

fn show_printed(failure: Failure, report: &Report) -> Failure {
    let printed = &report.seen.stdout;
    if printed.is_empty() { failure } else { failure.show(Evidence::text("Printed", printed)) }
}

fn changed_argument(report: &Report) -> Option<Failure> {
    let arguments = |label| report.reply.first(label)?.first()?.sequence();
    let failure = Failure::new("changed its argument")
        .advise("Work on a copy, and do not change the caller's data.");
    let Some((before, after)) = arguments("before").zip(arguments("after")) else {
        // A call that the expression skipped has changed nothing.
        return report.reply.has("before").then_some(failure);
    };
    let pair = before.iter().zip(after).find(|(a, b)| a.order(b).is_ne())?;
    Some(show_values(failure, ("Argument before", "Argument after"), pair))
}

fn show_values(
    failure: Failure,
    labels: (&str, impl Into<String>),
    pair: (&Value, &Value),
) -> Failure {
    let [a, b] = [pair.0, pair.1].map(|it| data::record::literal(it, false).to_string());
    if a.len().max(b.len()) <= MAX_WHOLE {
        return failure.show(Evidence::text(labels.0, a)).show(Evidence::text(labels.1, b));
    }
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let at = difference::first(a, b);
    failure.show(Evidence::Difference(difference::between("value", a, b, (at, at))))
}

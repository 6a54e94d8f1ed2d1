//! Judges a `script` or a `doctest`.

use super::report::{CallResult, Raised, Report};
use crate::kinds::call::config::Call;
use crate::kinds::call::doctest::Example;
use crate::kinds::call::form::Form;
use crate::model::{Evidence, Failure, Points, Role, Verdict};
use crate::runtime::Value;

type Found = (Verdict, Failure);

/// Adds the place in the test to `failure`, which describes `raised`.
pub fn failed_script(
    call: &Call,
    report: &Report,
    raised: &Raised,
    mut verdict: Verdict,
    mut failure: Failure,
) -> Found {
    if raised.is("AssertionError") {
        (verdict, failure.cause) = (Verdict::WrongOutput, "an assertion failed".to_owned());
        if raised.traceback == "AssertionError" {
            failure.remove(Role::Traceback);
        }
    }
    let number = report.reply.first("script line").and_then(|values| values.first()?.index());
    let line = number.and_then(|number| call.expression.lines().nth(number.checked_sub(1)?));
    let line = line
        .filter(|line| *line != call.expression)
        .map(|it| Evidence::text("Failed at", it.trim()));
    let left = report.reply.text("left side").map(|text| Evidence::text("Left side", text));
    failure.evidence.splice(0..0, line.into_iter().chain(left));
    (verdict, failure)
}

/// The fraction that a test with `out_of` gave, if its last statement was a number.
pub fn score(call: &Call, report: &Report) -> Option<Points> {
    let Form::Script { out_of: Some(most) } = &call.form else { return None };
    match report.result() {
        CallResult::Returned(number @ (Value::Int(_) | Value::Float(_) | Value::Single(_))) => {
            let score = number
                .real()
                .map(|it| it.clamp(0.0, 1e15))
                .and_then(|it| format!("{it:.9}").parse().ok());
            Some(score.map_or(Points::zero(), |score: Points| score / most))
        }
        _ => None,
    }
}

/// The failure of code that ran to its end with `value`. `crash` describes an exception.
pub fn finished(
    call: &Call,
    report: &Report,
    value: &Value,
    crash: impl Fn(&Raised) -> Found,
) -> Option<Found> {
    let Form::Doctest(examples) = &call.form else {
        score(call, report).filter(|fraction| *fraction < 1.into())?;
        let failure = Failure::new("the test gave a lower score");
        return Some((
            Verdict::WrongOutput,
            failure.show(Evidence::text("Score", value.to_string())),
        ));
    };
    let results = value.sequence().unwrap_or_default();
    examples.iter().enumerate().find_map(|(index, example)| {
        let result = results.get(index).and_then(Value::sequence).unwrap_or_default();
        let (verdict, mut failure) = example_failure(example, result, &crash)?;
        let place = (examples.len() > 1).then(|| Evidence::text("Failed at", &example.source));
        failure.evidence.splice(0..0, place);
        Some((verdict, failure))
    })
}

fn example_failure(
    example: &Example,
    result: &[Value],
    crash: impl Fn(&Raised) -> Found,
) -> Option<Found> {
    let actual = match result {
        [Value::Str(printed)] if example.accepts_output(printed) => return None,
        [_, Value::Str(summary), ..] if example.accepts_exception(summary) => return None,
        [_, _, raised @ ..]
            if example.expected_exception().is_none()
                && let Some(raised) = Raised::of(raised) =>
        {
            return Some(crash(&raised));
        }
        [Value::Str(text)] | [_, Value::Str(text), ..] => text,
        _ => "",
    };
    let show =
        |label, text: &str| Evidence::text(label, if text.is_empty() { "(nothing)" } else { text });
    let failure = Failure::new("an example gave another result");
    Some((
        Verdict::WrongOutput,
        failure.show(show("Expected", &example.expected)).show(show("Actual", actual)),
    ))
}

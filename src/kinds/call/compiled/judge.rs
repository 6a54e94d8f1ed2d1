//! Judges one run of a compiled call. Values are compared as those of Python are.

use super::failure;
use super::reply::{Reply, Sent};
use crate::kinds::call::config::{Call, Case};
use crate::kinds::call::judge::{ended_early, short, too_large, value_failure, wrote_to_reply};
use crate::kinds::io::judge as io;
use crate::kinds::record::{Answer, Recorded};
use crate::languages::CallRules;
use crate::model::{
    End, Evidence, Failure, GraderError, Observation, Outcome, Role, Verdict, text,
};

pub fn outcome(case: &Case, call: &Call, rules: CallRules, seen: &Observation) -> Outcome {
    let reply = Reply::read(&seen.reply);
    let never_started = matches!((&reply, seen.end), (Reply::NotStarted, End::Exit(_)));
    if never_started && !rules.runs_code_before_main {
        let message = text::excerpt(&[&seen.stderr[..], &seen.stdout].concat());
        return GraderError(format!("the code that makes the call could not start: {message}"))
            .into();
    }
    let filled_reply =
        seen.end == End::OutputLimit && seen.reply.len() as u64 >= case.job.limits.output;
    if filled_reply || matches!(reply, Reply::TooLarge) {
        return Outcome::failed(Verdict::OutputLimit, too_large(case));
    }
    let mut expected = case.expected.clone();
    if matches!(reply, Reply::NotStarted | Reply::Unfinished) {
        // The status of an early exit is not what is wrong with it.
        expected.exit = None;
    }
    let ended_normally = matches!(seen.end, End::Exit(it) if it == 0 || expected.exit.is_none());
    let (verdict, failure) = find_failure(case, call, rules, (&reply, seen)).unzip();
    let mut outcome = io::outcome(&expected, case.job, seen, failure);
    if let Some(verdict) = verdict.filter(|_| ended_normally && outcome.failure.is_some()) {
        outcome.verdict = verdict;
    }
    if never_started {
        outcome.guessed("the program ended before the call could be made")
    } else {
        outcome
    }
}

/// The value that the call returned, as a literal.
pub fn answer(
    case: &Case,
    call: &Call,
    rules: CallRules,
    seen: &Observation,
) -> Result<Recorded, GraderError> {
    let outcome = outcome(case, &call.without_expected(), rules, seen);
    let sent = match Reply::read(&seen.reply) {
        Reply::Returned(sent) if outcome.passed() => sent,
        _ => return failure::of_outcome(outcome).map(Err),
    };
    let value = sent.to_value(call.returns.as_ref(), rules.integers_are_booleans);
    Ok(match value.is_literal() {
        true => Ok(Answer { text: value.to_string().into_bytes(), files: Default::default() }),
        false => Err(not_plain(sent.opaque_part().unwrap_or("a value with no literal"), rules)),
    })
}

fn find_failure(
    case: &Case,
    call: &Call,
    rules: CallRules,
    (reply, seen): (&Reply, &Observation),
) -> Option<(Verdict, Failure)> {
    match (reply, call.raises.as_deref()) {
        (Reply::Tampered | Reply::TooLarge, _) => Some((Verdict::Error, wrote_to_reply())),
        (Reply::NotStarted | Reply::Unfinished, _) => {
            let errors = Some(&seen.stderr).filter(|it| !it.trim_ascii().is_empty());
            let mut failure = ended_early();
            failure.evidence.extend(errors.map(|it| Evidence::text(Role::ErrorOutput, it)));
            Some((Verdict::Error, failure))
        }
        (Reply::Threw(classes, _), Some(name)) if classes.iter().any(|it| is_named(it, name)) => {
            None
        }
        (Reply::Threw(classes, trace), expected) => Some(crash(classes, trace, expected, rules)),
        (Reply::Returned(sent), Some(class)) => {
            let returned = Evidence::text(Role::Returned, sent.to_value(None, false).to_string());
            Some((
                Verdict::WrongOutput,
                Failure::new(format!("did not raise {class}")).show(returned),
            ))
        }
        (Reply::Returned(sent), None) => {
            let expected = call.returns.as_ref()?;
            // An error, so that the case is not graded if the reference returns such a value too.
            if let Some(description) = sent.opaque_part() {
                let expected = Evidence::text("Expected", expected.to_string());
                return Some((Verdict::Error, not_plain(description, rules).show(expected)));
            }
            let actual = sent.to_value(Some(expected), rules.integers_are_booleans);
            let printed = matches!(sent, Sent::Void).then_some(&seen.stdout[..]);
            Some((Verdict::WrongOutput, value_failure(case, call, (expected, &actual), printed)?))
        }
    }
}

fn not_plain(description: &str, rules: CallRules) -> Failure {
    Failure::new(format!("returned {}, which can't be compared", short(description))).advise(
        format!(
            "If that is the right type, the case must turn it into plain data: {}.",
            rules.plain_data_advice
        ),
    )
}

fn crash(
    classes: &[String],
    trace: &str,
    expected: Option<&str>,
    rules: CallRules,
) -> (Verdict, Failure) {
    let full = classes.first().map_or("an exception".into(), |class| simplified(class));
    let class = short(full.rsplit('.').next().unwrap_or_default());
    let is = |name: &str| classes.iter().any(|class| class == name);
    let mut verdict = Verdict::Error;
    let failure = match expected {
        _ if is(rules.out_of_memory) => {
            verdict = Verdict::MemoryLimit;
            Failure::new("ran out of memory")
        }
        Some(expected) => Failure::new(format!("raised {class} in place of {expected}")),
        None if rules.stack_overflow.is_some_and(is) => {
            Failure::new(format!("raised {class}")).advise("Does the recursion end?")
        }
        None => Failure::new(format!("raised {class}")),
    };
    let trace = if trace.starts_with(&full) { trace.into() } else { format!("{full}: {trace}") };
    (verdict, failure.show(Evidence::text(Role::Traceback, trace.trim_end_matches(": "))))
}

/// Whether `name` is the class, with all or part of its package or namespace left out.
fn is_named(class: &str, name: &str) -> bool {
    let (class, name) = (simplified(class), simplified(name));
    class.strip_suffix(&name).is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', ':']))
}

/// A class as a programmer writes it, with no inline namespace, ABI tag or template argument.
fn simplified(class: &str) -> String {
    let plain = regex::regex!(r"\b__\w+::|\[abi:\w+\]|<.*>").replace_all(class, "");
    plain.replace("basic_string", "string").replace("char const*", "const char*").replace(" *", "*")
}

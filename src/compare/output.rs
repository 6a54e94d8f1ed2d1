//! Decides whether a text is the expected one, in each of the ways that a case can name.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::expect::{Alternative, Compare, CompareOptions, Expect};
use super::{cause, difference, vpl_compare};
use crate::model::{Evidence, Failure};

/// For `numbers`, where the case gives no tolerance.
const DEFAULT_TOLERANCE: f64 = 1e-6;

/// `None` if `actual` is right. `subject` names it: "output", or a file.
pub fn compare(expect: &Expect, subject: &str, actual: &[u8]) -> Option<Failure> {
    let mismatches = expect.0.iter().map(|option| Some((option, mismatch(option, actual)?)));
    let mismatches: Vec<_> = mismatches.collect::<Option<_>>()?;
    // Of several right answers, show the one that the output followed furthest.
    let (nearest, at) = mismatches.into_iter().rev().max_by_key(|(_, at)| at.1)?;
    let plain = |cause: &str, label: &str| {
        Failure::new(cause)
            .show(Evidence::data(label, &*nearest.text))
            .show(Evidence::data(format!("Actual {subject}"), actual))
    };
    let unmatched = |label: &str| {
        Failure::new("the output does not match the pattern")
            .show(Evidence::text(label, &*nearest.text))
            .show(Evidence::data(format!("Actual {subject}"), actual))
    };
    Some(match nearest.options.compare {
        Compare::Regex => unmatched("Expected, as a pattern for the whole text"),
        Compare::Search => unmatched("Expected somewhere, as a pattern"),
        Compare::EndsWith => plain("the output ends differently", "Expected at the end"),
        Compare::LastWords => plain("the output ends with other words", "Expected last words"),
        Compare::NumbersOnly => plain("different numbers", "Expected numbers, and no others"),
        Compare::LastNumbers => plain("different numbers", "Expected last numbers"),
        Compare::Contains => plain("the expected text is not in the output", "Expected somewhere"),
        _ => cause::name(&nearest.text, actual).show(Evidence::Difference(difference::between(
            subject,
            &nearest.text,
            actual,
            at,
        ))),
    })
}

/// Where the two first part, as offsets in the expected and the actual text.
fn mismatch(expected: &Alternative, actual: &[u8]) -> Option<(usize, usize)> {
    let Alternative { text, options, pattern } = expected;
    let (want, got) = (trim(text, options), trim(actual, options));
    let at = match pattern {
        Some(pattern) => unless(pattern.is_match(got.1)),
        None => parting(&fold(want.1, options), &fold(got.1, options), options),
    };
    at.map(|at| (want.0 + at.0, got.0 + at.1))
}

fn parting(want: &[u8], got: &[u8], options: &CompareOptions) -> Option<(usize, usize)> {
    let unended = || got.strip_suffix(b"\n").filter(|_| !want.ends_with(b"\n")).unwrap_or(got);
    let numbers = |a: &[u8], b: &[u8]| unless(same_but_for_numbers(a, b, options));
    match options.compare {
        Compare::Exact | Compare::Regex | Compare::Search => bytes(want, got),
        Compare::OptionalFinalNewline => bytes(want, unended()),
        Compare::EndsWith => unless(unended().ends_with(want)),
        Compare::Contains => {
            unless(want.is_empty() || got.windows(want.len()).any(|part| part == want))
        }
        Compare::IgnoreTrailingSpace => pieces(want, got, trimmed_lines, bytes),
        Compare::Tokens => pieces(want, got, tokens, bytes),
        Compare::Numbers => pieces(want, got, tokens, numbers),
        Compare::SpacedNumbers => pieces(want, got, tokens_and_gaps, numbers),
        Compare::NumbersOnly => unless(vpl_compare::same_numbers(want, got, false)),
        Compare::LastNumbers => unless(vpl_compare::same_numbers(want, got, true)),
        Compare::LastWords => unless(vpl_compare::same_last_words(want, got)),
    }
}

/// A mismatch that has no one place.
fn unless(alike: bool) -> Option<(usize, usize)> {
    (!alike).then_some((0, 0))
}

fn trim<'a>(text: &'a [u8], options: &CompareOptions) -> Piece<'a> {
    if options.trim {
        (text.len() - text.trim_ascii_start().len(), text.trim_ascii())
    } else {
        (0, text)
    }
}

fn fold<'a>(text: &'a [u8], options: &CompareOptions) -> Cow<'a, [u8]> {
    match (options.ignore_case, str::from_utf8(text)) {
        (false, _) if !options.ignore_ascii_case => text.into(),
        (true, Ok(text)) => text.to_lowercase().into_bytes().into(),
        _ => text.to_ascii_lowercase().into(),
    }
}

fn bytes(want: &[u8], got: &[u8]) -> Option<(usize, usize)> {
    (want != got).then(|| difference::first(want, got)).map(|at| (at, at))
}

/// A part of a text, with its offset.
type Piece<'a> = (usize, &'a [u8]);

/// Cuts both texts into pieces, and compares those in order.
fn pieces(
    want: &[u8],
    got: &[u8],
    cut: fn(&[u8]) -> Vec<Piece<'_>>,
    differ: impl Fn(&[u8], &[u8]) -> Option<(usize, usize)>,
) -> Option<(usize, usize)> {
    let (a, b) = (cut(want), cut(got));
    let mut pairs = a.iter().zip(&b);
    let inside = pairs.find_map(|(a, b)| differ(a.1, b.1).map(|at| (a.0 + at.0, b.0 + at.1)));
    let next =
        |pieces: &[Piece], end| pieces.get(a.len().min(b.len())).map_or(end, |piece| piece.0);
    inside.or_else(|| (a.len() != b.len()).then(|| (next(&a, want.len()), next(&b, got.len()))))
}

fn split(text: &[u8], separates: fn(&u8) -> bool) -> impl Iterator<Item = Piece<'_>> {
    text.split(separates).scan(0, |next, piece| {
        let offset = *next;
        *next += piece.len() + 1;
        Some((offset, piece))
    })
}

fn trimmed_lines(text: &[u8]) -> Vec<Piece<'_>> {
    let lines = split(text.trim_ascii_end(), |&byte| byte == b'\n');
    lines.map(|(offset, line)| (offset, line.trim_ascii_end())).collect()
}

fn tokens(text: &[u8]) -> Vec<Piece<'_>> {
    split(text, is_blank).filter(|(_, token)| !token.is_empty()).collect()
}

fn tokens_and_gaps(text: &[u8]) -> Vec<Piece<'_>> {
    let runs = text.chunk_by(|a, b| is_blank(a) == is_blank(b));
    runs.scan(0, |next, run| Some((std::mem::replace(next, *next + run.len()), run))).collect()
}

fn is_blank(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

/// Two words that are alike outside their numbers, such as `x=0.5,` and `x=0.50,`.
fn same_but_for_numbers(want: &[u8], got: &[u8], options: &CompareOptions) -> bool {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
            .expect("it is valid")
    });
    let numbers =
        |word| NUMBER.find_iter(word).filter_map(|hit| str::from_utf8(hit.as_bytes()).ok());
    want == got
        || (NUMBER.split(want).eq(NUMBER.split(got))
            && numbers(want).zip(numbers(got)).all(|(a, b)| close(a, b, options)))
}

fn close(want: &str, got: &str, options: &CompareOptions) -> bool {
    let (Ok(a), Ok(b)) = (want.parse::<f64>(), got.parse::<f64>()) else { return false };
    let allowed = match (options.tolerance, options.relative_tolerance) {
        (None, None) => DEFAULT_TOLERANCE,
        (absolute, relative) => absolute.unwrap_or(0.0).max(relative.unwrap_or(0.0) * a.abs()),
    };
    // Decimals are taken exactly where they can be: floats blur long integers and boundaries.
    let exact = |text: &str| text.parse::<crate::model::Points>().ok();
    match (exact(want), exact(got), exact(&allowed.to_string())) {
        (Some(a), Some(b), Some(allowed)) => &a - &b <= allowed && &b - &a <= allowed,
        _ => want == got || (a.is_finite() && (a - b).abs() <= allowed),
    }
}

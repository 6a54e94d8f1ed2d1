//! Decides whether a text is the expected one, in each of the ways that a case can name.

use std::borrow::Cow;

use regex::bytes::regex;

use super::expect::{Alternative, Compare, CompareOptions, Expect};
use super::lines::Unpaired;
use super::{cause, difference, vpl_compare};
use crate::model::{Evidence, Failure};

/// For `numbers`, where the case gives no tolerance.
const DEFAULT_TOLERANCE: f64 = 1e-6;

/// Offsets in the expected and the actual text.
type Position = (usize, usize);

/// `None` if `actual` is correct. `subject` names it: "output", or a file.
pub fn compare(expect: &Expect, subject: &str, actual: &[u8]) -> Option<Failure> {
    let mismatches = expect.0.iter().map(|option| Some((option, mismatch(option, actual)?)));
    let mismatches: Vec<_> = mismatches.collect::<Option<_>>()?;
    // Of several accepted answers, show the one that matches the output longest.
    let (nearest, at) = mismatches.into_iter().rev().max_by_key(|(_, at)| at.1)?;
    if nearest.options.ignore_line_order {
        return Some(unpaired_lines(nearest, actual).failure(subject, actual));
    }
    let (expected, no_match) = (&*nearest.text, "the output does not match the pattern");
    let (cause, label) = match nearest.options.compare {
        Compare::Regex => (no_match, "Expected, as a pattern for the whole text"),
        Compare::Search => (no_match, "Expected somewhere, as a pattern"),
        Compare::EndsWith => ("the output ends differently", "Expected at the end"),
        Compare::LastWords => ("the output ends with other words", "Expected last words"),
        Compare::NumbersOnly => ("different numbers", "Expected numbers, and no others"),
        Compare::LastNumbers => ("different numbers", "Expected last numbers"),
        Compare::Contains => ("the expected text is not in the output", "Expected somewhere"),
        _ => {
            let difference = difference::between(subject, expected, actual, at);
            return Some(cause::name(expected, actual).show(Evidence::Difference(difference)));
        }
    };
    let show = if nearest.pattern.is_some() { Evidence::text } else { Evidence::data };
    let actual = Evidence::data(format!("Actual {subject}"), actual);
    Some(Failure::new(cause).show(show(label, expected)).show(actual))
}

/// Where the two texts first differ.
fn mismatch(expected: &Alternative, actual: &[u8]) -> Option<Position> {
    let Alternative { text, options, pattern } = expected;
    if options.ignore_line_order {
        return mismatch_unless(unpaired_lines(expected, actual).is_empty());
    }
    let (expected, actual) = (trim(text, options), trim(actual, options));
    let at = match pattern {
        Some(pattern) => mismatch_unless(pattern.is_match(actual.1)),
        None => first_mismatch(&fold(expected.1, options), &fold(actual.1, options), options),
    };
    at.map(|at| (expected.0 + at.0, actual.0 + at.1))
}

fn unpaired_lines<'a>(expected: &'a Alternative, actual: &'a [u8]) -> Unpaired<'a> {
    let options = &expected.options;
    let lines = |text: &'a [u8]| {
        let is_trimmed = options.trim || options.compare == Compare::IgnoreTrailingSpace;
        let text = if is_trimmed { text.trim_ascii_end() } else { text };
        let lines = trim(text, options).1.split_inclusive(|&byte| byte == b'\n');
        let lines = lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line));
        // Any line may come first or last, so each is trimmed.
        let lines = lines.map(|line| trim(line, options).1);
        let keeps_blank = !matches!(options.compare, Compare::Tokens | Compare::Numbers);
        Vec::from_iter(lines.filter(|line| keeps_blank || !line.iter().all(is_blank)))
    };
    Unpaired::of(lines(&expected.text), lines(actual), |want, got| {
        first_mismatch(&fold(want, options), &fold(got, options), options).is_none()
    })
}

fn first_mismatch(want: &[u8], got: &[u8], options: &CompareOptions) -> Option<Position> {
    let without_newline =
        || got.strip_suffix(b"\n").filter(|_| !want.ends_with(b"\n")).unwrap_or(got);
    let numbers = |a: &[u8], b: &[u8]| mismatch_unless(equal_within_tolerance(a, b, options));
    match options.compare {
        Compare::Exact | Compare::Regex | Compare::Search => bytes(want, got),
        Compare::OptionalFinalNewline => bytes(want, without_newline()),
        Compare::EndsWith => mismatch_unless(without_newline().ends_with(want)),
        Compare::Contains => {
            mismatch_unless(want.is_empty() || got.windows(want.len()).any(|part| part == want))
        }
        Compare::IgnoreTrailingSpace => pieces(want, got, trimmed_lines, bytes),
        Compare::Tokens => pieces(want, got, tokens, bytes),
        Compare::Numbers => pieces(want, got, tokens, numbers),
        Compare::SpacedNumbers => pieces(want, got, runs, numbers),
        Compare::NumbersOnly => mismatch_unless(vpl_compare::same_numbers(want, got, false)),
        Compare::LastNumbers => mismatch_unless(vpl_compare::same_numbers(want, got, true)),
        Compare::LastWords => mismatch_unless(vpl_compare::same_last_words(want, got)),
    }
}

/// A mismatch that has no single position.
fn mismatch_unless(equal: bool) -> Option<Position> {
    (!equal).then_some((0, 0))
}

fn trim<'a>(text: &'a [u8], options: &CompareOptions) -> Piece<'a> {
    let start = text.len() - text.trim_ascii_start().len();
    if options.trim { (start, text.trim_ascii()) } else { (0, text) }
}

fn fold<'a>(text: &'a [u8], options: &CompareOptions) -> Cow<'a, [u8]> {
    match (options.ignore_case, str::from_utf8(text)) {
        (false, _) if !options.ignore_ascii_case => text.into(),
        (true, Ok(text)) => text.to_lowercase().into_bytes().into(),
        _ => text.to_ascii_lowercase().into(),
    }
}

fn bytes(want: &[u8], got: &[u8]) -> Option<Position> {
    (want != got).then(|| difference::first(want, got)).map(|at| (at, at))
}

/// A part of a text, with its offset.
type Piece<'a> = (usize, &'a [u8]);

/// Splits both texts into pieces, and compares those in order.
fn pieces<'a, I: Iterator<Item = Piece<'a>>>(
    want: &'a [u8],
    got: &'a [u8],
    splitter: fn(&'a [u8]) -> I,
    differ: impl Fn(&[u8], &[u8]) -> Option<Position>,
) -> Option<Position> {
    let (mut wanted, mut given) = (splitter(want), splitter(got));
    loop {
        match (wanted.next(), given.next()) {
            (None, None) => return None,
            (Some(a), Some(b)) => {
                if let Some(at) = differ(a.1, b.1) {
                    return Some((a.0 + at.0, b.0 + at.1));
                }
            }
            (a, b) => return Some((a.map_or(want.len(), |a| a.0), b.map_or(got.len(), |b| b.0))),
        }
    }
}

fn with_offsets<'a>(parts: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = Piece<'a>> {
    parts.scan(0, |next, part| Some((std::mem::replace(next, *next + part.len()), part)))
}

fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    let lines = with_offsets(text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n'));
    lines.map(|(offset, line)| (offset, line.trim_ascii_end()))
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    runs(text).filter(|(_, run)| !is_blank(&run[0]))
}

/// The tokens, and the white space between them.
fn runs(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    with_offsets(text.chunk_by(|a, b| is_blank(a) == is_blank(b)))
}

fn is_blank(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

/// Whether two words are equal except for close numbers, such as `x=0.5,` and `x=0.50,`.
fn equal_within_tolerance(want: &[u8], got: &[u8], options: &CompareOptions) -> bool {
    let number = regex!(r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?");
    let numbers =
        |word| number.find_iter(word).filter_map(|hit| str::from_utf8(hit.as_bytes()).ok());
    want == got
        || (number.split(want).eq(number.split(got))
            && numbers(want).zip(numbers(got)).all(|(a, b)| close(a, b, options)))
}

fn close(want: &str, got: &str, options: &CompareOptions) -> bool {
    let (Ok(a), Ok(b)) = (want.parse::<f64>(), got.parse::<f64>()) else { return false };
    let allowed = match (options.tolerance, options.relative_tolerance) {
        (None, None) => DEFAULT_TOLERANCE,
        (absolute, relative) => absolute.unwrap_or(0.0).max(relative.unwrap_or(0.0) * a.abs()),
    };
    // Decimals are compared exactly if possible: floats round long integers and boundaries.
    let exact = |text: &str| text.parse::<crate::model::Points>().ok();
    match (exact(want), exact(got), exact(&allowed.to_string())) {
        (Some(a), Some(b), Some(allowed)) => &a - &b <= allowed && &b - &a <= allowed,
        _ => want == got || (a.is_finite() && (a - b).abs() <= allowed),
    }
}

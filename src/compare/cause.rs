//! Recognises common mistakes in a wrong output.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::model::Failure;

pub const WRONG_OUTPUT: &str = "wrong output";
pub const EXTRA_TEXT: &str = "extra text before the answer";
pub const EXTRA_LINES: &str = "extra lines";

/// Why `actual` is not `expected`.
pub fn name(expected: &[u8], actual: &[u8]) -> Failure {
    let (expected, actual) = (String::from_utf8_lossy(expected), String::from_utf8_lossy(actual));
    let tests = [no_output, line_ends, spaces, letter_case, label, length, order, whole_lines];
    // Texts that differ only in bytes that are not UTF-8 look the same here.
    match tests.iter().filter(|_| expected != actual).find_map(|test| test(&expected, &actual)) {
        Some((cause, advice)) => Failure::new(cause).advise(advice),
        None => Failure::new(WRONG_OUTPUT),
    }
}

/// A cause, and advice on it.
type Diagnosis = Option<(&'static str, &'static str)>;

fn no_output(_: &str, actual: &str) -> Diagnosis {
    let advice = "The program printed nothing. Check that it prints the result.";
    actual.is_empty().then_some(("no output", advice))
}

fn line_ends(expected: &str, actual: &str) -> Diagnosis {
    let only_feeds = |rest: &str| !rest.is_empty() && rest.bytes().all(|byte| byte == b'\n');
    if actual.strip_prefix(expected).is_some_and(only_feeds) {
        Some(if expected.ends_with('\n') {
            ("extra empty line at the end", "The last line is empty and should not be there.")
        } else {
            ("extra line feed at the end", "The output must end without starting a new line.")
        })
    } else if expected.strip_prefix(actual).is_some_and(only_feeds) {
        Some(("missing line feed at the end", "The last line must also end with a line feed."))
    } else if actual.contains("\r\n") && actual.replace("\r\n", "\n") == expected {
        Some(("carriage returns at line ends", "End each line with \\n, not \\r\\n."))
    } else {
        None
    }
}

fn spaces(expected: &str, actual: &str) -> Diagnosis {
    if !expected.split_whitespace().eq(actual.split_whitespace()) {
        return None;
    }
    let (want, got) =
        expected.lines().zip(actual.lines()).find(|(a, b)| a != b).unwrap_or_default();
    Some(if want == got || want.trim_end_matches(' ') != got.trim_end_matches(' ') {
        ("different spacing", "The words are correct, but the spaces or line breaks are not.")
    } else if want.len() < got.len() {
        ("extra trailing space", "A line ends with a space (shown as ·) that should not be there.")
    } else if actual.ends_with('\n') && !expected.ends_with('\n') {
        ("line feed in place of the trailing space", "End with a space (·), and no line feed (↵).")
    } else {
        ("missing trailing space", "A line must end with a space (shown as ·).")
    })
}

fn letter_case(expected: &str, actual: &str) -> Diagnosis {
    let advice = "Upper-case and lower-case letters count as different.";
    (expected.to_lowercase() == actual.to_lowercase()).then_some(("different letter case", advice))
}

/// Only a run can show whether such text is a prompt.
fn label(expected: &str, actual: &str) -> Diagnosis {
    let (expected, actual) = (expected.trim_end(), actual.trim_end());
    let has_letters = |text: &str| text.chars().any(char::is_alphabetic);
    let asks = |text: &str| has_letters(text) && text.trim_end().ends_with([':', '?', '>', '=']);
    let before_all = actual.strip_suffix(expected).is_some_and(|extra| {
        !expected.is_empty() && (asks(extra) || (has_letters(extra) && extra.ends_with(' ')))
    });
    let before_lines = expected.lines().count() == actual.lines().count()
        && expected.lines().zip(actual.lines()).all(|(want, got)| {
            got.strip_suffix(want).is_some_and(|extra| extra.is_empty() || asks(extra))
        });
    let advice = "Everything that the program prints is compared. Print only the answer.";
    (expected != actual && (before_all || before_lines)).then_some((EXTRA_TEXT, advice))
}

fn length(expected: &str, actual: &str) -> Diagnosis {
    let at_break = |text: &str| text.is_empty() || text.ends_with(char::is_whitespace);
    if expected.is_empty() {
        None
    } else if actual.starts_with(expected) && expected.ends_with('\n') {
        let advice = "The answer is right, but more output follows it. Remove any debug output.";
        Some(("extra line at the end", advice))
    } else if actual.starts_with(expected) && at_break(expected) {
        Some(("extra output at the end", "The answer is right, but more output follows it."))
    } else if expected.starts_with(actual) && at_break(actual) {
        Some(("the output stops early", "What was printed is right, but the rest is missing."))
    } else {
        None
    }
}

fn order(expected: &str, actual: &str) -> Diagnosis {
    /// The same for the same parts in any order. Sorting them would take several times their size.
    fn hash<'a>(parts: impl Iterator<Item = &'a str>) -> u128 {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        parts.map(|part| u128::from(hasher.hash_one(part))).sum()
    }
    // This is much quicker, and differs for most wrong outputs.
    let sum = |text: &str| text.bytes().filter(u8::is_ascii_graphic).map(u64::from).sum::<u64>();
    if sum(expected) != sum(actual) {
        None
    } else if hash(expected.lines()) == hash(actual.lines()) {
        Some(("lines in the wrong order", "All the right lines are there. Check their order."))
    } else if hash(expected.split_whitespace()) == hash(actual.split_whitespace()) {
        Some(("values in the wrong order", "All the right values are there. Check their order."))
    } else {
        None
    }
}

fn whole_lines(expected: &str, actual: &str) -> Diagnosis {
    let within = |short: &str, long: &str| {
        let mut rest = long.lines();
        short.lines().count() < long.lines().count()
            && short.lines().all(|line| rest.any(|other| other == line))
    };
    if !expected.is_empty() && within(expected, actual) {
        let advice = "All expected lines are there, but others too. Remove any debug output.";
        Some((EXTRA_LINES, advice))
    } else if within(actual, expected) {
        Some(("missing lines", "What was printed is right, but some lines are missing."))
    } else {
        None
    }
}

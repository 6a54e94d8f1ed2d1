//! Interprets the values of a VPL case. They mean the same in both grammars.

use super::parsed::VplCase;
use crate::compare::expect::{Compare, CompareOptions};
use crate::import::draft::{Output, comparing, ignoring_ascii_case};
use crate::import::pattern::{self, PatternError};
use crate::model::{Blob, Points};

/// Why a case can't be imported.
#[derive(Debug, thiserror::Error)]
pub enum SkipReason {
    #[error("its `program to run` is another program, {0}")]
    OtherProgram(String),
    #[error("it has no expected output")]
    NoOutput,
    #[error("it expects the impossible exit code {0}")]
    ExitCode(i32),
    #[error("its arguments contain a NUL character")]
    NulInArguments,
    #[error("VPL's regular expressions have no flag {0:?}")]
    RegexFlag(char),
    #[error(transparent)]
    Pattern(#[from] PatternError),
}

/// Interprets an `output` value as VPL does: as exact text, a regular expression, numbers or
/// words, whichever matches first.
pub fn expected(value: &str, note: &mut dyn FnMut(&str)) -> Result<Output, SkipReason> {
    let value = value.trim_ascii();
    let quoted = |start| value.strip_prefix(start).and_then(|rest: &str| rest.strip_suffix('"'));
    let slashed = value.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
    let (text, options) = if let Some(text) = quoted("\"") {
        let is_whole = text.is_empty() || text.ends_with('\n');
        let compare = if is_whole { Compare::Exact } else { Compare::OptionalFinalNewline };
        (text.to_owned(), comparing(compare))
    } else if let Some(text) = quoted("*\"").filter(|text| !text.is_empty()) {
        (text.to_owned(), comparing(Compare::EndsWith))
    } else if let Some((pattern, flags)) = slashed.filter(|_| value.len() > 2) {
        if let Some(flag) = flags.chars().find(|&flag| !"im ".contains(flag)) {
            return Err(SkipReason::RegexFlag(flag));
        }
        if ["\\d", "\\D", "\\n", "\\t"].iter().any(|escape| pattern.contains(escape)) {
            note("as in VPL, \\d, \\n and \\t match only the letters d, n and t");
        }
        let search =
            CompareOptions { ignore_case: flags.contains('i'), ..comparing(Compare::Search) };
        (pattern::posix(pattern, flags.contains('m'))?, search)
    } else if is_numbers(value) {
        let compare =
            if value.starts_with('*') { Compare::LastNumbers } else { Compare::NumbersOnly };
        (value.replace('*', " ").trim_ascii().to_owned(), comparing(compare))
    } else {
        (value.to_owned(), ignoring_ascii_case(comparing(Compare::LastWords), value.as_bytes()))
    };
    let matches_anything = match options.compare {
        Compare::LastNumbers => text.is_empty(),
        Compare::LastWords => text.chars().all(|c| c.is_ascii() && !c.is_ascii_alphanumeric()),
        _ => false,
    };
    if matches_anything {
        note("its output has no word or number, so any output passes; put it in double quotes");
    }
    Ok(Output { text: Blob::new(text), options })
}

fn is_numbers(value: &str) -> bool {
    let is_number = |word: &str| {
        let plain = word.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
        word.is_empty() || plain && word.parse::<f64>().is_ok()
    };
    value.split(|c: char| c.is_ascii_whitespace() || c == '*').all(is_number)
}

/// Converts a fail message to a hint, and says whether the case is hidden. VPL shows the message
/// instead of the input and outputs, unless the message has placeholders for them.
pub fn message(message: &str) -> (Option<String>, bool) {
    let shows = ["<<<input", "<<<expected_output", "<<<program_output"];
    let hidden = !message.trim().is_empty() && !shows.iter().any(|name| message.contains(name));
    let lines = message.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words: Vec<&str> = lines.filter_map(without_placeholders).collect();
    let hint = words.join("\n").trim().to_owned();
    (Some(hint).filter(|hint| !hint.is_empty()), hidden)
}

/// The line up to its first placeholder, without any unfinished sentence.
fn without_placeholders(line: &str) -> Option<&str> {
    match line.split_once("<<<") {
        None => Some(line),
        Some((before, _)) => before.rfind(['.', '!', '?']).map(|end| &before[..=end]),
    }
}

/// Splits on spaces. A quote groups words only where it opens an argument, and there are no escapes.
pub fn arguments(line: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    let mut rest = line.trim_start_matches(' ');
    while let Some(first) = rest.chars().next() {
        let (body, end) = if "\"'".contains(first) { (&rest[1..], first) } else { (rest, ' ') };
        let (argument, after) = body.split_once(end).unwrap_or((body, ""));
        arguments.push(argument.to_owned());
        rest = after.trim_start_matches(' ');
    }
    arguments
}

/// The marks lost for failing a case.
pub enum Reduction {
    EqualShare,
    Marks(Points),
    Percent(Points),
}

impl Reduction {
    pub fn of(entry: &VplCase, notes: &mut Vec<String>) -> Self {
        let Some(value) = &entry.reduction else { return Self::EqualShare };
        let (number, rest) = leading_number(value);
        let amount = number.clone().max(Points::zero());
        if amount != number || !["", "%"].contains(&rest.trim()) || value.is_empty() {
            let label = entry.label();
            notes.push(format!("{label}: the grade reduction `{value}` counts as {amount}"));
        }
        if value.ends_with('%') { Self::Percent(amount) } else { Self::Marks(amount) }
    }

    pub fn marks(&self, full: &Points, cases: usize) -> Points {
        match self {
            Self::EqualShare => full / &Points::from(cases as i64),
            Self::Marks(marks) => marks.clone(),
            Self::Percent(percent) => full * percent / &Points::from(100),
        }
    }
}

/// Like C's `atof`: the decimal that `text` starts with, or 0. Also returns the rest of `text`.
pub fn leading_number(text: &str) -> (Points, &str) {
    let text = text.trim_ascii_start();
    let plain = text.bytes().take_while(|byte| byte.is_ascii_digit() || b"+-.".contains(byte));
    let mut ends = (1..=plain.take(24).count()).rev();
    let number = ends.find_map(|end| Some((text[..end].parse().ok()?, &text[end..])));
    number.unwrap_or((Points::zero(), text))
}

pub fn leading_integer(text: &str) -> i32 {
    leading_number(text).0.to_f64() as i32
}

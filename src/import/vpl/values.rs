//! What the values of a VPL case mean. Both grammars agree on these.

use super::Entry;
use crate::compare::expect::{Compare, CompareOptions};
use crate::import::draft::{Output, blind_to_ascii_case, way};
use crate::import::pattern;
use crate::model::{Blob, Points};

/// An `output` value. VPL tells its kind by its look: the first of exact text, regular
/// expression, numbers and words that fits.
pub fn expected(value: &str, remark: &mut dyn FnMut(&str)) -> Result<Output, String> {
    let value = value.trim_ascii();
    let quoted = |start| value.strip_prefix(start).and_then(|rest: &str| rest.strip_suffix('"'));
    let slashed = value.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
    let (text, way) = if let Some(text) = quoted("\"") {
        let plain = text.is_empty() || text.ends_with('\n');
        (text.to_owned(), way(if plain { Compare::Exact } else { Compare::OptionalFinalNewline }))
    } else if let Some(text) = quoted("*\"").filter(|text| !text.is_empty()) {
        (text.to_owned(), way(Compare::EndsWith))
    } else if let Some((pattern, flags)) = slashed.filter(|_| value.len() > 2) {
        regular_expression(pattern, flags, remark)?
    } else if is_numbers(value) {
        let compare =
            if value.starts_with('*') { Compare::LastNumbers } else { Compare::NumbersOnly };
        (value.replace('*', " ").trim_ascii().to_owned(), way(compare))
    } else {
        (value.to_owned(), blind_to_ascii_case(way(Compare::LastWords), value.as_bytes()))
    };
    let says_nothing = match way.compare {
        Compare::LastNumbers => text.is_empty(),
        Compare::LastWords => text.chars().all(|c| c.is_ascii() && !c.is_ascii_alphanumeric()),
        _ => false,
    };
    if says_nothing {
        remark("its output has no word or number, so any output passes; put it in double quotes");
    }
    Ok(Output { text: Blob::new(text), way })
}

fn regular_expression(
    pattern: &str,
    flags: &str,
    remark: &mut dyn FnMut(&str),
) -> Result<(String, CompareOptions), String> {
    if let Some(flag) = flags.chars().find(|&flag| !"im ".contains(flag)) {
        return Err(format!("VPL's regular expressions have no flag {flag:?}"));
    }
    if ["\\d", "\\D", "\\n", "\\t"].iter().any(|escape| pattern.contains(escape)) {
        remark("to VPL, \\d, \\n and \\t are the plain letters d, n and t, and so they stay");
    }
    let pattern = pattern::posix(pattern, flags.contains('m'))
        .map_err(|reason| format!("its regular expression can't be carried over: {reason}"))?;
    Ok((pattern, CompareOptions { ignore_case: flags.contains('i'), ..way(Compare::Search) }))
}

fn is_numbers(value: &str) -> bool {
    let is_number = |word: &str| {
        let plain = word.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
        word.is_empty() || plain && word.parse::<f64>().is_ok()
    };
    value.split(|c: char| c.is_ascii_whitespace() || c == '*').all(is_number)
}

/// A fail message as a hint, and whether it hides the case. It stands in place of the input
/// and outputs in VPL's report, unless it asks for them by a placeholder.
pub fn message(message: &str) -> (Option<String>, bool) {
    let shows = ["<<<input", "<<<expected_output", "<<<program_output"];
    let hidden = !message.trim().is_empty() && !shows.iter().any(|name| message.contains(name));
    let lines = message.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words: Vec<&str> = lines.filter_map(without_placeholders).collect();
    let hint = words.join("\n").trim().to_owned();
    (Some(hint).filter(|hint| !hint.is_empty()), hidden)
}

/// What a line says before its first placeholder, less any unfinished sentence.
fn without_placeholders(line: &str) -> Option<&str> {
    match line.split_once("<<<") {
        None => Some(line),
        Some((before, _)) => before.rfind(['.', '!', '?']).map(|end| &before[..=end]),
    }
}

/// Splits on spaces. A quote groups words only where it opens an argument, and nothing escapes.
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

/// What failing a case costs.
pub enum Reduction {
    EqualShare,
    Marks(Points),
    Percent(Points),
}

impl Reduction {
    pub fn of(entry: &Entry, notes: &mut Vec<String>) -> Self {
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

/// The decimal that `text` starts with, or 0, as C's `atof` has it; and the text after it.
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

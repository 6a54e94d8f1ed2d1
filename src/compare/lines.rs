//! Compares lines in any order, and shows those that are missing or extra.

use regex::bytes::regex;

use super::cause::EXTRA_LINES;
use super::pairing;
use crate::model::{Evidence, Failure};

/// The lines that have no partner, in the order of their texts.
pub struct Unpaired<'a> {
    missing: Vec<&'a [u8]>,
    extra: Vec<&'a [u8]>,
    is_partial: bool,
}

impl<'a> Unpaired<'a> {
    pub fn of(
        expected: Vec<&'a [u8]>,
        actual: Vec<&'a [u8]>,
        matches: impl Fn(&[u8], &[u8]) -> bool,
    ) -> Self {
        let (want, got) = (sorted(&expected), sorted(&actual));
        let is_repeat = |a: &usize, b: &usize| expected[*a] == expected[*b];
        let unpaired = pairing::pair(&want, &got, is_repeat, |a, b| {
            expected[*a] == actual[*b] || matches(expected[*a], actual[*b])
        });
        let pick = |positions: Vec<usize>, order: &[usize], lines: &[&'a [u8]]| {
            let mut numbers = Vec::from_iter(positions.into_iter().map(|at| order[at]));
            numbers.sort_unstable();
            numbers.into_iter().map(|number| lines[number]).collect()
        };
        Self {
            missing: pick(unpaired.expected, &want, &expected),
            extra: pick(unpaired.actual, &got, &actual),
            is_partial: unpaired.is_partial,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.missing.is_empty() && self.extra.is_empty()
    }

    /// `subject` names `actual`: "output", or a file.
    pub fn failure(&self, subject: &str, actual: &[u8]) -> Failure {
        let cause = match (self.missing.is_empty(), self.extra.is_empty()) {
            _ if actual.is_empty() => "no output",
            (true, _) => EXTRA_LINES,
            (_, true) => "missing lines",
            _ => "different lines",
        };
        let mut failure = Failure::new(cause)
            .advise("The lines may come in any order, but each as often as it is expected.");
        let labels = match self.is_partial {
            true => [format!("Some lines missing from {subject}"), format!("Actual {subject}")],
            false => [format!("Lines missing from {subject}"), format!("Extra lines in {subject}")],
        };
        let joined =
            |lines: &[&[u8]]| Vec::from_iter(lines.iter().flat_map(|it| [*it, b"\n"])).concat();
        let extra = if self.is_partial { actual.to_vec() } else { joined(&self.extra) };
        let parts = labels.into_iter().zip([joined(&self.missing), extra]);
        let parts = parts.filter(|(_, text)| !text.is_empty());
        failure.evidence.extend(parts.map(|(label, text)| Evidence::data(label, text)));
        failure
    }
}

/// The positions of the lines, in an order that spacing, letter case and rounding hardly change.
fn sorted(lines: &[&[u8]]) -> Vec<usize> {
    let number = regex!(r"-?[0-9]+(?:\.[0-9]+)?");
    let key = |line: &[u8]| {
        let words = number.split(line).flatten().filter(|byte| !byte.is_ascii_whitespace());
        let value = |text: &[u8]| str::from_utf8(text).ok()?.parse::<f64>().ok();
        let values = number.find_iter(line).filter_map(|it| value(it.as_bytes()));
        let thousandths = values.map(|value| (value * 1e3).round() as i64);
        (Vec::from_iter(words.map(u8::to_ascii_lowercase)), Vec::from_iter(thousandths))
    };
    let mut order = Vec::from_iter(0..lines.len());
    order.sort_by_cached_key(|&at| (key(lines[at]), lines[at]));
    order
}

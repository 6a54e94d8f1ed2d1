//! Finds the numbers in a line of output, however they are formatted.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Digits, with whatever may separate their groups.
static DIGITS: LazyLock<Regex> = LazyLock::new(|| {
    let separators = r"[.,'’_\u{a0}\u{202f}\u{2009}][0-9]+| [0-9]{3}(?-u:\b)";
    Regex::new(&format!(r"[0-9]+(?:{separators})*(?:[eE][-+]?[0-9]+)?")).expect("it is valid")
});
const CURRENCIES: [char; 10] = ['$', '£', '€', '¥', '₹', '₱', '₦', '₩', '₽', '₺'];
const MINUS: [char; 3] = ['-', '−', '–'];

/// One way to read some digits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub offset: usize,
    pub value: f64,
    /// Whether it is the usual one. `1.500` is usually 1.5, but may be 1500.
    pub is_usual: bool,
}

/// A number that a case looks for.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub value: f64,
    pub within: Option<f64>,
}

impl Number {
    pub fn matches(self, value: f64) -> bool {
        // The rounding error of a 32-bit float is always allowed.
        let noise = (self.value.abs() * 1e-6).clamp(1e-12, 1e-3);
        (value - self.value).abs() <= self.within.unwrap_or(0.0) + noise
    }
}

/// `text` with its numbers in the ways that a pattern is likely to spell them: without separators,
/// and then also with as few decimals as they need, with one and with two.
pub fn respellings(text: &str) -> [String; 4] {
    let plain = without_separators(text);
    let with_decimals = |least: usize| {
        let respell = |found: &Captures| match found[0].parse::<f64>() {
            Ok(value) => {
                // Rounding removes the error of a float, as in 3.7499999999999996.
                let rounded = format!("{value:.5}");
                let needed = rounded.trim_end_matches('0').split('.').nth(1).map_or(0, str::len);
                format!("{value:.0$}", needed.max(least))
            }
            Err(_) => found[0].to_owned(),
        };
        DIGITS.replace_all(&plain, respell).into_owned()
    };
    let [shortest, one, two] = [0, 1, 2].map(with_decimals);
    [plain, shortest, one, two]
}

/// `-$1,500.00` becomes `-1500.00`.
fn without_separators(text: &str) -> String {
    let plain = DIGITS.replace_all(text, |found: &Captures| {
        let digits = &found[0];
        let point = ['.', ','].into_iter().find(|&point| value(digits, point).is_some());
        let Some(point) = point.filter(|_| !digits.contains(['e', 'E'])) else {
            return digits.to_owned();
        };
        digits.replace(|c: char| c != point && !c.is_ascii_digit(), "").replace(point, ".")
    });
    CURRENCIES.iter().fold(plain.into_owned(), |text, sign| text.replace(&format!("-{sign}"), "-"))
}

pub fn readings(line: &str) -> Vec<Reading> {
    let mut all = Vec::new();
    for found in DIGITS.find_iter(line) {
        let (before, after) = (&line[..found.start()], &line[found.end()..]);
        let is_marker =
            before.trim().is_empty() && (after.starts_with(". ") || after.starts_with(") "));
        let point = before
            .strip_suffix('.')
            .filter(|it| !it.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '.' | ')')));
        let digits = format!("{}{}", if point.is_some() { "0." } else { "" }, found.as_str());
        for Reading { offset, value, is_usual } in magnitudes(&digits) {
            let signs =
                if offset == 0 { signs(point.unwrap_or(before), after) } else { &[(1.0, true)] };
            all.extend(signs.iter().map(|&(sign, is_usual_sign)| Reading {
                offset: found.start() + offset,
                value: sign * value,
                is_usual: is_usual && is_usual_sign && !is_marker,
            }));
        }
    }
    all
}

/// The signs that a number between these texts may have, and whether each is the usual reading.
fn signs(before: &str, after: &str) -> &'static [(f64, bool)] {
    let before = before.trim_end().strip_suffix(CURRENCIES).unwrap_or(before);
    match before.strip_suffix(MINUS) {
        // As in "10-4" and "--4--".
        Some(rest) if rest.ends_with(|c: char| c.is_ascii_digit() || MINUS.contains(&c)) => {
            &[(1.0, true)]
        }
        // As in "Total-4".
        Some(rest) if rest.ends_with(char::is_alphabetic) => &[(1.0, false), (-1.0, false)],
        Some(rest) if rest.ends_with(':') => &[(-1.0, true), (1.0, false)],
        Some(_) => &[(-1.0, true)],
        None if before.trim_end().ends_with(MINUS)
            || before.ends_with('(') && after.starts_with(')') =>
        {
            &[(1.0, true), (-1.0, false)]
        }
        None => &[(1.0, true)],
    }
}

fn magnitudes(digits: &str) -> Vec<Reading> {
    let whole = |value, is_usual| Reading { offset: 0, value, is_usual };
    let mut all: Vec<Reading> = Vec::new();
    for point in ['.', ','] {
        if let Some(value) = value(digits, point).filter(|it| all.iter().all(|r| r.value != *it)) {
            all.push(whole(value, all.is_empty()));
        }
    }
    // A space or a comma may also stand between two numbers, except as in "1,500" and "12,500.00".
    let is_grouped = |first: &str| {
        !all.is_empty()
            && (first.len() == 1 && digits.len() > 4
                || digits.contains(|c: char| c != ',' && !c.is_ascii_digit()))
    };
    let separator = if digits.contains(' ') { ' ' } else { ',' };
    if digits.split_once(separator).is_some_and(|(first, _)| separator == ' ' || !is_grouped(first))
    {
        let (is_list, mut start) = (all.is_empty(), 0);
        for part in digits.split(separator) {
            all.extend(magnitudes(part).into_iter().map(|it| Reading {
                offset: start + it.offset,
                is_usual: it.is_usual && is_list,
                ..it
            }));
            start += part.len() + 1;
        }
    }
    all
}

/// The value of `digits` if `point` is the decimal point, and the rest is in groups of thousands.
fn value(digits: &str, point: char) -> Option<f64> {
    let (digits, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (whole, fraction) = digits.split_once(point).unwrap_or((digits, "0"));
    let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
    if let [first, middle @ .., last] = groups.as_slice() {
        // India groups by two, but for the last three digits.
        let all_have = |size| middle.iter().all(|group| group.len() == size);
        let is_indian = all_have(2) && first.len() < 3 && whole.contains(',');
        let starts = first.len() <= 3 && !first.starts_with('0');
        (starts && last.len() == 3 && (all_have(3) || is_indian)).then_some(())?;
    }
    format!("{}.{fraction}e{exponent}", groups.concat()).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(line: &str, is_usual: bool) -> Vec<f64> {
        readings(line).iter().filter(|it| it.is_usual == is_usual).map(|it| it.value).collect()
    }

    #[test]
    fn a_number_is_read_whole_in_any_format() {
        for (line, usual, possible) in [
            ("Balance: 150.", &[150.0][..], &[][..]),
            ("Rs.150.00/-", &[150.0], &[]),
            ("$1,500.00", &[1500.0], &[]),
            ("1.500,00 €", &[1500.0], &[]),
            ("CHF 1'500 or 1\u{202f}500,5", &[1500.0, 1500.5], &[]),
            ("1,50,000", &[150_000.0], &[]),
            ("-$400, $-400 and −400", &[-400.0; 3], &[]),
            ("1.5E3 .5 ...7", &[1500.0, 0.5, 7.0], &[]),
            ("10-4=6 --5--", &[10.0, 4.0, 6.0, 5.0], &[]),
            ("[10,2,30]", &[10.0, 2.0, 30.0], &[]),
            ("on 12.05.2020", &[], &[]),
            ("1,500", &[1500.0], &[1.5]),
            ("1.500", &[1.5], &[1500.0]),
            ("1 500", &[1500.0], &[1.0, 500.0]),
            ("12,5", &[12.5], &[12.0, 5.0]),
            ("Tea - $4 ($5)", &[4.0, 5.0], &[-4.0, -5.0]),
            ("2. Tea", &[], &[2.0]),
        ] {
            assert_eq!((&*values(line, true), &*values(line, false)), (usual, possible), "{line}");
        }
    }

    #[test]
    fn formatting_is_removed_for_a_pattern() {
        let [plain, ..] = respellings("-$1,500.00, 1.500,5 and [1,2,3]");
        assert_eq!(plain, "-1500.00, 1500.5 and [1,2,3]");
        let decimals = ["12.5 3.75 7", "12.5 3.75 7.0", "12.50 3.75 7.00"];
        assert_eq!(respellings("12.500000 3.7499999999999996 7")[1..], decimals);
    }

    #[test]
    fn only_rounding_error_is_allowed_by_default() {
        let number = |value, within| Number { value, within };
        assert!(number(0.3, None).matches(0.1 + 0.2) && number(12.3, None).matches(12.300001));
        assert!(!number(1e9, None).matches(1e9 + 0.01) && !number(0.0, None).matches(0.001));
        assert!(number(3.33, Some(0.01)).matches(3.34) && !number(3.33, Some(0.01)).matches(3.35));
    }
}

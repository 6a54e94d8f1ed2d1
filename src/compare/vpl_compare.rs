//! Compares only the numbers, or only the words, of two texts.
//!
//! These are the rules of Moodle VPL, so that imported cases keep their verdicts.

/// The relative tolerance for floating-point numbers.
const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy)]
enum Number {
    Integer(i64),
    Float(f64),
}

/// Whether `got` has the numbers of `want` and no others; with `last`, none after them.
pub fn same_numbers(want: &[u8], got: &[u8], last: bool) -> bool {
    let (want, got) = (numbers(want), numbers(got));
    let Some(extra) = got.len().checked_sub(want.len()) else { return false };
    (last || extra == 0) && want.iter().zip(&got[extra..]).all(|(want, got)| want.accepts(*got))
}

/// Whether the words of `got` end with those of `want`. Punctuation counts as space.
pub fn same_last_words(want: &[u8], got: &[u8]) -> bool {
    words(got).ends_with(&words(want))
}

fn words(text: &[u8]) -> Vec<&[u8]> {
    let parts = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    parts.filter(|word| !word.is_empty()).collect()
}

/// A sequence of digits, signs, points and exponents counts only if all of it is one number.
fn numbers(text: &[u8]) -> Vec<Number> {
    let runs = text.split(|byte| !byte.is_ascii_digit() && !b"+-.eE".contains(byte));
    let runs = runs.filter_map(|run| str::from_utf8(run).ok());
    runs.filter_map(|run| Number::parse(run.trim_start_matches(['e', 'E']))).collect()
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        let float = || text.parse().ok().filter(|value: &f64| value.is_finite());
        text.parse().ok().map(Self::Integer).or_else(|| float().map(Self::Float))
    }

    /// An integer must be written as one: `7.0` is not `7`.
    fn accepts(self, got: Self) -> bool {
        let near = |want: f64, got: f64| {
            (if want == 0.0 { got } else { (want - got) / want }).abs() < TOLERANCE
        };
        match (self, got) {
            (Self::Integer(want), Self::Integer(got)) => want == got,
            (Self::Integer(_), Self::Float(_)) => false,
            (Self::Float(want), Self::Integer(got)) => near(want, got as f64),
            (Self::Float(want), Self::Float(got)) => near(want, got),
        }
    }
}

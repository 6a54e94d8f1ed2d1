//! Compares just the numbers, or just the words, that can be gleaned from a text.
//!
//! These are the rules of Moodle VPL, so that imported cases keep their verdicts.

/// How far a fraction may be from the expected one, in proportion to it.
const CLOSENESS: f64 = 1e-4;

#[derive(Clone, Copy)]
enum Number {
    Whole(i64),
    Fraction(f64),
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

/// A run of the characters that numbers are made of counts only if it is one whole number.
fn numbers(text: &[u8]) -> Vec<Number> {
    let runs = text.split(|byte| !byte.is_ascii_digit() && !b"+-.eE".contains(byte));
    let runs = runs.filter_map(|run| str::from_utf8(run).ok());
    runs.filter_map(|run| Number::parse(run.trim_start_matches(['e', 'E']))).collect()
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        let fraction = || text.parse().ok().filter(|value: &f64| value.is_finite());
        text.parse().ok().map(Self::Whole).or_else(|| fraction().map(Self::Fraction))
    }

    /// A whole number must be written as one: `7.0` is not `7`.
    fn accepts(self, got: Self) -> bool {
        let near = |want: f64, got: f64| {
            (if want == 0.0 { got } else { (want - got) / want }).abs() < CLOSENESS
        };
        match (self, got) {
            (Self::Whole(want), Self::Whole(got)) => want == got,
            (Self::Whole(_), Self::Fraction(_)) => false,
            (Self::Fraction(want), Self::Whole(got)) => near(want, got as f64),
            (Self::Fraction(want), Self::Fraction(got)) => near(want, got),
        }
    }
}

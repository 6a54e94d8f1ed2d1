//! Compares single cells.

use std::cmp::Ordering;

use regex::regex;

use crate::kinds::call::judge::equal::Tolerance;
use crate::runtime::Value;

/// Without a tolerance in the case, floats in cells may differ by rounding errors of this size.
const RELATIVE_ERROR: f64 = 1e-9;
const ERROR_AT_ZERO: f64 = 1e-12;

#[derive(Clone, Debug)]
pub struct Cell {
    pub value: Value,
    /// The text of a CSV field that may be just text, although it reads as `value`.
    pub text: Option<String>,
    /// All of its column reads as numbers, so a string is probably not what is meant.
    pub is_doubtful: bool,
    date: Option<String>,
}

impl Cell {
    pub fn of(value: &Value) -> Self {
        let date = match value {
            Value::Str(text) | Value::Date(text) => iso_date(text),
            _ => None,
        };
        Self { value: value.clone(), text: None, is_doubtful: false, date }
    }

    /// An order in which cells that match are close together.
    pub fn order(&self, other: &Self) -> Ordering {
        let missing = self.value.is_missing().cmp(&other.value.is_missing());
        missing.then_with(|| match (&self.date, &other.date) {
            (None, None) => self.value.order(&other.value),
            (a, b) => a.cmp(b),
        })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.value.order(&other.value).is_eq()
            && self.value.kind() == other.value.kind()
            && self.text == other.text
    }
}

#[derive(Clone, Copy)]
pub struct CellRules {
    tolerance: Tolerance,
    /// The result of [`scale`] for the expected column.
    scale: f64,
    /// Also accepts what a CSV file may have meant, and any two numbers that are nearly 0.
    is_lenient: bool,
}

/// The size of the largest number, or 1 if that is less or all are 0. Rounding errors near 0 are
/// small compared with it, while very small data is not.
pub fn scale(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.map(f64::abs).filter(|size| *size > 0.0).reduce(f64::max).map_or(1.0, |it| it.min(1.0))
}

impl CellRules {
    pub fn new<'a>(tolerance: Tolerance, column: impl Iterator<Item = &'a Cell>) -> Self {
        Self { tolerance, scale: scale(column.filter_map(|it| it.value.real())), is_lenient: false }
    }

    pub fn lenient(self) -> Self {
        Self { scale: 1.0, is_lenient: true, ..self }
    }

    pub fn matches(self, expected: &Cell, actual: &Cell) -> bool {
        match (&expected.value, &actual.value) {
            (_, Value::Date(_)) if actual.date.is_some() && expected.date == actual.date => true,
            (Value::Str(text), Value::Date(own)) => {
                text == own || (self.is_lenient && may_be_date(text, actual))
            }
            (_, Value::Str(text)) if expected.text.as_ref() == Some(text) => {
                self.is_lenient || !expected.is_doubtful
            }
            // A CSV file holds a list or a dictionary as its text.
            (Value::Str(text), inner) if expected.text.is_some() && is_collection(inner) => {
                Value::parse(text).is_ok_and(|value| self.matches(&Cell::of(&value), actual))
            }
            (a, b) if a.is_missing() || b.is_missing() => a.is_missing() && b.is_missing(),
            (a, b) if let Some((a, b)) = a.items().zip(b.items()) => {
                let matches = |(a, b)| self.matches(&Cell::of(a), &Cell::of(b));
                a.len() == b.len() && a.iter().zip(b).all(matches)
            }
            (a, b) => self.tolerance.equal(a, b) || self.is_rounding_error(expected, b),
        }
    }

    fn is_rounding_error(self, cell: &Cell, actual: &Value) -> bool {
        let (options, expected) = (self.tolerance.options, &cell.value);
        let Some((a, b)) = expected.real().zip(actual.real()) else { return false };
        let allowed = (RELATIVE_ERROR * a.abs()).max(ERROR_AT_ZERO * self.scale);
        // A large whole number, or an amount of money, must still be right in its last places.
        let allowed = allowed.min(1e-4_f64.max(1e-14 * a.abs()));
        options.tolerance.or(options.relative_tolerance).is_none()
            && !matches!((expected, actual), (Value::Int(_), Value::Int(_)))
            && a.is_finite()
            && ((a - b).abs() <= allowed
                || cell
                    .text
                    .as_deref()
                    .and_then(last_digit)
                    .is_some_and(|it| (a - b).abs() <= it / 2.0))
    }
}

/// The unit of the last digit, if a spreadsheet may have rounded the number to fit its cell.
fn last_digit(text: &str) -> Option<f64> {
    const CELL_WIDTH: usize = 11;
    let found = regex!(r"^[0-9]+[.,]([0-9]+)(?:E([-+][0-9]{1,3}))?$");
    let found =
        found.captures(text.trim_start_matches('-')).filter(|it| it[0].len() >= CELL_WIDTH - 1)?;
    let exponent = found.get(2).map_or(Some(0), |it| it.as_str().parse::<i32>().ok())?;
    Some(10_f64.powi(exponent - i32::try_from(found[1].len()).ok()?))
}

fn is_collection(value: &Value) -> bool {
    value.items().is_some() || matches!(value, Value::Dict(_) | Value::Set { .. })
}

/// Whether `text` is the day of `actual` as a spreadsheet writes it, with day or month first.
fn may_be_date(text: &str, actual: &Cell) -> bool {
    let found = regex!(r"^([0-9]{1,2})[/.-]([0-9]{1,2})[/.-]((?:[0-9]{2}){1,2})\b").captures(text);
    found.zip(actual.date.as_ref().and_then(|it| it.get(..10))).is_some_and(|(found, day)| {
        let [a, b, year] = found.extract().1;
        [(a, b), (b, a)].iter().any(|(a, b)| day.ends_with(&format!("{year}-{a:0>2}-{b:0>2}")))
    })
}

/// The shortest ISO form of a date or a time, if `text` is one: `2024-01-31 09:30:00`.
pub fn iso_date(text: &str) -> Option<String> {
    text.as_bytes().get(4).filter(|byte| **byte == b'-')?;
    let pattern =
        regex!(r"(?-u)^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(\.\d+)?)?(Z|[+-]\d\d:\d\d)?$");
    let found = pattern.captures(text)?;
    let part = |at, default| found.get(at).map_or(default, |it| it.as_str());
    let fraction = part(4, "").trim_end_matches('0').trim_end_matches('.');
    let zone = part(5, "").replace('Z', "+00:00");
    let time = format!(" {}{}{fraction}{zone}", part(2, "00:00"), part(3, ":00"));
    Some(format!("{}{}", &found[1], if time == " 00:00:00" { "" } else { &time }))
}

/// A cell as a literal writes it.
pub fn plain(value: &Value) -> Value {
    let all = |items: &[Value]| items.iter().map(plain).collect();
    match value {
        Value::Single(real) => Value::Float(real.to_string().parse().unwrap_or(f64::NAN)),
        Value::Date(text) => Value::Str(iso_date(text).unwrap_or_else(|| text.clone())),
        Value::Array(items) | Value::List(items) => Value::List(all(items)),
        Value::Tuple(items) => Value::Tuple(all(items)),
        _ => value.clone(),
    }
}

/// A cell as a failure shows it.
pub fn shown(value: &Value) -> String {
    if value.is_missing() && value.real().is_some() {
        "nan".into()
    } else {
        plain(value).to_string()
    }
}

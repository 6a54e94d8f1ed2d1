//! Finds the arrays and tables in a returned value, and compares each with its part of the expected one.

use std::mem::discriminant;

use super::csv::Csv;
use super::grid::{Mismatch, Rules};
use super::layout::{self, Reading};
use super::record::literal;
use crate::compare::pairing;
use crate::model::{Evidence, Failure, Role};
use crate::runtime::Value;
use crate::runtime::value::by_key;

/// How two values differ.
pub enum Found {
    /// Outside any array or table.
    Plain,
    Table(Mismatch),
}

/// `None` if the values match.
pub fn compare(rules: Rules, expected: &Value, actual: &Value) -> Option<Found> {
    Walk { rules, is_outermost: true }.compare(expected, actual, "")
}

pub fn compare_file(rules: Rules, expected: &Csv, actual: &Value) -> Option<Mismatch> {
    let reading = match (actual, actual.items()) {
        (Value::Frame(frame), _) => layout::of_csv_frame(expected, frame),
        (_, Some(items)) => layout::of_csv_array(expected, items),
        _ => Err(wrong_kind(actual, "a table")),
    };
    let is_column = actual.items().is_some_and(|items| layout::shape(items)[1..] == [1]);
    best(rules, vec![reading]).or_else(|| {
        let doubt = "the array has a second axis of length 1, which a CSV file can't show";
        is_column.then(|| Mismatch {
            failure: Failure::new("returned the wrong shape"),
            doubt: Some(doubt),
        })
    })
}

#[derive(Clone, Copy)]
struct Walk {
    rules: Rules,
    /// Whether no list is around the value. Only such a list has rows whose order may differ.
    is_outermost: bool,
}

impl Walk {
    /// `path` leads to the values, as in `[1]['total']`.
    fn compare(self, expected: &Value, actual: &Value, path: &str) -> Option<Found> {
        let Self { rules, is_outermost } = self;
        let has_rows = rules.any_order && is_outermost;
        let is_same_type =
            rules.tolerance.tuple_or_list || discriminant(expected) == discriminant(actual);
        let is_list = matches!(expected, Value::List(_));
        let readings = match (expected, actual) {
            (_, Value::Frame(frame)) => layout::of_frame(expected, frame),
            (_, Value::Array(items)) => {
                let wanted = expected.sequence().filter(|_| is_list || is_same_type);
                Vec::from_iter(wanted.map(|wanted| layout::of_array(wanted, items)))
            }
            (Value::Dict(a), Value::Dict(b)) if a.len() == b.len() => {
                return by_key(a).into_iter().zip(by_key(b)).find_map(|(a, b)| {
                    let path = format!("{path}[{}]", a.0);
                    let is_same_key = a.0.order(&b.0).is_eq();
                    if is_same_key { self.compare(&a.1, &b.1, &path) } else { Some(Found::Plain) }
                });
            }
            _ => {
                let inner = Self { is_outermost: is_outermost && !is_list, ..self };
                return match expected.sequence().zip(actual.sequence()).filter(|_| is_same_type) {
                    Some((a, b)) if has_rows && is_list => inner.in_any_order(a, b),
                    Some((a, b)) if a.len() == b.len() && (has_rows || actual.has_table()) => {
                        let part = |at| inner.compare(&a[at], &b[at], &format!("{path}[{at}]"));
                        (0..a.len()).find_map(part)
                    }
                    _ => (!rules.tolerance.equal(expected, actual)).then_some(Found::Plain),
                };
            }
        };
        let mut mismatch = match readings.is_empty() {
            true => other_kind(expected, actual).into(),
            false => best(rules, readings)?,
        };
        let part = (!path.is_empty()).then(|| Evidence::text("Part of the value", path));
        mismatch.failure.evidence.splice(0..0, part);
        Some(Found::Table(mismatch))
    }

    fn in_any_order(self, expected: &[Value], actual: &[Value]) -> Option<Found> {
        let [want, got] = [expected, actual].map(|items| {
            let mut sorted = Vec::from_iter(items);
            sorted.sort_by(|a, b| a.order(b));
            sorted
        });
        let matches = |a: &&Value, b: &&Value| self.compare(a, b, "").is_none();
        let left = pairing::pair(&want, &got, |a, b| a.order(b).is_eq(), matches);
        let mut failure = Failure::new("returned the wrong value")
            .advise("The items may come in any order, but each as often as it is expected.");
        let extra = if left.is_partial { "Some returned items" } else { "Extra items" };
        let parts = [("Missing items", &left.expected, want), (extra, &left.actual, got)];
        for (label, positions, items) in parts.into_iter().filter(|it| !it.1.is_empty()) {
            let lines = String::from_iter(positions.iter().map(|&at| format!("{}\n", items[at])));
            failure.evidence.push(Evidence::text(label, lines));
        }
        (!left.is_empty()).then(|| Found::Table(failure.into()))
    }
}

/// `None` if any reading matches, and otherwise the mismatch of the first.
fn best(rules: Rules, readings: Vec<Reading>) -> Option<Mismatch> {
    let mismatch = |reading: Reading| match reading {
        Ok(grid) => grid.mismatch(rules),
        Err(failure) => Some(failure.into()),
    };
    readings.into_iter().map(mismatch).collect::<Option<Vec<_>>>()?.into_iter().next()
}

fn other_kind(expected: &Value, actual: &Value) -> Failure {
    let kind = match (expected, actual) {
        (Value::List(_), Value::Frame(_)) => "a Series or a list",
        (Value::Dict(_), Value::Frame(_)) => "a Series or a dictionary",
        _ => expected.kind(),
    };
    let mut failure = wrong_kind(actual, kind);
    failure.evidence.insert(0, Evidence::text("Expected", expected.to_string()));
    failure
}

fn wrong_kind(actual: &Value, expected: &str) -> Failure {
    let cause = match actual {
        Value::None => "returned nothing".to_owned(),
        _ => format!("returned {} in place of {expected}", actual.kind()),
    };
    Failure::new(cause).show(Evidence::text(Role::Returned, literal(actual, false).to_string()))
}

//! Writes a returned value as a literal, or as a CSV file.

use super::cell::plain;
use super::csv;
use super::layout::{has_row_numbers, label, label_text, shape};
use crate::runtime::Value;
use crate::runtime::value::{Column, Frame};

/// A dictionary has no order, so a Series becomes one only if its rows may come in `any_order`.
pub fn literal(value: &Value, any_order: bool) -> Value {
    let inner = |value| literal(value, any_order);
    match value {
        Value::List(items) => Value::List(items.iter().map(inner).collect()),
        Value::Tuple(items) => Value::Tuple(items.iter().map(inner).collect()),
        Value::Dict(all) => {
            Value::Dict(all.iter().map(|it| (it.0.clone(), inner(&it.1))).collect())
        }
        Value::Frame(frame) if frame.is_series => series(frame, any_order),
        Value::Frame(frame) => {
            let columns = named_columns(frame);
            let list = |cells: &[Value]| Value::List(cells.iter().map(plain).collect());
            let entries = columns.iter().map(|(name, it)| (plain(name), list(&it.cells)));
            match Value::dict(entries.collect()) {
                Value::Dict(entries) if entries.len() == columns.len() => Value::Dict(entries),
                // Two columns have the same name.
                _ => Value::List(rows(frame).map(|row| list(&row)).collect()),
            }
        }
        _ => plain(value),
    }
}

fn series(frame: &Frame, any_order: bool) -> Value {
    let values = frame.columns[0].cells.iter().map(plain);
    if has_row_numbers(frame) {
        return Value::List(values.collect());
    }
    let pairs = Vec::from_iter((0..frame.rows()).map(|at| plain(&label(frame, at))).zip(values));
    match Value::dict(pairs.clone()) {
        Value::Dict(entries) if any_order && entries.len() == pairs.len() => Value::Dict(entries),
        _ => Value::List(pairs.into_iter().map(|(a, b)| Value::Tuple(vec![a, b])).collect()),
    }
}

/// `None` unless the value is a table, or an array or a list with one or two axes.
pub fn csv_text(value: &Value) -> Option<String> {
    if let Value::Frame(frame) = value {
        return Some(csv::write(rows(frame)));
    }
    let items = value.items()?;
    match shape(items).len() {
        1 => Some(csv::write(items.iter().map(|item| vec![item.clone()]))),
        2 => Some(csv::write(items.iter().filter_map(|row| Some(row.items()?.to_vec())))),
        _ => None,
    }
}

/// The names of the columns, and then each row.
fn rows(frame: &Frame) -> impl Iterator<Item = Vec<Value>> {
    let columns = named_columns(frame);
    let header = columns.iter().map(|(name, _)| Value::Str(label_text(name))).collect();
    let row = move |at: usize| columns.iter().map(|(_, it)| it.cells[at].clone()).collect();
    [header].into_iter().chain((0..frame.rows()).map(row))
}

/// The index levels, unless they are row numbers, and the columns.
fn named_columns(frame: &Frame) -> Vec<(Value, &Column)> {
    let is_taken = |name: &Value| frame.columns.iter().any(|it| it.name.order(name).is_eq());
    let mut all = Vec::new();
    for (at, level) in frame.index.iter().enumerate().filter(|_| !has_row_numbers(frame)) {
        let name = match level.name.is_missing() || is_taken(&level.name) {
            true if frame.index.len() == 1 && !is_taken(&"index".into()) => "index".into(),
            true => Value::Str(format!("level_{at}")),
            false => level.name.clone(),
        };
        all.push((name, level));
    }
    for column in &frame.columns {
        all.push((
            if column.name.is_missing() { "value".into() } else { column.name.clone() },
            column,
        ));
    }
    all
}

//! Lines up a returned array or table with an expected literal or CSV file.

use regex::regex;

use super::cell::{Cell, iso_date, plain};
use super::csv::Csv;
use super::grid::{Grid, Row};
use crate::model::text::listed;
use crate::model::{Evidence, Failure, Role};
use crate::runtime::Value;
use crate::runtime::value::{Column, Frame};

/// How many names of columns a failure lists.
const NAMES_SHOWN: usize = 12;

/// One way to read the expected value, or why the returned one can't be compared with it.
pub type Reading = Result<Grid, Failure>;
/// An expected column, with its name.
type Named = (Value, Vec<Cell>);

/// The ways to read `expected` as `frame`, the likeliest first. There may be none.
pub fn of_frame(expected: &Value, frame: &Frame) -> Vec<Reading> {
    match expected {
        Value::List(rows) if rows.is_empty() => {
            let all = frame.columns.iter().chain(&frame.index[..1]);
            vec![Ok(side_by_side(all.map(|column| (Vec::new(), column)).collect()))]
        }
        Value::List(items) if frame.is_series => {
            let values = side_by_side(vec![(cells(items), &frame.columns[0])]);
            let flat = |pair: &Value| match pair.sequence()? {
                [Value::Tuple(label), value] if frame.index.len() > 1 => {
                    Some(cells(label.iter().chain([value])))
                }
                row => Some(cells(row)),
            };
            let pairs = items.iter().map(flat).collect::<Option<Vec<Row>>>();
            let pairs = pairs.and_then(|rows| by_position(&rows, &with_index(frame)));
            pairs.into_iter().chain([values]).map(Ok).collect()
        }
        Value::Dict(entries) if frame.is_series => {
            let (labels, values) = (entries.iter().map(|it| &it.0), entries.iter().map(|it| &it.1));
            let columns = side_by_side(vec![(cells(values), &frame.columns[0])]);
            vec![Ok(by_label(columns, cells(labels), frame))]
        }
        Value::Dict(entries) => Vec::from_iter(of_columns(entries, frame)),
        Value::List(rows) if matches!(rows[0], Value::Dict(_)) => {
            Vec::from_iter(transposed(rows.iter()).map(|columns| by_name(columns, frame)))
        }
        Value::List(rows) => of_rows(rows, frame),
        _ => Vec::new(),
    }
}

/// A dictionary of columns, each of them a list or a dictionary by label.
fn of_columns(entries: &[(Value, Value)], frame: &Frame) -> Option<Reading> {
    let column = |(name, list): &(Value, Value)| Some((name.clone(), cells(list.sequence()?)));
    if let Some(columns) = entries.iter().map(column).collect::<Option<Vec<_>>>() {
        let is_even = columns.iter().all(|it| it.1.len() == columns[0].1.len());
        return is_even.then(|| by_name(columns, frame));
    }
    let (labels, rows): (Vec<_>, Vec<_>) =
        transposed(entries.iter().map(|it| &it.1))?.into_iter().unzip();
    let names = entries.iter().map(|it| it.0.clone());
    let grid = by_name(names.zip(columns_of(&rows, entries.len())).collect(), frame);
    Some(grid.map(|grid| by_label(grid, cells(&labels), frame)))
}

/// A list of rows, which may start with the names of the columns, and may include the index.
fn of_rows(rows: &[Value], frame: &Frame) -> Vec<Reading> {
    let rows = rows.iter().map(|row| row.sequence().map(cells)).collect::<Option<Vec<Row>>>();
    let Some(rows) = rows.filter(|all| all.iter().all(|row| row.len() == all[0].len())) else {
        return Vec::new();
    };
    let names = rows[0].iter().map(|cell| cell.value.clone());
    let has_header = rows[0].iter().all(|cell| cell.value.text().is_some());
    let named = names.zip(columns_of(&rows[1..], rows[0].len()));
    let named = has_header.then(|| by_name(named.collect(), frame).ok()).flatten();
    let own = by_position(&rows, &Vec::from_iter(&frame.columns));
    let indexed = by_position(&rows, &with_index(frame)).filter(|_| !has_row_numbers(frame));
    let shape = wrong_shape(&[rows.len(), rows[0].len()], &[frame.rows(), frame.columns.len()]);
    [named, own, indexed].into_iter().flatten().map(Ok).chain([Err(shape)]).collect()
}

/// A CSV file's first row names the columns. A first column of row numbers is left out.
pub fn of_csv_frame(csv: &Csv, frame: &Frame) -> Reading {
    let rows = without_empty_rows(csv, 1, frame.rows());
    let names = csv.header.iter().map(|name| Value::from(name.as_str()));
    let mut columns = Vec::from_iter(names.zip(columns_of(rows, csv.header.len())));
    let is_number = |cell: &Cell| label_text(&cell.value).parse::<u64>().is_ok();
    let is_unnamed = |at: usize| csv.header.get(at).is_some_and(|name| is_blank(name));
    let has_numbers = columns.len() > 1 && columns[0].1.iter().all(is_number);
    let is_label = is_unnamed(1) || (frame.is_series && is_count(&columns[columns.len() - 1].0));
    if is_unnamed(0) && has_numbers && !is_label {
        columns.remove(0);
    }
    if !frame.is_series {
        return by_name(columns, frame);
    }
    // The name of a Series depends on how it was computed.
    let own = if columns.len() == 1 { vec![&frame.columns[0]] } else { with_index(frame) };
    if own.len() != columns.len() {
        let own = Vec::from_iter(own.iter().map(|it| &it.name));
        return Err(wrong_columns(&Vec::from_iter(columns.iter().map(|it| &it.0)), &own));
    }
    Ok(side_by_side(columns.into_iter().map(|it| it.1).zip(own).collect()))
}

/// For an array, a CSV file has a header only if that is text above numbers.
pub fn of_csv_array(csv: &Csv, actual: &[Value]) -> Reading {
    let is_text = |cell: &Cell| cell.value.text().is_some();
    let has_numbers = csv.rows.iter().flatten().any(|cell| cell.value.real().is_some());
    let has_header = csv.rows[0].iter().all(is_text) && has_numbers;
    let (rows, shape) = (without_empty_rows(csv, has_header.into(), actual.len()), shape(actual));
    match (rows, csv.header.len()) {
        ([row], 2..) if shape.len() == 1 => {
            of_cells(row.iter().map(|it| vec![it.clone()]).collect(), &[row.len()], actual)
        }
        (_, 1) if shape.len() == 1 => of_cells(rows.to_vec(), &[rows.len()], actual),
        (_, width) => of_cells(rows.to_vec(), &[rows.len(), width], actual),
    }
}

pub fn of_array(expected: &[Value], actual: &[Value]) -> Reading {
    let shape = shape(expected);
    of_cells(expected.iter().map(|it| flatten(it, shape.len() - 1)).collect(), &shape, actual)
}

fn of_cells(expected: Vec<Row>, wanted: &[usize], actual: &[Value]) -> Reading {
    let own = shape(actual);
    let inner = if expected.is_empty() { &own } else { wanted };
    if !expected.is_empty() && !actual.is_empty() && wanted[1..] != own[1..] {
        return Err(wrong_shape(wanted, &own));
    }
    let place = |at: usize| {
        let position = |axis: usize| at / inner[axis + 1..].iter().product::<usize>() % inner[axis];
        let text =
            Vec::from_iter((1..inner.len()).map(|axis| position(axis).to_string())).join(", ");
        if inner.len() > 2 { format!("[{text}]") } else { text }
    };
    let headings = (0..inner[1..].iter().product()).map(place).collect();
    let actual = actual.iter().map(|it| flatten(it, inner.len() - 1)).collect();
    Ok(Grid { headings, expected, actual, is_by_label: false })
}

/// The length of each axis, as far as all lists at one depth are equally long.
pub fn shape(items: &[Value]) -> Vec<usize> {
    let (mut shape, mut level) = (vec![items.len()], Vec::from_iter(items));
    while let Some(lists) = level.iter().map(|it| it.items()).collect::<Option<Vec<_>>>()
        && let Some(first) = lists.first()
        && lists.iter().all(|list| list.len() == first.len())
    {
        shape.push(first.len());
        level = lists.into_iter().flatten().collect();
    }
    shape
}

fn flatten(value: &Value, depth: usize) -> Row {
    match value.items().filter(|_| depth > 0) {
        Some(items) => items.iter().flat_map(|item| flatten(item, depth - 1)).collect(),
        None => vec![Cell::of(value)],
    }
}

/// Whether the index only numbers the rows, as it does after filtering or sorting.
pub fn has_row_numbers(frame: &Frame) -> bool {
    let is_counted = frame.is_series && is_count(&frame.columns[0].name);
    matches!(&frame.index[..], [Column { name: Value::None, cells }]
        if !is_counted && cells.iter().all(|cell| cell.index().is_some()))
}

/// The names that `value_counts` gives.
fn is_count(name: &Value) -> bool {
    matches!(name.text(), Some("count" | "proportion"))
}

/// Finds each expected column among the columns or the index levels. The order does not matter,
/// and neither do the levels that are not expected.
fn by_name(expected: Vec<Named>, frame: &Frame) -> Reading {
    let (mut columns, mut levels) = (Vec::from_iter(&frame.columns), Vec::from_iter(&frame.index));
    fn take<'a>(from: &mut Vec<&'a Column>, test: impl Fn(&Column) -> bool) -> Option<&'a Column> {
        from.iter().position(|it| test(it)).map(|at| from.remove(at))
    }
    let mut found = Vec::from_iter(expected.iter().map(|(name, _)| {
        let is_named = |it: &Column| !it.name.is_missing() && is_same_label(name, &it.name);
        take(&mut columns, is_named).or_else(|| take(&mut levels, is_named))
    }));
    let is_numbered = has_row_numbers(frame);
    for ((name, _), slot) in expected.iter().zip(&mut found).filter(|(_, slot)| slot.is_none()) {
        let name = label_text(name);
        *slot = match is_blank(&name) || regex!("^(index|level_[0-9]+)$").is_match(&name) {
            true if is_numbered && !columns.is_empty() => take(&mut columns, |_| true),
            true => take(&mut levels, |_| true),
            false => take(&mut levels, |level| level.name.is_missing() && !is_numbered),
        };
    }
    match found.into_iter().collect::<Option<Vec<_>>>().filter(|_| columns.is_empty()) {
        Some(found) => Ok(side_by_side(expected.into_iter().map(|it| it.1).zip(found).collect())),
        None => {
            let names = Vec::from_iter(expected.iter().map(|it| &it.0));
            let is_expected = |it: &&Column| names.iter().any(|name| is_same_label(name, &it.name));
            let own = frame.index.iter().filter(is_expected).chain(&frame.columns);
            Err(wrong_columns(&names, &Vec::from_iter(own.map(|it| &it.name))))
        }
    }
}

fn by_position(rows: &[Row], columns: &[&Column]) -> Option<Grid> {
    rows.iter().all(|row| row.len() == columns.len()).then(|| {
        let expected = columns_of(rows, columns.len());
        side_by_side(expected.into_iter().zip(columns.iter().copied()).collect())
    })
}

/// Puts the labels before the rows. The label in an index with several levels is a tuple.
fn by_label(mut grid: Grid, labels: Vec<Cell>, frame: &Frame) -> Grid {
    grid.headings.insert(0, "(label)".to_owned());
    grid.expected.iter_mut().zip(labels).for_each(|(row, label)| row.insert(0, label));
    for (at, row) in grid.actual.iter_mut().enumerate() {
        row.insert(0, Cell::of(&label(frame, at)));
    }
    Grid { is_by_label: true, ..grid }
}

pub fn label(frame: &Frame, row: usize) -> Value {
    match &frame.index[..] {
        [only] => only.cells[row].clone(),
        levels => Value::Tuple(levels.iter().map(|level| level.cells[row].clone()).collect()),
    }
}

/// The expected columns are equally long.
fn side_by_side(pairs: Vec<(Vec<Cell>, &Column)>) -> Grid {
    let heading =
        |name: &Value| if name.is_missing() { String::new() } else { plain(name).to_string() };
    let (want, got) = pairs.first().map_or((0, 0), |(a, b)| (a.len(), b.cells.len()));
    Grid {
        headings: pairs.iter().map(|(_, column)| heading(&column.name)).collect(),
        expected: (0..want).map(|at| pairs.iter().map(|it| it.0[at].clone()).collect()).collect(),
        actual: (0..got).map(|at| cells(pairs.iter().map(|it| &it.1.cells[at]))).collect(),
        is_by_label: false,
    }
}

fn with_index(frame: &Frame) -> Vec<&Column> {
    frame.index.iter().chain(&frame.columns).collect()
}

fn cells<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<Cell> {
    values.into_iter().map(Cell::of).collect()
}

fn columns_of(rows: &[Row], width: usize) -> Vec<Vec<Cell>> {
    (0..width).map(|at| rows.iter().map(|row| row[at].clone()).collect()).collect()
}

/// For each key of some dictionaries, its value in each of them.
fn transposed<'a>(all: impl ExactSizeIterator<Item = &'a Value>) -> Option<Vec<Named>> {
    let (mut named, length) = (Vec::<Named>::new(), all.len());
    for (at, dictionary) in all.enumerate() {
        let Value::Dict(entries) = dictionary else { return None };
        for (position, (key, value)) in entries.iter().enumerate() {
            let is_key =
                |other: &usize| named.get(*other).is_some_and(|it| it.0.order(key).is_eq());
            let slot = [position].into_iter().chain(0..named.len()).find(is_key);
            let slot = slot.unwrap_or_else(|| {
                named.push((key.clone(), vec![Cell::of(&Value::None); length]));
                named.len() - 1
            });
            named[slot].1[at] = Cell::of(value);
        }
    }
    Some(named)
}

/// The rows after the first `skipped`. Empty ones at the end count only if they are `needed`.
fn without_empty_rows(csv: &Csv, skipped: usize, needed: usize) -> &[Row] {
    let rows = &csv.rows[skipped..];
    &rows[..needed.clamp(rows.len() - csv.empty_rows, rows.len())]
}

/// What pandas writes, and reads back, for an index with no name.
fn is_blank(name: &str) -> bool {
    name.trim().is_empty() || name.starts_with("Unnamed: ")
}

/// A name as a CSV file's header has it.
pub fn label_text(name: &Value) -> String {
    match plain(name) {
        Value::Str(text) => iso_date(&text).unwrap_or(text),
        other => other.to_string(),
    }
}

fn is_same_label(a: &Value, b: &Value) -> bool {
    a.order(b).is_eq() || label_text(a) == label_text(b)
}

fn wrong_shape(expected: &[usize], actual: &[usize]) -> Failure {
    let text = |shape: &[usize]| Value::Tuple(shape.iter().map(|&it| it.into()).collect());
    let text = format!("expected {}, returned {}", text(expected), text(actual));
    Failure::new("returned the wrong shape").show(Evidence::text("Shape", text))
}

fn wrong_columns(expected: &[&Value], actual: &[&Value]) -> Failure {
    let list = |names: &[&Value], except: &[&Value]| {
        let names = names.iter().filter(|it| !except.iter().any(|other| is_same_label(it, other)));
        let names = Vec::from_iter(names.map(|name| plain(name).to_string()));
        listed(names.iter().map(String::as_str), NAMES_SHOWN)
    };
    let parts = [
        ("Missing columns".to_owned(), list(expected, actual)),
        ("Extra columns".to_owned(), list(actual, expected)),
        ("Expected".to_owned(), list(expected, &[])),
        (Role::Returned.into(), list(actual, &[])),
    ];
    let parts = parts.into_iter().filter(|(_, names)| !names.is_empty());
    let evidence = parts.map(|(label, names)| Evidence::text(label, names)).collect();
    Failure { evidence, ..Failure::new("returned the wrong columns") }
}

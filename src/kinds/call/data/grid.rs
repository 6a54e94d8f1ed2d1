//! Compares two sets of rows that have the same columns, and shows their first difference.

use std::cmp::Ordering;

use unicode_width::UnicodeWidthStr;

use super::cell::{Cell, CellRules, shown};
use crate::compare::pairing;
use crate::kinds::call::judge::equal::Tolerance;
use crate::model::text::count;
use crate::model::{Evidence, Failure, Role};

const ROWS_SHOWN: usize = 5;
const COLUMNS_SHOWN: usize = 6;
const CELL_WIDTH: usize = 24;

pub type Row = Vec<Cell>;

/// What a case accepts in addition to equal values.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    pub tolerance: Tolerance,
    pub any_order: bool,
}

pub struct Mismatch {
    pub failure: Failure,
    /// Why the result may still be right.
    pub doubt: Option<&'static str>,
}

impl From<Failure> for Mismatch {
    fn from(failure: Failure) -> Self {
        Self { failure, doubt: None }
    }
}

/// The expected and the returned rows, with their columns in the same order.
pub struct Grid {
    /// An empty one is not named, as in an array with one axis.
    pub headings: Vec<String>,
    pub expected: Vec<Row>,
    pub actual: Vec<Row>,
    /// The first cell of each row is its label, so their order does not matter.
    pub is_by_label: bool,
}

impl Grid {
    pub fn mismatch(&self, rules: Rules) -> Option<Mismatch> {
        let any_order = rules.any_order || self.is_by_label;
        let column =
            |at| CellRules::new(rules.tolerance, self.expected.iter().map(|row: &Row| &row[at]));
        let cells: &[CellRules] = &Vec::from_iter((0..self.headings.len()).map(column));
        let place = self.first_difference(cells, any_order)?;
        let is_even = self.expected.len() == self.actual.len();
        let mut failure = self.failure(cells, place, any_order);
        if is_even && !any_order && self.first_difference(cells, true).is_none() {
            failure.cause = "returned the right rows in the wrong order".to_owned();
        }
        let lenient = Vec::from_iter(cells.iter().map(|it| it.lenient()));
        let is_doubtful = is_even && self.first_difference(&lenient, any_order).is_none();
        let doubt = "the result differs only in numbers very near 0, or in whether a field of the \
                     CSV file is text";
        Some(Mismatch { failure, doubt: is_doubtful.then_some(doubt) })
    }

    /// An expected row and the returned one that differs from it. Either may be absent.
    fn first_difference(
        &self,
        cells: &[CellRules],
        any_order: bool,
    ) -> Option<(Option<usize>, Option<usize>)> {
        let Self { expected, actual, .. } = self;
        let matches = |a: &Row, b: &Row| each_matches(cells, a, b).all(|it| it);
        let same = expected.iter().zip(actual).take_while(|(a, b)| matches(a, b)).count();
        if same == expected.len().max(actual.len()) {
            return None;
        } else if !any_order {
            let row = |rows: &[Row]| (same < rows.len()).then_some(same);
            return Some((row(expected), row(actual)));
        }
        let (want, got) = (sorted(expected), sorted(actual));
        let is_repeat = |a: &usize, b: &usize| {
            expected[*a].iter().zip(&expected[*b]).all(|(a, b)| a.is_same(b))
        };
        let left =
            pairing::pair(&want, &got, is_repeat, |a, b| matches(&expected[*a], &actual[*b]));
        let extra = left.actual.iter().map(|&at| got[at]);
        let Some(row) = left.expected.iter().map(|&at| want[at]).min() else {
            return extra.min().map(|row| (None, Some(row)));
        };
        // The most similar row, by its label if it has one.
        let likeness = |other: &usize| {
            let equal = Vec::from_iter(each_matches(cells, &expected[row], &actual[*other]));
            (equal.iter().filter(|it| **it).count(), equal, std::cmp::Reverse(*other))
        };
        Some((Some(row), extra.max_by_key(likeness)))
    }

    fn failure(
        &self,
        cells: &[CellRules],
        (want, got): (Option<usize>, Option<usize>),
        any_order: bool,
    ) -> Failure {
        let pair = want.zip(got).map(|(want, got)| (&self.expected[want], &self.actual[got]));
        let column = pair.and_then(|(a, b)| each_matches(cells, a, b).position(|it| !it));
        let mut failure = Failure::new(match self.actual.len().cmp(&self.expected.len()) {
            Ordering::Less => "returned too few rows",
            Ordering::Greater => "returned too many rows",
            Ordering::Equal => "a cell has the wrong value",
        });
        if self.expected.len() != self.actual.len() {
            let (want, got) = (count(self.expected.len(), "row"), self.actual.len());
            failure =
                failure.show(Evidence::text("Size", format!("expected {want}, returned {got}")));
        }
        let text = match (pair.zip(column), want, got) {
            (Some(((a, b), at)), _, Some(row)) => {
                let heading = Some(&self.headings[at]).filter(|it| !it.is_empty());
                let column = heading.map(|it| format!(", column {it}")).unwrap_or_default();
                let (a, b) = (&a[at].value, &b[at].value);
                if a.text().is_some() != b.text().is_some() && a.real().or(b.real()).is_some() {
                    failure.advice = Some("A string, shown in quotes, is not a number.".to_owned());
                }
                format!("row {row}{column}: expected {}, returned {}", shown(a), shown(b))
            }
            (_, Some(row), _) => format!("the expected row {row} is missing"),
            (.., row) => format!("row {} is not expected", row.unwrap_or_default()),
        };
        let order = if any_order { ", and may be in any order" } else { "" };
        let text = format!("{text}\n(rows count from 0{order})");
        let column = column.unwrap_or(0);
        let table = |rows, marked| self.excerpt(rows, marked, column);
        (failure.show(Evidence::text("First difference", text)))
            .show(Evidence::text("Expected", table(&self.expected, want)))
            .show(Evidence::text(Role::Returned, table(&self.actual, got)))
    }

    /// The rows around the `marked` one, or else the last rows.
    fn excerpt(&self, rows: &[Row], marked: Option<usize>, column: usize) -> String {
        if rows.is_empty() {
            return "(no rows)".to_owned();
        }
        let around = |at: usize, most: usize, all: usize| {
            let start = at.saturating_sub(most / 2).min(all.saturating_sub(most));
            start..all.min(start + most)
        };
        let numbers = around(marked.unwrap_or(rows.len()), ROWS_SHOWN, rows.len());
        let columns = around(column, COLUMNS_SHOWN, self.headings.len());
        let line = |start: String, cell: &dyn Fn(usize) -> String| {
            let before = (columns.start > 0).then(|| "…".to_owned());
            let after = (columns.end < self.headings.len()).then(|| "…".to_owned());
            let cells = columns.clone().map(|at| shortened(cell(at)));
            Vec::from_iter([start].into_iter().chain(before).chain(cells).chain(after))
        };
        let mut lines = vec![line(String::new(), &|at| self.headings[at].clone())];
        lines.retain(|_| self.headings.iter().any(|it| !it.is_empty()));
        for number in numbers.clone() {
            let mark = if marked == Some(number) { ">" } else { " " };
            lines.push(line(format!("{mark} {number}"), &|at| shown(&rows[number][at].value)));
        }
        let pad = |(at, cell): (usize, &String)| {
            let width = lines.iter().map(|line| line[at].width()).max().unwrap_or(0);
            format!("{cell}{}", " ".repeat(width - cell.width() + 2))
        };
        let join = |line: &Vec<String>| String::from_iter(line.iter().enumerate().map(pad));
        let mut text = Vec::from_iter(lines.iter().map(|line| join(line).trim_end().to_owned()));
        text.extend((numbers.len() < rows.len()).then(|| format!("({} rows in all)", rows.len())));
        text.join("\n")
    }
}

fn each_matches(cells: &[CellRules], a: &Row, b: &Row) -> impl Iterator<Item = bool> {
    cells.iter().zip(a.iter().zip(b)).map(|(rules, (a, b))| rules.matches(a, b))
}

fn sorted(rows: &[Row]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..rows.len());
    order.sort_by(|&a, &b| {
        let mut cells = rows[a].iter().zip(&rows[b]).map(|(a, b)| a.order(b));
        cells.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    });
    order
}

fn shortened(text: String) -> String {
    match text.char_indices().nth(CELL_WIDTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

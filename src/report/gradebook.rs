//! The gradebook: a row for each student and a column for each item.

use std::io::{self, Write};

use crate::model::{GradeStatus, Points, Results, Student};

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    Number(Points),
    /// Not known yet. This is different from 0.
    Blank,
}

/// The header row, then one row for each student. A total is blank until it is final.
pub fn rows(results: &Results) -> impl Iterator<Item = Vec<Cell>> {
    let rubric = &results.rubric;
    let has_letters = !rubric.letters.is_empty();
    let mut fixed = vec!["id", "name", "status", "score", "max"];
    fixed.extend(has_letters.then_some("letter"));
    fixed.extend(["late_days", "adjustments"]);
    let items = rubric.items.iter().map(|item| match fixed.contains(&item.id.as_str()) {
        true => format!("item:{}", item.id),
        false => item.id.to_string(),
    });
    let header = fixed.iter().map(|&name| name.to_owned()).chain(items).map(Cell::Text).collect();
    let max = rubric.max.round(rubric.decimals);
    let row = move |Student { record, grade }: &Student| {
        let text = |text: &Option<String>| text.clone().map_or(Cell::Blank, Cell::Text);
        let number = |number: Option<Points>| number.map_or(Cell::Blank, Cell::Number);
        let mut row = vec![
            Cell::Text(record.who.id.to_string()),
            text(&record.who.name),
            Cell::Text(grade.status.name().to_owned()),
            number((grade.status == GradeStatus::Graded).then(|| grade.score.clone())),
            Cell::Number(max.clone()),
        ];
        row.extend(has_letters.then(|| text(&grade.letter)));
        row.push(Cell::Number(i64::from(grade.late_days).into()));
        row.push(Cell::Number(grade.adjustments.iter().map(|it| &it.marks).sum()));
        let items = grade.items.iter().take(rubric.items.len());
        row.extend(items.map(|item| number(item.score.clone())));
        row
    };
    [header].into_iter().chain(results.students.iter().map(row))
}

/// The gradebook as UTF-8 CSV.
pub fn write(results: &Results, out: impl Write) -> io::Result<()> {
    let mut sheet = csv::Writer::from_writer(out);
    for row in rows(results) {
        sheet.write_record(row.into_iter().map(|cell| match cell {
            Cell::Text(text) => escape_formula(&text),
            Cell::Number(number) => number.to_string(),
            Cell::Blank => String::new(),
        }))?;
    }
    sheet.flush()
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
pub fn escape_formula(text: &str) -> String {
    let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let risky = text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(signs);
    format!("{}{text}", if risky { "'" } else { "" })
}

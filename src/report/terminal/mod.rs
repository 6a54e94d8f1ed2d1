//! Results as text for a terminal. Colour only repeats what the words say, and the
//! printer drops it where there is no terminal.

mod class;
mod evidence;
mod moved;
mod submission;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

pub use class::class;
pub use evidence::{counterexample, exhibit, failure};
pub use moved::moved;
pub use submission::{Detail, submission};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const OPEN: Style = AnsiColor::Yellow.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Moves every line right, and ends the last.
pub fn indent(text: &str, by: usize) -> String {
    let line = |line: &str| match line {
        "" => "\n".to_owned(),
        _ => format!("{:by$}{line}\n", ""),
    };
    text.lines().map(line).collect()
}

/// Lines up the columns of `rows`. The last cell of a row may be of any length.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |cell: &String| anstream::adapter::strip_str(cell).map(str::width).sum::<usize>();
    let widest = |column: usize| {
        let inner = rows.iter().filter(|row| column + 1 < row.len());
        inner.map(|row| width(&row[column])).max().unwrap_or(0)
    };
    let widths: Vec<usize> =
        (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(widest).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).map(|(cell, room)| match room {
            0 => cell.clone(),
            _ => format!("{cell}{:1$}", "", room.saturating_sub(width(cell)) + 2),
        });
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// "a, b, c and 4 more".
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>, most: usize) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(most).map(crate::model::text::one_line).collect();
    match names.count() {
        0 => first.join(", "),
        rest => format!("{} and {rest} more", first.join(", ")),
    }
}

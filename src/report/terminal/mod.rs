//! Results as terminal text. Colour carries no information of its own, because it is removed
//! when the output is not a terminal.

mod class;
mod evidence;
mod regrade;
mod submission;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::model::{Grade, GradeStatus};

pub use class::class;
pub use evidence::{counterexample, evidence, failure, whole_transcript};
pub use regrade::regrade;
pub use submission::{Detail, feedback, submission};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const OPEN: Style = AnsiColor::Yellow.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

fn total_text(grade: &Grade) -> String {
    match grade.status {
        GradeStatus::Graded => grade.score.to_string(),
        GradeStatus::NeedsReview => format!("{} so far", grade.score),
        GradeStatus::NotGraded => "not graded".to_owned(),
    }
}

/// Indents every line, and ends the last with a line feed.
pub fn indent(text: &str, by: usize) -> String {
    let line = |line: &str| match line {
        "" => "\n".to_owned(),
        _ => format!("{:by$}{line}\n", ""),
    };
    text.lines().map(line).collect()
}

/// Aligns the columns of `rows`. The last cell of a row may be of any length.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |cell: &String| anstream::adapter::strip_str(cell).map(str::width).sum::<usize>();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate().rev().skip(1)) {
        widths[column] = widths[column].max(width(cell));
    }
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).map(|(cell, size)| match size {
            0 => cell.clone(),
            _ => format!("{cell}{:1$}", "", size.saturating_sub(width(cell)) + 2),
        });
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

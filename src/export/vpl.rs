//! What a Moodle VPL evaluator prints: a block of comments, then the grade.
//!
//! VPL acts on how a line starts, and the last grade line wins. So every line that could
//! hold a student's text starts with `>`, and the grade comes last.

use std::io::{self, Write};

use super::account::{self, Account, Waiting};
use crate::model::text::{one_line, printable};
use crate::model::{Points, Results, Rubric, Student};
use crate::report::adjustments_shown;

/// The lowest and the highest grade of a VPL activity.
pub type Range = (Points, Points);

/// Each student's report on the rubric's own scale, under their id if there are several.
pub fn write(results: &Results, mut out: impl Write) -> io::Result<()> {
    for student in &results.students {
        if results.students.len() > 1 {
            writeln!(out, "Student: {}", defused(&one_line(&student.record.who.id)))?;
        }
        out.write_all(report(&results.rubric, student, None, Waiting::Blank).as_bytes())?;
    }
    Ok(())
}

/// One student's report. Work that was not graded gets no grade line, and so no grade.
pub fn report(
    rubric: &Rubric,
    student: &Student,
    range: Option<Range>,
    waiting: Waiting,
) -> String {
    let account = Account::new(rubric, student);
    let grade = &account.student.grade;
    let mut text = title(&account.headline());
    text.extend(account.student.record.notes.iter().map(|note| quote(note)));
    for line in &grade.items {
        text += &title(&format!("{}: {}", line.title, account::marks(line)));
        text += &(quote(&line.evidence) + &quote(&account.failures(line)));
    }
    for step in adjustments_shown(grade) {
        text += &title(&format!("{}: {}", step.reason, step.marks));
    }
    let last = account.grade(waiting).map(|score| {
        format!("Grade :=>> {}\n", scaled(score, &account.max(), range, rubric.decimals))
    });
    comment(&text) + &last.unwrap_or_default()
}

/// A report that gives a reason and no grade.
pub fn refusal(reason: &str) -> String {
    comment(&(title("Not graded. Tell your instructor.") + &quote(reason)))
}

fn scaled(score: &Points, max: &Points, range: Option<Range>, decimals: u8) -> Points {
    // A bonus can take a score above the highest grade, which Moodle does not store.
    let score = if range.is_some() && max.is_positive() { score.min(max) } else { score };
    match range {
        Some((low, high)) if max.is_positive() && (!low.is_zero() || high != *max) => {
            ((&high - &low) * score / max + &low).round_below(&high, decimals.max(2))
        }
        _ => score.clone(),
    }
}

fn comment(lines: &str) -> String {
    format!("<|--\n{lines}--|>\n")
}

fn title(text: &str) -> String {
    format!("-{}\n", defused(&one_line(text)))
}

fn quote(text: &str) -> String {
    printable(text).lines().map(|line| format!(">{}\n", defused(line))).collect()
}

/// Early versions of VPL look for their tags anywhere in the output.
fn defused(line: &str) -> String {
    line.replace(":=>>", ":=> >").replace("--|>", "--| >").replace("<|--", "< |--")
}

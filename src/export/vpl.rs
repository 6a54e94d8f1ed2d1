//! What a Moodle VPL evaluator prints: a block of comments, then the grade.
//!
//! VPL interprets the start of each line, and the last grade line wins. So every line that could
//! contain student text starts with `>`, and the grade comes last.

use std::io::{self, Write};

use super::student_report::{self, PendingTotal, StudentReport};
use crate::model::text::{one_line, printable};
use crate::model::{Points, Results, Rubric, Student};
use crate::report::adjustments_shown;

/// The lowest and the highest grade of a VPL activity.
pub type GradeRange = (Points, Points);

/// Each student's report on the rubric's own scale, under their id if there are several.
pub fn write(results: &Results, out: &mut Vec<u8>) -> io::Result<()> {
    for student in &results.students {
        if results.students.len() > 1 {
            writeln!(out, "Student: {}", escape_tags(&one_line(&student.record.who.id)))?;
        }
        out.write_all(report(&results.rubric, student, None, PendingTotal::Omit).as_bytes())?;
    }
    Ok(())
}

/// One student's report. Work that was not graded gets no grade line, and so no grade.
pub fn report(
    rubric: &Rubric,
    student: &Student,
    range: Option<GradeRange>,
    pending: PendingTotal,
) -> String {
    let report = StudentReport::new(rubric, student);
    let grade = &report.student.grade;
    let mut text = title(&report.headline());
    text.extend(report.student.record.notes.iter().map(|note| quote(note)));
    for item in &grade.items {
        text += &title(&format!("{}: {}", item.title, student_report::marks(item)));
        text += &(quote(&item.evidence) + &quote(&report.failures(item)));
    }
    for adjustment in adjustments_shown(grade) {
        text += &title(&format!("{}: {}", adjustment.reason, adjustment.marks));
    }
    let last = report.grade(pending).map(|score| {
        format!("Grade :=>> {}\n", scaled(score, &report.max(), range, rubric.decimals))
    });
    comment(&text) + &last.unwrap_or_default()
}

/// A report that gives a reason and no grade.
pub fn not_graded(reason: &str) -> String {
    comment(&(title("Not graded. Tell your instructor.") + &quote(reason)))
}

fn scaled(score: &Points, max: &Points, range: Option<GradeRange>, decimals: u8) -> Points {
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
    format!("-{}\n", escape_tags(&one_line(text)))
}

fn quote(text: &str) -> String {
    printable(text).lines().map(|line| format!(">{}\n", escape_tags(line))).collect()
}

/// Early versions of VPL look for their tags anywhere in the output.
fn escape_tags(line: &str) -> String {
    line.replace(":=>>", ":=> >").replace("--|>", "--| >").replace("<|--", "< |--")
}

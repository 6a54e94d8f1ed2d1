//! The summary of a graded class, for the instructor.

use super::{BAD, FAINT, GOOD, OPEN, STRONG, indent, paint, table, total_text};
use crate::model::text::{count, listed, one_line};
use crate::model::{GradeStatus, ItemGrade, ItemState, Points, Results, Rubric, Student};
use crate::report::is_bonus;

/// A larger class gets only the summary; its rows are in the class report.
const MAX_ROWS: usize = 40;

pub fn class(results: &Results) -> String {
    let (rubric, students) = (&results.rubric, &results.students);
    let max = rubric.max.round(rubric.decimals);
    let size = count(students.len(), "student");
    let mut text = format!("{}: {size}, out of {max}\n", paint(STRONG, one_line(&rubric.title)));
    if students.len() <= MAX_ROWS {
        let rows: Vec<_> = students.iter().map(|student| row(student, rubric)).collect();
        text += &format!("\n{}\n", indent(&table(&rows), 2));
    }
    let with_status =
        |status| students.iter().filter(move |student| student.grade.status == status);
    let mut scores: Vec<&Points> =
        with_status(GradeStatus::Graded).map(|student| &student.grade.score).collect();
    scores.sort();
    if let (Some(lowest), Some(highest)) = (scores.first(), scores.last()) {
        let mean =
            (scores.iter().copied().sum::<Points>() / &(scores.len() as i64).into()).round(2);
        text += &format!("Graded: {} (mean {mean}, from {lowest} to {highest})\n", scores.len());
    }
    for (status, label) in
        [(GradeStatus::NeedsReview, "Manual review"), (GradeStatus::NotGraded, "Not graded")]
    {
        let ids: Vec<&str> =
            with_status(status).map(|student| student.record.who.id.as_str()).collect();
        if !ids.is_empty() {
            text += &format!("{}: {} ({})\n", paint(OPEN, label), ids.len(), listed(ids, 6));
        }
    }
    text
}

fn row(Student { record, grade }: &Student, rubric: &Rubric) -> Vec<String> {
    let ids = |include: &dyn Fn(&ItemGrade) -> bool| {
        let items = grade.items.iter().filter(|item| include(item));
        let ids: Vec<_> = items.map(|item| item.target.id()).collect();
        listed(ids.iter().map(|id| &**id), 4)
    };
    let style = match grade.status {
        GradeStatus::Graded if grade.score >= rubric.max.round(rubric.decimals) => GOOD,
        GradeStatus::Graded => anstyle::Style::new(),
        GradeStatus::NeedsReview => OPEN,
        GradeStatus::NotGraded => BAD,
    };
    let lists = [
        ("lost marks on", ids(&|item| item.met == Some(false) && !is_bonus(item, rubric))),
        ("manual review of", ids(&|item| item.state == ItemState::NeedsReview)),
    ];
    let lists =
        lists.iter().filter(|(_, ids)| !ids.is_empty()).map(|(what, ids)| format!("{what} {ids}"));
    let penalties = grade.adjustments.iter().filter(|it| it.marks.is_negative());
    let notes: Vec<String> = lists.chain(penalties.map(|it| one_line(&it.reason))).collect();
    let name = record.who.name.as_ref().filter(|name| record.who.id != ***name);
    vec![
        one_line(&record.who.id),
        name.map(one_line).unwrap_or_default(),
        paint(style, total_text(grade)),
        grade.letter.as_ref().map(one_line).unwrap_or_default(),
        if notes.is_empty() { String::new() } else { paint(FAINT, notes.join("; ")) },
    ]
}

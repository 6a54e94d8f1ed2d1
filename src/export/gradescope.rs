//! Gradescope's `results.json`.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::student_report::{self, PendingTotal, StudentReport};
use crate::model::text::one_line;
use crate::model::{Adjustment, ItemGrade, Results};
use crate::report::adjustments_shown;

/// One student's `results.json`. For several students, an object of them by id.
pub fn write(results: &Results, pending: PendingTotal, mut out: impl Write) -> io::Result<()> {
    let one = |student| document(&StudentReport::new(&results.rubric, student), pending);
    let value = match results.students.as_slice() {
        [student] => one(student),
        all => all.iter().map(|it| (it.record.who.id.to_string(), one(it))).collect(),
    };
    serde_json::to_writer_pretty(&mut out, &value)?;
    writeln!(out)
}

/// A `results.json` that gives a reason and no score.
pub fn not_graded(reason: &str) -> Value {
    json!({"output": format!("Not graded. Tell your instructor. {reason}"), "output_format": "text"})
}

/// Without a `score`, Gradescope reports an error instead of giving a zero.
fn document(report: &StudentReport, pending: PendingTotal) -> Value {
    let grade = &report.student.grade;
    let items = grade.items.iter().map(|item| test(report, item));
    let tests: Vec<Value> = items.chain(adjustments_shown(grade).iter().map(adjustment)).collect();
    let mut output = vec![report.headline()];
    output.extend(report.student.record.notes.iter().map(one_line));
    without_nulls(json!({
        "score": report.grade(pending).map(|score| score.to_json()),
        "output": output.join("\n"),
        // The default format renders HTML, and this text quotes student output.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": grade.status.name(), "max": report.max().to_json()},
        "tests": tests,
    }))
}

fn test(report: &StudentReport, item: &ItemGrade) -> Value {
    let name = match item.score {
        Some(_) => item.title.clone(),
        None => format!("{} ({})", item.title, student_report::marks(item)),
    };
    without_nulls(json!({
        "name": name,
        "score": item.score.as_ref().map(|score| score.to_json()),
        "max_score": report.counted_max(item).to_json(),
        "status": item.met.map(|met| if met { "passed" } else { "failed" }),
        "output": format!("{}\n\n{}", item.evidence, report.failures(item)).trim_end(),
        "visibility": "visible",
        "extra_data": {"id": item.target},
    }))
}

fn adjustment(adjustment: &Adjustment) -> Value {
    let score = adjustment.marks.to_json();
    json!({"name": adjustment.reason, "score": score, "max_score": 0, "visibility": "visible"})
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

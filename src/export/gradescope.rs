//! Gradescope's `results.json`.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::account::{self, Account, Waiting};
use crate::model::text::one_line;
use crate::model::{Adjustment, ItemGrade, Results};
use crate::report::adjustments_shown;

/// One student's `results.json`; for several, an object that has each one's under their id.
pub fn write(results: &Results, waiting: Waiting, mut out: impl Write) -> io::Result<()> {
    let one = |student| document(&Account::new(&results.rubric, student), waiting);
    let value = match results.students.as_slice() {
        [student] => one(student),
        all => {
            let by_id = all.iter().map(|student| (student.record.who.id.to_string(), one(student)));
            by_id.collect::<Map<_, _>>().into()
        }
    };
    serde_json::to_writer_pretty(&mut out, &value)?;
    writeln!(out)
}

/// A `results.json` that gives a reason and no score.
pub fn refusal(reason: &str) -> Value {
    json!({"output": format!("Not graded. Tell your instructor. {reason}"), "output_format": "text"})
}

/// Where there is no `score`, Gradescope reports an error and no zero.
fn document(account: &Account, waiting: Waiting) -> Value {
    let grade = &account.student.grade;
    let items = grade.items.iter().map(|line| item(account, line));
    let tests: Vec<Value> = items.chain(adjustments_shown(grade).iter().map(adjustment)).collect();
    let mut output = vec![account.headline()];
    output.extend(account.student.record.notes.iter().map(one_line));
    let mut document = json!({
        "score": null,
        "output": output.join("\n"),
        // The default format renders HTML, and these texts quote the student's.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": grade.status.name(), "max": account.max().to_json()},
        "tests": tests,
    });
    document["score"] = account.grade(waiting).map_or(Value::Null, |score| score.to_json());
    without_nulls(document)
}

fn item(account: &Account, line: &ItemGrade) -> Value {
    let name = match line.score {
        Some(_) => line.title.clone(),
        None => format!("{} ({})", line.title, account::marks(line)),
    };
    without_nulls(json!({
        "name": name,
        "score": line.score.as_ref().map(|score| score.to_json()),
        "max_score": account.counted_max(line).to_json(),
        "status": line.met.map(|met| if met { "passed" } else { "failed" }),
        "output": format!("{}\n\n{}", line.evidence, account.failures(line)).trim_end(),
        "visibility": "visible",
        "extra_data": {"id": line.id},
    }))
}

fn adjustment(step: &Adjustment) -> Value {
    json!({
        "name": step.reason,
        "score": step.marks.to_json(),
        "max_score": 0,
        "visibility": "visible",
    })
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

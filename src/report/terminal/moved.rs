//! Whose marks a regrade moved, and why.

use std::collections::BTreeMap;

use super::{STRONG, indent, paint};
use crate::model::text::{count, one_line};
use crate::model::{Grade, GradeStatus, ItemGrade, ItemState, Results, Student};

pub fn moved(before: &Results, after: &Results) -> String {
    let mut earlier: BTreeMap<&str, &Student> =
        before.students.iter().map(|student| (student.record.who.id.as_str(), student)).collect();
    let mut entries = Vec::new();
    for now in &after.students {
        let id = one_line(&now.record.who.id);
        match earlier.remove(now.record.who.id.as_str()) {
            Some(then) => entries
                .extend(change((before, then), (after, now)).map(|text| format!("{id}: {text}"))),
            None => entries.push(format!("{id}: new, {}", total(&now.grade))),
        }
    }
    let gone = |then: &Student| {
        let (id, total) = (one_line(&then.record.who.id), total(&then.grade));
        format!("{id}: had {total}, and is not among these submissions")
    };
    entries.extend(earlier.into_values().map(gone));
    if entries.is_empty() {
        return "No mark moved since the last grading.\n".to_owned();
    }
    let heading =
        format!("Marks moved for {} since the last grading:", count(entries.len(), "student"));
    format!("{}\n{}", paint(STRONG, heading), indent(&entries.join("\n"), 2))
}

fn change(
    (before, then): (&Results, &Student),
    (after, now): (&Results, &Student),
) -> Option<String> {
    let mut lines = Vec::new();
    let resubmitted = then.record.files != now.record.files;
    for item in &now.grade.items {
        let old = then.grade.items.iter().find(|old| old.id == item.id);
        if old.is_some_and(|old| (&old.score, old.state) == (&item.score, item.state)) {
            continue;
        }
        let why = if before.rubric.item(&item.id) != after.rubric.item(&item.id) {
            "the rubric changed"
        } else if resubmitted {
            "the work changed"
        } else if before.toolchains != after.toolchains {
            "the toolchain changed"
        } else {
            "the cases or their verdicts changed"
        };
        let stale = if item.set_aside.is_empty() { "" } else { " A manual mark is set aside." };
        let (old, new) = (old.map_or("none".to_owned(), score), score(item));
        lines.push(one_line(format!(
            "{}: {old} → {new}, as {why}. {}{stale}",
            item.id,
            item.evidence.replace('\n', " ")
        )));
    }
    let kept = |old: &&ItemGrade| now.grade.items.iter().any(|item| item.id == old.id);
    let dropped = then.grade.items.iter().filter(|old| !kept(old));
    lines.extend(dropped.map(|old| one_line(format!("{}: no longer an item", old.id))));
    if then.grade.adjustments != now.grade.adjustments {
        let steps =
            now.grade.adjustments.iter().map(|step| format!("{}: {}", step.reason, step.marks));
        let steps = steps.collect::<Vec<_>>().join("; ");
        lines.push(if steps.is_empty() {
            "no penalty applies now".to_owned()
        } else {
            one_line(steps)
        });
    }
    let (old, new) = (total(&then.grade), total(&now.grade));
    (old != new || !lines.is_empty())
        .then(|| format!("{old} → {new}\n{}", indent(&lines.join("\n"), 2)).trim_end().to_owned())
}

fn total(grade: &Grade) -> String {
    match grade.status {
        GradeStatus::Graded => grade.score.to_string(),
        GradeStatus::NeedsReview => format!("{} so far", grade.score),
        GradeStatus::NotGraded => "not graded".to_owned(),
    }
}

fn score(item: &ItemGrade) -> String {
    match (&item.score, item.state) {
        (Some(score), _) => score.to_string(),
        (None, ItemState::NotGraded) => "not graded".to_owned(),
        (None, _) => "manual review".to_owned(),
    }
}

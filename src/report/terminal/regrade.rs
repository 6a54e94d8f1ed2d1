//! Which marks a regrade changed, and why.

use std::collections::BTreeMap;

use super::{STRONG, indent, paint, total_text};
use crate::model::text::{count, one_line};
use crate::model::{ItemGrade, Results, Student};
use crate::report::score_text;

pub fn regrade(before: &Results, after: &Results) -> String {
    let mut earlier: BTreeMap<_, _> =
        before.students.iter().map(|it| (&it.record.who.id, it)).collect();
    let mut entries = Vec::new();
    for new in &after.students {
        let change = match earlier.remove(&new.record.who.id) {
            Some(old) => student_change((before, old), (after, new)),
            None => Some(format!("new, {}", total_text(&new.grade))),
        };
        entries.extend(change.map(|text| format!("{}: {text}", one_line(&new.record.who.id))));
    }
    for (id, old) in earlier {
        let total = total_text(&old.grade);
        entries.push(format!("{}: had {total}, but is not in these submissions", one_line(id)));
    }
    if entries.is_empty() {
        return "No mark changed since the last grading.\n".to_owned();
    }
    let heading =
        format!("Marks changed for {} since the last grading:", count(entries.len(), "student"));
    format!("{}\n{}", paint(STRONG, heading), indent(&entries.join("\n"), 2))
}

type Version<'a> = (&'a Results, &'a Student);

fn student_change((before, old): Version, (after, new): Version) -> Option<String> {
    let mut lines = Vec::new();
    for item @ ItemGrade { target, .. } in &new.grade.items {
        let old_item = old.grade.line(target);
        if old_item.is_some_and(|old| (&old.score, old.state) == (&item.score, item.state)) {
            continue;
        }
        let reason = if target.item(&before.rubric) != target.item(&after.rubric) {
            "the rubric changed"
        } else if old.record.files != new.record.files {
            "the work changed"
        } else if before.toolchains != after.toolchains {
            "the toolchain changed"
        } else {
            "the cases or their verdicts changed"
        };
        let note = if item.set_aside.is_empty() { "" } else { " A manual mark no longer applies." };
        let (from, to) = (old_item.map_or("none".to_owned(), score_text), score_text(item));
        let evidence = item.evidence.replace('\n', " ");
        let line = format!("{target}: {from} → {to}, because {reason}. {evidence}{note}");
        lines.push(one_line(line));
    }
    let removed = old.grade.items.iter().filter(|item| new.grade.line(&item.target).is_none());
    lines.extend(removed.map(|item| one_line(format!("{}: no longer an item", item.target))));
    if old.grade.adjustments != new.grade.adjustments {
        let each = new.grade.adjustments.iter().map(|it| format!("{}: {}", it.reason, it.marks));
        let text = each.collect::<Vec<_>>().join("; ");
        lines.push(one_line(if text.is_empty() { "no penalty applies now" } else { &text }));
    }
    let (from, to) = (total_text(&old.grade), total_text(&new.grade));
    (from != to || !lines.is_empty())
        .then(|| format!("{from} → {to}\n{}", indent(&lines.join("\n"), 2)).trim_end().to_owned())
}

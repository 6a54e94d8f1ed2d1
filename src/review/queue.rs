//! The page's lists: the items with their progress, and one item across all students.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use super::anonymize::Anonymizer;
use super::api::{Params, Reply, Session, reply};
use super::basis::SavedMark;
use super::deductions;
use super::scale::{Scale, takes_deductions};
use crate::model::text::{count, one_line};
use crate::model::{Digest, ItemState, ManualMark, MarkTarget, Results, Source, Student};
use crate::report::html::student::{Score, name};
use crate::results::ScoredClass;

const MAX_REUSABLE_COMMENTS: usize = 200;

/// The page polls this to notice regrades and other markers.
pub fn status(session: &Session, _: Params) -> Reply {
    let class = session.class()?;
    reply(json!({
        "regrades": class.regrades(),
        "marks": class.marks().count(),
        "deductions": class.deductions().all().count(),
        "trouble": session.publisher.error(),
    }))
}

/// Everything that can be marked, and every student.
pub fn overview(session: &Session, _: Params) -> Reply {
    let class = session.class()?;
    let results @ Results { rubric, students, .. } = class.results();
    let items = rubric.items.iter().map(|item| (MarkTarget::parse(&item.id), item.title.as_str()));
    let late = rubric.deadline.as_ref().map(|_| (MarkTarget::LateDays, "Days late"));
    // Marks on an item that was removed from the rubric can still be withdrawn.
    let grades = students.iter().flat_map(|student| &student.grade.items);
    let removed = grades.filter(|grade| grade.target.range(rubric).is_none());
    let removed: BTreeMap<_, &str> = removed.map(|it| (it.target.clone(), &*it.title)).collect();
    let items = items.chain(late).chain(removed).map(|(id, title)| describe(results, &id, title));
    reply(json!({"items": Value::from_iter(items), "students": class_list(results)}))
}

fn describe(Results { rubric, students, .. }: &Results, target: &MarkTarget, title: &str) -> Value {
    let (item, scale) = (target.item(rubric), Scale::of(target, rubric));
    let (worst, best) = item.map(|item| item.range()).unwrap_or_default();
    let group = item.and_then(|item| item.group.as_ref());
    let grades = students.iter().filter_map(|student| student.grade.line(target));
    json!({
        "id": target,
        "title": title,
        "group": rubric.groups.iter().find(|it| Some(&it.id) == group).map(|it| &it.title),
        "best": best,
        "worst": worst,
        "scale": scale.as_ref().map_or("none, because the item was removed", |it| &it.description),
        "points": item.map_or(&[][..], |item| &item.marking_points),
        // A manual mark on an automatic item needs a reason.
        "automatic": item.is_some_and(|item| !matches!(item.source, Source::Manual { .. })),
        "waiting": grades.filter(|grade| grade.score.is_none()).count(),
        "takes_deductions": item.is_some_and(takes_deductions),
        "removed": scale.is_none(),
    })
}

/// `alias` is shown while names are hidden. Its order is unrelated to the names.
fn class_list(results: &Results) -> Value {
    let identities = results.students.iter().map(|student| &student.record.who);
    let shuffled: BTreeMap<_, _> =
        identities.map(|who| (Digest::of_value(&(&results.assignment, &who.id)), who)).collect();
    let rows = shuffled.into_values().zip(1..).map(|(who, alias)| {
        let id = who.name.as_ref().map(|_| format!(" ({})", one_line(&who.id)));
        json!({"id": who.id, "name": name(who) + &id.unwrap_or_default(), "alias": alias})
    });
    rows.collect()
}

/// One item's rows, comments and deductions. With `after`, only the rows changed since then.
pub fn queue(session: &Session, Params { item, after, hide_names, .. }: Params) -> Reply {
    let class = session.class()?;
    let rows = class.changed_after(after).map(|student| row(&class, student, &item));
    reply(json!({
        "revision": class.revision(),
        "rows": Vec::from_iter(rows),
        "comments": comments(&class, &item, hide_names),
        "deductions": deductions::list(&class, &item.id()),
    }))
}

fn row(class: &ScoredClass, student: &Student, target: &MarkTarget) -> Value {
    let (grade, is_days) = (student.grade.line(target), *target == MarkTarget::LateDays);
    let label = |text: &str, tone| Score { text: text.to_owned(), tone };
    let Score { text, tone } = match (grade, student.grade.late_days as usize) {
        _ if !class.conflict(student, target).is_empty() => label("conflict", "wait"),
        (Some(grade), _) if !is_days || grade.score.is_none() => Score::of(grade, class.rubric()),
        _ if !is_days => label("no mark", "plain"),
        (_, 0) => label("on time", "good"),
        (_, days) => label(&format!("{} late", count(days, "day")), "part"),
    };
    let state = grade.map_or(ItemState::Automatic, |grade| grade.state);
    json!({"student": student.record.who.id, "state": state, "words": text, "tone": tone})
}

/// Each comment ever given on an item, in order of first use and with its first mark. Replaced
/// marks count too, so that a later change never alters a comment's shortcut or its mark.
fn comments<'a>(class: &'a ScoredClass, item: &MarkTarget, hide_names: bool) -> Vec<SavedMark<'a>> {
    let mut marks: Vec<&ManualMark> = class.marks().filter(|it| it.target == *item).collect();
    marks.sort_by_key(|mark| (mark.restored.is_some(), mark.at));
    let mut seen = HashSet::new();
    marks.retain(|it| it.marks.is_some() && it.comment.as_ref().is_some_and(|it| seen.insert(it)));
    let reusable = |mark: &'a ManualMark| {
        let SavedMark { marks, comment, .. } = SavedMark::of(class, &[mark])?;
        let student = hide_names.then(|| class.find(&mark.student)).flatten();
        let anonymizer = student.map(|it| Anonymizer::of(&it.record)).unwrap_or_default();
        Some(SavedMark {
            // A mark that comes from deductions does not belong to the comment.
            marks: marks.filter(|_| mark.tally.is_none()),
            comment: comment.filter(|comment| anonymizer.text(comment) == *comment),
            deductions: Vec::new(),
        })
    };
    marks.into_iter().take(MAX_REUSABLE_COMMENTS).filter_map(reusable).collect()
}

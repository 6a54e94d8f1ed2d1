//! Similar pairs: their list with the decision on each, and one pair side by side.

use maud::{Markup, html};
use serde_json::json;

use super::anonymize::Anonymizer;
use super::api::{Params, Reply, Session, not_found, reply};
use super::basis::Basis;
use super::code;
use crate::model::pairs::{Lines, Match, Pair, Work};
use crate::model::text::one_line;
use crate::model::{CellMap, Identity, MarkTarget, Student};
use crate::report::history;
use crate::report::html::notebook;
use crate::results::ScoredClass;

pub fn list(session: &Session, params: Params) -> Reply {
    let class = session.class()?;
    let similarity = class.similarity()?;
    let row = |Pair { a, b, score, flagged, .. }: &Pair| {
        let decision = decision(&class, class.find(a)?, &MarkTarget::Copied(b.clone()));
        Some(json!({"a": a, "b": b, "score": score, "flagged": flagged, "ruling": decision}))
    };
    // The files that were compared in part, or not at all.
    let problems = similarity.problems.iter().map(|problem| {
        let text = format!("{}: {}", one_line(&problem.file), problem.reason);
        let text = if params.hide_names { "one file" } else { &text };
        json!({"student": problem.student, "words": text})
    });
    reply(json!({
        "pairs": Vec::from_iter(similarity.pairs.iter().filter_map(row)),
        "groups": similarity.groups,
        "penalty": class.rubric().copying_penalty.to_string(),
        "problems": Vec::from_iter(problems),
    }))
}

fn decision(class: &ScoredClass, student: &Student, target: &MarkTarget) -> Option<&'static str> {
    if !class.conflict(student, target).is_empty() {
        return Some("conflict");
    }
    let marks = class.current(student, target).pop()?.marks.as_ref()?;
    Some(if marks.is_zero() { "dismissed" } else { "confirmed" })
}

pub fn compare(session: &Session, params: Params) -> Reply {
    let Params { student: a, other: b, hide_names, .. } = params;
    let class = session.class()?;
    let (student, similarity) = (class.student(&a)?, class.similarity()?);
    let pair = similarity.pairs.iter().find(|it| it.a == a && it.b == b).ok_or_else(not_found)?;
    let work = |id: &str| similarity.works.get(id).ok_or_else(not_found);
    let (left, right, target) = (work(&a)?, work(&b)?, MarkTarget::Copied(b.clone()));
    let anonymizer =
        if hide_names { anonymizer(&class, student, &b, right) } else { Anonymizer::default() };
    let side = |work, own| side(work, &pair.matches, own, &anonymizer).0;
    let marks = class.history(&a).iter().filter(|mark| mark.target == target);
    let history = marks.map(|it| anonymizer.text(&history::mark(it, class.rubric())).into_owned());
    // A decision also replaces the marks of the other student.
    let other_marks = class.unreplaced(&b, &MarkTarget::Copied(a.clone()));
    let mut basis = Basis::of(&class, student, &target);
    basis.seen.extend(other_marks.iter().map(|mark| mark.id.as_str()));
    reply(json!({
        "sides": [side(left, |it| &it.a), side(right, |it| &it.b)],
        "parts": pair.matches.len(),
        "history": Vec::from_iter(history),
        "basis": basis,
    }))
}

/// Covers both students, because a copy may still contain the other student's name.
fn anonymizer(class: &ScoredClass, a: &Student, b: &str, work_of_b: &Work) -> Anonymizer {
    let mut anonymizer = Anonymizer::of(&a.record);
    let record = class.find(b).map(|b| &b.record);
    let earlier = Identity { id: b.into(), ..Identity::default() };
    anonymizer.add_identity(record.map_or(&earlier, |record| &record.who));
    let submitted = record.iter().flat_map(|record| &record.files).map(|file| &file.path);
    anonymizer.add_files(&a.record, submitted.chain(work_of_b.files.keys()).map(String::as_str));
    anonymizer
}

/// Selects one student's lines of a match.
type Side = fn(&Match) -> &Lines;

/// One student's files. Each line has the number of the match that it is in.
fn side(work: &Work, matches: &[Match], own: Side, anonymizer: &Anonymizer) -> Markup {
    html! {
        @for (path, text) in &work.files {
            @let text = anonymizer.text(code::truncate(text));
            @let part = |line| {
                let contains = |it: &Lines| it.file == *path && (it.first..=it.last).contains(&line);
                matches.iter().map(own).position(contains)
            };
            details.file.card open[matches.iter().any(|it| own(it).file == *path)] {
                summary { code { (one_line(anonymizer.path(path))) } }
                @match work.cells.get(path) {
                    Some(map) => (cells(&text, map, part)),
                    None => (code::lines(path, &text, part)),
                }
            }
        }
    }
}

/// The cells of a notebook that were compared. `part` takes a line of their joined `text`.
fn cells(text: &str, map: &CellMap, part: impl Fn(usize) -> Option<usize>) -> Markup {
    let lines = Vec::from_iter(text.lines());
    html! {
        div.notebook {
            @for span in &map.0 {
                @let (before, number) = (span.lines.start.saturating_sub(1), span.cell.unwrap_or_default());
                @if let Some(own) = lines.get(before..before + span.lines.len()) {
                    @let body = code::cell_lines(number, !span.is_text, &own.join("\n"), |it| part(before + it));
                    (notebook::cell(number, span.is_text, None, body))
                }
            }
        }
    }
}

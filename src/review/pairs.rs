//! Pairs that look copied: their list with each one's ruling, and one pair side by side.

use maud::{Markup, html};
use serde::Serialize;

use super::anonymize::Anonymizer;
use super::queue::Basis;
use super::{ScoredClass, code, history};
use crate::model::pairs::{Lines, Match, Pair, Similarity, Work};
use crate::model::text::one_line;
use crate::model::{Identity, MarkTarget, Points, Student, StudentId};

#[derive(Serialize)]
pub struct Listing<'a> {
    pairs: Vec<Row<'a>>,
    groups: &'a [Vec<StudentId>],
    penalty: String,
    /// The files that were compared in part, or not at all.
    problems: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    a: &'a str,
    b: &'a str,
    score: f64,
    flagged: bool,
    ruling: Option<&'static str>,
}

#[derive(Serialize)]
struct Problem<'a> {
    student: &'a str,
    words: String,
}

#[derive(Serialize)]
pub struct Comparison<'a> {
    /// Markup for each side's files.
    sides: [String; 2],
    parts: usize,
    history: Vec<String>,
    basis: Basis<'a>,
}

pub fn listing<'a>(
    class: &ScoredClass,
    similarity: &'a Similarity,
    hide_names: bool,
) -> Listing<'a> {
    let row = |pair: &'a Pair| {
        let ruling = ruling(class, class.find(&pair.a)?, &MarkTarget::Copied(pair.b.clone()));
        Some(Row { a: &pair.a, b: &pair.b, score: pair.score, flagged: pair.flagged, ruling })
    };
    let problems = similarity.problems.iter().map(|problem| Problem {
        student: &problem.student,
        words: if hide_names {
            "one file".to_owned()
        } else {
            format!("{}: {}", one_line(&problem.file), problem.reason)
        },
    });
    Listing {
        pairs: similarity.pairs.iter().filter_map(row).collect(),
        groups: &similarity.groups,
        penalty: class.results().rubric.copying_penalty.to_string(),
        problems: problems.collect(),
    }
}

fn ruling(class: &ScoredClass, student: &Student, item: &MarkTarget) -> Option<&'static str> {
    if !class.conflict(student, item).is_empty() {
        return Some("conflict");
    }
    let marks: &Points = class.current(student, item).pop()?.marks.as_ref()?;
    Some(if marks.is_zero() { "dismissed" } else { "confirmed" })
}

/// `item` is the ruling's item for the student `a`.
pub fn comparison<'a>(
    class: &'a ScoredClass,
    similarity: &Similarity,
    a: &'a Student,
    item: &MarkTarget,
    hide_names: bool,
) -> Option<Comparison<'a>> {
    let id = &a.record.who.id;
    let pair = similarity
        .pairs
        .iter()
        .find(|pair| pair.a == *id && MarkTarget::Copied(pair.b.clone()) == *item)?;
    let (left, right) = (similarity.works.get(id)?, similarity.works.get(&pair.b)?);
    let marks = class.history(id).iter().filter(|mark| mark.target == *item);
    let anonymizer =
        if hide_names { anonymizer(class, a, &pair.b, right) } else { Anonymizer::default() };
    let side = |work, own| side(work, &pair.matches, own, &anonymizer).0;
    let line = |mark| anonymizer.text(&history::mark(mark, &class.results().rubric)).into_owned();
    Some(Comparison {
        sides: [side(left, |it| &it.a), side(right, |it| &it.b)],
        parts: pair.matches.len(),
        history: marks.map(line).collect(),
        basis: Basis::of(class, a, item)
            .with(&class.unreplaced(&pair.b, &MarkTarget::Copied(id.clone()))),
    })
}

/// One for both sides, since a copy may still carry the name of the other side.
fn anonymizer(class: &ScoredClass, a: &Student, b: &str, work_of_b: &Work) -> Anonymizer {
    let mut anonymizer = Anonymizer::of(&a.record);
    let record = class.find(b).map(|b| &b.record);
    let earlier = Identity { id: b.into(), ..Identity::default() };
    anonymizer.add_person(record.map_or(&earlier, |record| &record.who));
    let handed_in = record.iter().flat_map(|record| &record.files).map(|file| &file.path);
    anonymizer.add_files(&a.record, handed_in.chain(work_of_b.files.keys()).map(String::as_str));
    anonymizer
}

/// The files of one side, each line marked with the number of the match that it is in.
fn side(
    work: &Work,
    matches: &[Match],
    own: fn(&Match) -> &Lines,
    anonymizer: &Anonymizer,
) -> Markup {
    html! {
        @for (path, text) in &work.files {
            details.file open[matches.iter().any(|it| own(it).file == *path)] {
                summary { code { (one_line(anonymizer.path(path))) } }
                (code::lines(path, &anonymizer.text(code::shown_part(text)), |line| {
                    let holds = |it: &Lines| it.file == *path && (it.first..=it.last).contains(&line);
                    matches.iter().map(own).position(holds)
                }))
            }
        }
    }
}

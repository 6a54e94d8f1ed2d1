//! What the page lists: the items with their progress, and one item across all students.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Ledger;
use super::entry::Scale;
use crate::model::text::{count, one_line};
use crate::model::{Digest, ItemState, LATE_DAYS, Mark, Points, Results, Source, Student};
use crate::report::html::student::{Score, name};

const COMMENTS_OFFERED: usize = 30;

#[derive(Serialize)]
pub struct Overview {
    items: Vec<Question>,
    students: Vec<Person>,
}

/// An item as a marker meets it.
#[derive(Serialize)]
struct Question {
    id: String,
    title: String,
    /// The title of its group.
    group: Option<String>,
    /// The best and the worst mark, and all that it takes in words.
    best: Points,
    worst: Points,
    scale: String,
    points: Vec<String>,
    /// Whether the machine marks it, so that a person's mark needs a reason.
    automatic: bool,
    waiting: usize,
}

#[derive(Serialize)]
struct Person {
    id: String,
    name: String,
    /// Stands for the student while names are hidden. Its order says nothing of the name.
    alias: usize,
}

#[derive(Serialize)]
pub struct Queue<'a> {
    rows: Vec<Row<'a>>,
    /// In order of first use, so that each keeps its key while more are added.
    comments: Vec<Given<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    student: &'a str,
    state: ItemState,
    #[serde(flatten)]
    score: Score,
}

/// A person's mark, ready to be entered again.
#[derive(Serialize)]
pub struct Given<'a> {
    marks: Option<String>,
    comment: Option<&'a str>,
}

/// What a new mark is entered against. The page sends it back, so that a mark
/// never covers work, or overrules a mark, that the marker has not seen.
#[derive(Serialize)]
pub struct Basis<'a> {
    student: &'a str,
    item: &'a str,
    work: Digest,
    seen: Vec<&'a str>,
    given: Option<Given<'a>>,
}

impl<'a> Given<'a> {
    fn of(mark: &'a Mark) -> Self {
        // A decimal, unless that would round it.
        let exact = |marks: &Points| match marks.to_string() {
            decimal if decimal.parse().as_ref() == Ok(marks) => decimal,
            _ => serde_json::json!(marks).as_str().unwrap_or_default().to_owned(),
        };
        Self { marks: mark.marks.as_ref().map(exact), comment: mark.comment.as_deref() }
    }
}

impl<'a> Basis<'a> {
    pub fn of(ledger: &'a Ledger, student: &'a Student, item: &'a str) -> Self {
        let id = &student.record.who.id;
        let seen = ledger.standing(id, item).iter().map(|mark| mark.id.as_str()).collect();
        let agreed = ledger.conflict(student, item).is_empty();
        let given = ledger.current(student, item).pop().filter(|_| agreed);
        Self {
            student: id,
            item,
            work: ledger.work(student, item),
            seen,
            given: given.map(Given::of),
        }
    }

    /// Adds the marks that a ruling on copying also overrules: those of the other side.
    pub fn with(mut self, marks: &[&'a Mark]) -> Self {
        self.seen.extend(marks.iter().map(|mark| mark.id.as_str()));
        self
    }
}

pub fn overview(results: &Results) -> Overview {
    let waiting = |item: &str| {
        let grades = results.students.iter().filter_map(|student| student.grade.item(item));
        grades.filter(|grade| grade.score.is_none()).count()
    };
    let items = results.rubric.items.iter().map(|item| {
        let Scale { least, most, words, .. } = Scale::of_item(item);
        let mut groups = results.rubric.groups.iter();
        Question {
            id: item.id.clone(),
            title: item.title.clone(),
            group: groups.find(|it| item.group.as_ref() == Some(&it.id)).map(|it| it.title.clone()),
            best: most,
            worst: least,
            scale: words,
            points: item.marking_points.clone(),
            automatic: !matches!(item.source, Source::Person { .. }),
            waiting: waiting(&item.id),
        }
    });
    let late = results.rubric.deadline.as_ref().map(|_| Question {
        id: LATE_DAYS.to_owned(),
        title: "Days late".to_owned(),
        group: None,
        best: Points::zero(),
        worst: Points::zero(),
        scale: Scale::of_late_days().words,
        points: Vec::new(),
        automatic: false,
        waiting: waiting(LATE_DAYS),
    });
    Overview { items: items.chain(late).collect(), students: people(results) }
}

fn people(results: &Results) -> Vec<Person> {
    let shuffled: BTreeMap<Digest, &Student> = (results.students.iter())
        .map(|student| (Digest::of_value(&(&results.assignment, &student.record.who.id)), student))
        .collect();
    let person = |(student, alias): (&Student, usize)| {
        let who = &student.record.who;
        let id = who.name.as_ref().map(|_| format!(" ({})", one_line(&who.id)));
        Person { id: who.id.clone(), name: name(who) + &id.unwrap_or_default(), alias }
    };
    shuffled.into_values().zip(1..).map(person).collect()
}

pub fn queue<'a>(ledger: &'a Ledger, item: &str) -> Queue<'a> {
    let rows = ledger.results().students.iter().map(|student| row(ledger, student, item)).collect();
    Queue { rows, comments: comments(ledger, item) }
}

fn row<'a>(ledger: &Ledger, student: &'a Student, item: &str) -> Row<'a> {
    let grade = student.grade.item(item);
    let said = |words: &str, tone| Score { words: words.to_owned(), tone };
    let score = match (grade, student.grade.late_days as usize) {
        _ if !ledger.conflict(student, item).is_empty() => said("conflict", "wait"),
        (Some(grade), _) if item != LATE_DAYS || grade.score.is_none() => {
            Score::of(grade, &ledger.results().rubric)
        }
        (_, 0) => said("on time", "good"),
        (_, days) => said(&format!("{} late", count(days, "day")), "part"),
    };
    let state = grade.map_or(ItemState::Automatic, |grade| grade.state);
    Row { student: &student.record.who.id, state, score }
}

/// The comments that are in force on an item, each with the mark that last went with it.
fn comments<'a>(ledger: &'a Ledger, item: &str) -> Vec<Given<'a>> {
    let students = ledger.results().students.iter();
    let mut marks: Vec<&Mark> =
        students.filter_map(|it| it.grade.item(item)?.mark.as_ref()).collect();
    marks.sort_by_key(|mark| mark.at);
    let mut offered: Vec<&Mark> = Vec::new();
    for mark in marks.into_iter().filter(|mark| mark.comment.is_some()) {
        match offered.iter().position(|earlier| earlier.comment == mark.comment) {
            Some(place) => offered[place] = mark,
            None if offered.len() < COMMENTS_OFFERED => offered.push(mark),
            None => {}
        }
    }
    offered.into_iter().map(Given::of).collect()
}

//! What the page lists: the items with their progress, and one item across all students.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::ScoredClass;
use super::anonymize::Anonymizer;
use super::deductions::{self, Offered};
use super::scale::{Scale, spell};
use crate::model::text::{count, one_line};
use crate::model::{
    Digest, ItemState, ManualMark, MarkTarget, Points, Results, Source, Student, joined_comments,
};
use crate::report::html::student::{Score, name};

const COMMENTS_OFFERED: usize = 200;

#[derive(Serialize)]
pub struct Overview {
    items: Vec<Question>,
    students: Vec<Person>,
}

/// An item as a marker meets it.
#[derive(Default, Serialize)]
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
    takes_deductions: bool,
    /// The rubric no longer has it, so its marks can only be withdrawn.
    removed: bool,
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
    /// The page sends it back to ask for only the rows that have changed.
    revision: u64,
    rows: Vec<Row<'a>>,
    /// In order of first use, so that each keeps its key while more are added.
    comments: Vec<Given<'a>>,
    deductions: Vec<Offered<'a>>,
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
    comment: Option<String>,
    /// The keys of its deductions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    deductions: Vec<&'a str>,
}

/// What a new mark is entered against. The page sends it back, so that a mark
/// never covers work, or overrules a mark, that the marker has not seen.
#[derive(Serialize)]
pub struct Basis<'a> {
    student: &'a str,
    item: MarkTarget,
    work: Digest,
    seen: Vec<&'a str>,
    given: Option<Given<'a>>,
    /// The markers whose marks fit the present work, whether they agree or not.
    by: Vec<&'a str>,
    /// Whether there is a mark to withdraw, in force or not.
    stands: bool,
}

impl<'a> Given<'a> {
    /// `marks` agree. The comments of all their markers are kept.
    fn of(class: &ScoredClass, marks: &[&'a ManualMark]) -> Option<Self> {
        let last = marks.last()?;
        let most = last.target.item(class.rubric()).map(|item| item.range().1);
        let tally = marks.iter().rev().find_map(|mark| mark.tally.as_ref());
        let applied = tally.iter().flat_map(|tally| &tally.deductions);
        Some(Self {
            marks: last.marks.as_ref().map(|marks| spell(marks, &most.unwrap_or_default())),
            comment: joined_comments(marks),
            deductions: applied.filter(|it| it.cost.is_some()).map(|it| it.key.as_str()).collect(),
        })
    }
}

impl<'a> Basis<'a> {
    pub fn of(class: &'a ScoredClass, student: &'a Student, item: &MarkTarget) -> Self {
        let id = &student.record.who.id;
        let unreplaced = class.unreplaced(id, item);
        let agreed = class.conflict(student, item).is_empty();
        let current = class.current(student, item);
        Self {
            student: id,
            item: item.clone(),
            work: class.work(student, item),
            seen: unreplaced.iter().map(|mark| mark.id.as_str()).collect(),
            stands: unreplaced.iter().any(|mark| !mark.is_withdrawal()),
            given: Given::of(class, &current).filter(|_| agreed),
            by: current.iter().map(|mark| mark.by.as_str()).collect(),
        }
    }

    /// Adds the marks that a ruling on copying also overrules: those of the other side.
    pub fn with(mut self, marks: &[&'a ManualMark]) -> Self {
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
            id: item.id.to_string(),
            title: item.title.clone(),
            group: groups.find(|it| item.group.as_ref() == Some(&it.id)).map(|it| it.title.clone()),
            best: most,
            worst: least,
            scale: words,
            points: item.marking_points.clone(),
            automatic: !matches!(item.source, Source::Person { .. }),
            waiting: waiting(&item.id),
            takes_deductions: deductions::are_allowed(item),
            removed: false,
        }
    });
    let late = results.rubric.deadline.as_ref().map(|_| Question {
        id: MarkTarget::LateDays.into(),
        title: "Days late".to_owned(),
        scale: Scale::of_late_days().words,
        waiting: waiting(&MarkTarget::LateDays.id()),
        ..Question::default()
    });
    let lines = results.students.iter().flat_map(|student| &student.grade.items);
    let removed = lines.filter(|line| line.target.range(&results.rubric).is_none());
    let removed: BTreeMap<_, &str> = removed.map(|it| (it.target.id(), &*it.title)).collect();
    let removed = removed.into_iter().map(|(id, title)| Question {
        id: id.to_string(),
        title: title.to_owned(),
        scale: "none, as the rubric no longer has this item".to_owned(),
        waiting: waiting(&id),
        removed: true,
        ..Question::default()
    });
    Overview { items: items.chain(late).chain(removed).collect(), students: people(results) }
}

fn people(results: &Results) -> Vec<Person> {
    let shuffled: BTreeMap<Digest, &Student> = (results.students.iter())
        .map(|student| (Digest::of_value(&(&results.assignment, &student.record.who.id)), student))
        .collect();
    let person = |(student, alias): (&Student, usize)| {
        let who = &student.record.who;
        let id = who.name.as_ref().map(|_| format!(" ({})", one_line(&who.id)));
        Person { id: who.id.to_string(), name: name(who) + &id.unwrap_or_default(), alias }
    };
    shuffled.into_values().zip(1..).map(person).collect()
}

/// With `after`, it leaves out the rows that are as they were at that revision.
pub fn queue<'a>(
    class: &'a ScoredClass,
    item: &MarkTarget,
    after: Option<u64>,
    hide_names: bool,
) -> Queue<'a> {
    Queue {
        revision: class.revision(),
        rows: class.changed_after(after).map(|student| row(class, student, item)).collect(),
        comments: comments(class, item, hide_names),
        deductions: deductions::offered(class, &item.id()),
    }
}

fn row<'a>(class: &ScoredClass, student: &'a Student, item: &MarkTarget) -> Row<'a> {
    let grade = student.grade.line(item);
    let said = |words: &str, tone| Score { words: words.to_owned(), tone };
    let score = match (grade, student.grade.late_days as usize) {
        _ if !class.conflict(student, item).is_empty() => said("conflict", "wait"),
        (Some(grade), _) if grade.state == ItemState::Waiting => said("waiting", "wait"),
        (None, _) if *item != MarkTarget::LateDays => said("no mark", "plain"),
        (Some(grade), _) if *item != MarkTarget::LateDays || grade.score.is_none() => {
            Score::of(grade, &class.results().rubric)
        }
        (_, 0) => said("on time", "good"),
        (_, days) => said(&format!("{} late", count(days, "day")), "part"),
    };
    let state = grade.map_or(ItemState::Automatic, |grade| grade.state);
    Row { student: &student.record.who.id, state, score }
}

/// Each comment ever given on an item, with the mark that it first went with. Replaced marks
/// count too, so that no later change moves a comment's key or its mark.
fn comments<'a>(class: &'a ScoredClass, item: &MarkTarget, hide_names: bool) -> Vec<Given<'a>> {
    let mut marks: Vec<&ManualMark> = class.marks().filter(|it| it.target == *item).collect();
    marks.sort_by_key(|mark| (mark.restored.is_some(), mark.at));
    let mut known = HashSet::new();
    marks.retain(|it| it.marks.is_some() && it.comment.as_ref().is_some_and(|it| known.insert(it)));
    let offer = |mark: &'a ManualMark| {
        let Given { marks, comment, .. } = Given::of(class, &[mark])?;
        let student = hide_names.then(|| class.find(&mark.student)).flatten();
        let anonymizer = student.map(|it| Anonymizer::of(&it.record)).unwrap_or_default();
        Some(Given {
            // A mark that comes from deductions does not belong to the comment.
            marks: marks.filter(|_| mark.tally.is_none()),
            comment: comment.filter(|comment| anonymizer.text(comment) == *comment),
            deductions: Vec::new(),
        })
    };
    marks.into_iter().take(COMMENTS_OFFERED).filter_map(offer).collect()
}

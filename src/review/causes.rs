//! Groups the students who lost an item for the same reasons, so that one ruling covers them.
//!
//! A group lost the same cases for the same causes. So a student who also has a real fault
//! is not swept up in a ruling on an extra line feed, and "wrong output" on one case is
//! not taken for "wrong output" on all.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::ScoredClass;
use super::queue::Basis;
use crate::diag::Diagnostic;
use crate::model::text::{count, one_line};
use crate::model::{
    CaseResult, Digest, Item, MarkTarget, Source, Status, Student, SubmissionResult,
};
use crate::report::html::cases::Selection;
use crate::report::html::statistics;
use crate::report::html::student::Score;

#[derive(Serialize)]
pub struct Group<'a> {
    pub item: &'a str,
    pub cause: String,
    /// Such as "3 of 32 cases"; `None` for an item with no cases.
    pub extent: Option<String>,
    #[serde(skip)]
    pub students: Vec<&'a Student>,
    /// Tells the group from the item's others.
    key: Digest,
    size: usize,
    /// How many of them a person has marked.
    ruled: usize,
}

#[derive(Serialize)]
pub struct Member<'a> {
    basis: Basis<'a>,
    #[serde(flatten)]
    score: Score,
}

/// All that the machine holds against a student on an item.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Faults<'a> {
    in_source: Vec<&'a str>,
    /// For each case of the item, why it was lost.
    in_cases: Vec<Option<&'a str>>,
}

impl<'a> Faults<'a> {
    /// `None` where there are none.
    fn of(item: &Item, record: &'a SubmissionResult) -> Option<Self> {
        let own = record.findings.get(&item.id).filter(|_| item.source == Source::Rule);
        let findings = own.into_iter().chain(record.gates.get(&item.id)).filter(|it| !it.absent);
        let in_source = findings
            .filter_map(|it| doubt(&it.status).or((!it.met).then_some(it.summary.as_str())))
            .collect();
        let mut faults = Self { in_source, in_cases: Vec::new() };
        if let Source::Cases { suite, tag, .. } = &item.source {
            let suite = record.suite(suite)?;
            let selection = Selection { tag: tag.as_deref(), ..Selection::ALL };
            let cause = |case: &'a CaseResult| {
                doubt(&case.outcome.status).or(statistics::cause(suite, case))
            };
            let cases = suite.cases.iter().filter(|case| selection.takes(case));
            faults.in_cases = cases.map(cause).collect();
        }
        (!faults.in_source.is_empty() || faults.lost() > 0).then_some(faults)
    }

    fn lost(&self) -> usize {
        self.in_cases.iter().flatten().count()
    }

    fn words(&self) -> String {
        let distinct: BTreeSet<_> = self.in_cases.iter().flatten().collect();
        let causes = distinct.into_iter().chain(&self.in_source);
        causes.map(|cause| cause.trim_end_matches('.')).collect::<Vec<_>>().join("; ")
    }

    fn extent(&self) -> Option<String> {
        let all = count(self.in_cases.len(), "case");
        (self.lost() > 0).then(|| format!("{} of {all}", self.lost()))
    }
}

fn doubt(status: &Status) -> Option<&str> {
    match status {
        Status::NeedsReview(reason) | Status::GraderError(reason) => Some(reason),
        Status::Final | Status::Withheld => None,
    }
}

/// The groups of every item, the largest first.
pub fn groups(class: &ScoredClass) -> Vec<Group<'_>> {
    let items = class.results().rubric.items.iter();
    let mut groups: Vec<Group> = items.flat_map(|item| groups_of(class, item)).collect();
    groups.sort_by_key(|group| Reverse(group.size));
    groups
}

fn groups_of<'a>(class: &'a ScoredClass, item: &'a Item) -> impl Iterator<Item = Group<'a>> {
    let mut alike: BTreeMap<Faults, Vec<&Student>> = BTreeMap::new();
    for student in &class.results().students {
        if let Some(faults) = Faults::of(item, &student.record) {
            alike.entry(faults).or_default().push(student);
        }
    }
    alike.into_iter().map(|(faults, students)| Group {
        item: &item.id,
        cause: faults.words(),
        extent: faults.extent(),
        key: Digest::of_value(&faults),
        size: students.len(),
        ruled: students.iter().filter_map(|it| it.grade.item(&item.id)?.mark.as_ref()).count(),
        students,
    })
}

pub fn members<'a>(class: &'a ScoredClass, item: &'a Item, key: Digest) -> Vec<Member<'a>> {
    let member = |student: &'a Student| {
        let score = Score::of(student.grade.item(&item.id)?, &class.results().rubric);
        Some(Member { basis: Basis::of(class, student, &MarkTarget::parse(&item.id)), score })
    };
    let group = groups_of(class, item).find(|group| group.key == key);
    group.into_iter().flat_map(|group| group.students).filter_map(member).collect()
}

/// The others of the group of the student `id` on whom no person has ruled.
pub fn companions<'a>(
    class: &'a ScoredClass,
    id: &str,
    target: &MarkTarget,
) -> Result<Vec<&'a Student>, Diagnostic> {
    let is_own = |student: &&Student| student.record.who.id == id;
    let found = target.item(class.rubric()).into_iter();
    let mut groups = found.flat_map(|item| groups_of(class, item));
    let Some(group) = groups.find(|group| group.students.iter().any(is_own)) else {
        let why = format!("the machine found no fault in `{target}` of {}", one_line(id));
        return Err(Diagnostic::new(why, "`markwell mark DIR --list` shows the groups"));
    };
    let open = |student: &&Student| !is_own(student) && class.current(student, target).is_empty();
    Ok(group.students.into_iter().filter(open).collect())
}

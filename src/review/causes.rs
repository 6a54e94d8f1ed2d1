//! Groups the students who lost an item for the same reasons, so that one ruling covers them.
//!
//! A group shares all of its causes: a student who also has a real fault is not
//! swept up in a ruling on an extra line feed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Ledger;
use super::queue::Basis;
use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{Item, Record, Source, Standing, Student};
use crate::report::html::cases::Selection;
use crate::report::html::statistics;
use crate::report::html::student::{score_words, tone};

#[derive(Serialize)]
pub struct Group<'a> {
    pub item: &'a str,
    pub cause: String,
    #[serde(skip)]
    pub students: Vec<&'a Student>,
    size: usize,
    /// How many of them a person has marked.
    ruled: usize,
}

#[derive(Serialize)]
pub struct Member<'a> {
    basis: Basis<'a>,
    words: String,
    tone: &'static str,
}

/// The groups of every item, the largest first.
pub fn groups(ledger: &Ledger) -> Vec<Group<'_>> {
    let results = ledger.results();
    let mut groups = Vec::new();
    for item in &results.rubric.items {
        let mut by_cause: BTreeMap<String, Vec<&Student>> = BTreeMap::new();
        for student in &results.students {
            if let Some(cause) = cause(item, &student.record) {
                by_cause.entry(cause).or_default().push(student);
            }
        }
        groups.extend(by_cause.into_iter().map(|(cause, students)| {
            let ruled = students.iter().filter_map(|it| it.grade.item(&item.id)?.mark.as_ref());
            Group { item: &item.id, cause, size: students.len(), ruled: ruled.count(), students }
        }));
    }
    groups.sort_by_key(|group| Reverse(group.size));
    groups
}

pub fn members<'a>(ledger: &'a Ledger, item: &'a Item, shared: &str) -> Vec<Member<'a>> {
    let member = |student: &'a Student| {
        let grade = student.grade.item(&item.id)?;
        let basis = Basis::of(ledger, student, &item.id);
        Some(Member { basis, words: score_words(grade), tone: tone(grade) })
    };
    sharing(ledger, item, shared).filter_map(member).collect()
}

/// The others of a student's group on whom no person has ruled.
pub fn companions<'a>(
    ledger: &'a Ledger,
    student: &Student,
    item: &str,
) -> Result<Vec<&'a Student>, Diagnostic> {
    let id = &student.record.who.id;
    let found = ledger.results().rubric.item(item);
    let Some((item, shared)) = found.and_then(|item| Some((item, cause(item, &student.record)?)))
    else {
        let why = format!("the machine found no fault in `{}` of {}", one_line(item), one_line(id));
        return Err(Diagnostic::new(why, "`markwell mark DIR --list` shows the groups"));
    };
    let open = |it: &&Student| it.record.who.id != *id && ledger.current(it, &item.id).is_empty();
    Ok(sharing(ledger, item, &shared).filter(open).collect())
}

fn sharing<'a>(ledger: &'a Ledger, item: &Item, shared: &str) -> impl Iterator<Item = &'a Student> {
    let students = ledger.results().students.iter();
    students.filter(move |student| cause(item, &student.record).as_deref() == Some(shared))
}

/// All that the machine holds against a student on an item, in one phrase.
fn cause(item: &Item, record: &Record) -> Option<String> {
    let own = (item.source == Source::Rule).then(|| record.findings.get(&item.id)).flatten();
    let findings = own.into_iter().chain(record.gates.get(&item.id)).filter(|it| !it.absent);
    let mut causes: BTreeSet<&str> = findings
        .filter_map(|it| doubt(&it.standing).or((!it.met).then_some(it.summary.as_str())))
        .collect();
    if let Source::Cases { suite, tag, .. } = &item.source {
        let suite = record.suite(suite)?;
        let selection = Selection { tag: tag.as_deref(), ..Selection::ALL };
        let cases = suite.cases.iter().filter(|case| selection.takes(case));
        causes.extend(
            cases.filter_map(|it| doubt(&it.outcome.standing).or(statistics::cause(suite, it))),
        );
    }
    (!causes.is_empty()).then(|| Vec::from_iter(causes).join("; "))
}

fn doubt(standing: &Standing) -> Option<&str> {
    match standing {
        Standing::Unsure(reason) | Standing::Fault(reason) => Some(reason),
        Standing::Decided | Standing::Withheld => None,
    }
}

//! The requests that store something. Each answers only once it is on the disk.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::changes::Snapshot;
use super::deductions::{self, Edit};
use super::routes::{Refusal, Reply, reply};
use super::server::Session;
use super::undo::{self, Reversal};
use super::{Entry, ResultsDir};
use crate::model::{Digest, ManualMark};
use crate::results;
use crate::results::marks::MarkBatch;

/// A [`super::queue::Basis`] that has come back with a mark.
#[derive(Deserialize)]
pub struct Ruling {
    student: String,
    item: String,
    work: Digest,
    seen: Vec<String>,
    marks: Option<String>,
    comment: Option<String>,
    /// The keys of the deductions that apply, and the ids of the versions that were on screen.
    #[serde(default)]
    deductions: Vec<String>,
    #[serde(default)]
    versions: Vec<String>,
}

/// Stores all of the rulings or none.
pub fn marks(session: &Session, rulings: Vec<Ruling>) -> Reply {
    let mut ledger = session.ledger()?;
    let drafts = rulings.iter().map(|ruling| draft(&ledger, ruling, &session.settings.by));
    let marks = drafts.collect::<Result<Vec<_>, _>>()?.concat();
    reply(commit(session, &mut ledger, &marks.into())?)
}

fn draft(ledger: &ResultsDir, ruling: &Ruling, by: &str) -> Result<Vec<ManualMark>, Refusal> {
    let Ruling { student, item, work, seen, marks, comment, deductions, versions } = ruling;
    if ledger.work(ledger.student(student)?, item) != *work {
        return Err(outdated("a regrade has brought in new work. Look at it first"));
    }
    if deductions::changed_since(ledger, deductions, versions) {
        return Err(outdated(
            "another marker has edited a deduction. Check the mark and save again",
        ));
    }
    let (marks, comment) = (marks.as_deref(), comment.as_deref());
    Ok(Entry { student, item, marks, comment, deductions, by, seen: Some(seen) }.draft(ledger)?)
}

pub fn deduction(session: &Session, edit: Edit) -> Reply {
    let mut ledger = session.ledger()?;
    if edit.is_outdated(&ledger) {
        return Err(outdated("another marker has edited this deduction. Check it and save again"));
    }
    let version = edit.version(&ledger, &session.settings.by)?;
    let batch = MarkBatch { deductions: vec![version], ..MarkBatch::default() };
    let mut report = commit(session, &mut ledger, &batch)?;
    report["key"] = batch.deductions[0].key.as_str().into();
    reply(report)
}

/// Reverses the action that stored `ids`. Reversing the ids of the reply does it again.
pub fn undo(session: &Session, ids: Vec<String>) -> Reply {
    let (mut ledger, by) = (session.ledger()?, &session.settings.by);
    let Reversal { batch, skipped, edited_since } = undo::reverse(&ledger, &ids, by)?;
    let mut report = commit(session, &mut ledger, &batch)?;
    report["skipped"] = json!(Snapshot::of(&ledger, skipped, by).changes(&ledger, &[], by));
    report["edited_since"] = edited_since.into();
    reply(report)
}

pub fn drafts(session: &Session, drafts: BTreeMap<String, Value>) -> Reply {
    let settings = &session.settings;
    for (key, value) in &drafts {
        results::drafts::save(&settings.dir, &settings.by, key, value)
            .map_err(|error| unwritten("What you typed", &error))?;
    }
    reply(drafts.len())
}

fn commit(session: &Session, ledger: &mut ResultsDir, batch: &MarkBatch) -> Result<Value, Refusal> {
    let by = &session.settings.by;
    let before = Snapshot::of_batch(ledger, batch, by);
    if !batch.is_empty() {
        ledger.store(batch).map_err(|error| unwritten("The mark", &error))?;
        session.publisher.notify();
        ledger.catch_up()?;
    }
    let marks = batch.marks.iter().map(|mark| &mark.id);
    let ids: Vec<&String> = marks.chain(batch.deductions.iter().map(|it| &it.id)).collect();
    let changes = before.changes(ledger, &ids, by);
    let conflicts = changes.iter().filter(|change| change.conflict).count();
    Ok(json!({"ids": ids, "conflicts": conflicts, "changes": changes}))
}

fn outdated(why: &str) -> Refusal {
    Refusal(StatusCode::CONFLICT, format!("Nothing was saved: {why}."))
}

fn unwritten(what: &str, error: &std::io::Error) -> Refusal {
    Refusal(StatusCode::INSUFFICIENT_STORAGE, format!("{what} was not saved: {error}."))
}

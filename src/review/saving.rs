//! The requests that store something. Each replies only after the data is on disk.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::changes::Snapshot;
use super::deductions::{self, Edit};
use super::routes::{Refusal, Reply, reply};
use super::server::Session;
use super::undo::{self, Reversal};
use super::{Entry, ScoredClass};
use crate::model::{Digest, ManualMark, MarkTarget};
use crate::results::MarkBatch;

/// A new mark, with the [`super::queue::Basis`] that the marker saw.
#[derive(Deserialize)]
pub struct MarkRequest {
    student: String,
    item: MarkTarget,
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

/// Stores all of the marks or none.
pub fn marks(session: &Session, requests: Vec<MarkRequest>) -> Reply {
    let mut class = session.class()?;
    let drafts = requests.iter().map(|request| draft(&class, request, &session.settings.by));
    let marks = drafts.collect::<Result<Vec<_>, _>>()?.concat();
    reply(commit(session, &mut class, &marks.into())?)
}

fn draft(class: &ScoredClass, request: &MarkRequest, by: &str) -> Result<Vec<ManualMark>, Refusal> {
    let MarkRequest { student, item, work, seen, marks, comment, deductions, versions } = request;
    if class.work(class.student(student)?, item) != *work {
        return Err(outdated("a regrade has changed this work. Look at it first"));
    }
    if deductions::changed_since(class, deductions, versions) {
        return Err(outdated(
            "another marker has edited a deduction. Check the mark and save again",
        ));
    }
    let (marks, comment) = (marks.as_deref(), comment.as_deref());
    Ok(Entry { student, target: item, marks, comment, deductions, by, seen: Some(seen) }
        .draft(class)?)
}

pub fn deduction(session: &Session, edit: Edit) -> Reply {
    let mut class = session.class()?;
    if edit.is_outdated(&class) {
        return Err(outdated("another marker has edited this deduction. Check it and save again"));
    }
    let version = edit.version(&class, &session.settings.by)?;
    let batch = MarkBatch { deductions: vec![version], ..MarkBatch::default() };
    let mut report = commit(session, &mut class, &batch)?;
    report["key"] = batch.deductions[0].key.as_str().into();
    reply(report)
}

/// Reverses the action that stored `ids`. To redo it, reverse the ids in the reply.
pub fn undo(session: &Session, ids: Vec<String>) -> Reply {
    let (mut class, by) = (session.class()?, &session.settings.by);
    let Reversal { batch, skipped, edited_since } = undo::reverse(&class, &ids, by)?;
    let mut report = commit(session, &mut class, &batch)?;
    report["skipped"] = json!(Snapshot::of(&class, skipped, by).changes(&class, &[], by));
    report["edited_since"] = edited_since.into();
    reply(report)
}

pub fn drafts(session: &Session, drafts: BTreeMap<String, Value>) -> Reply {
    let settings = &session.settings;
    for (key, value) in &drafts {
        settings
            .dir
            .save_draft(&settings.by, key, value)
            .map_err(|error| not_saved("What you typed", &error))?;
    }
    reply(drafts.len())
}

fn commit(session: &Session, class: &mut ScoredClass, batch: &MarkBatch) -> Result<Value, Refusal> {
    let by = &session.settings.by;
    let before = Snapshot::of_batch(class, batch, by);
    if !batch.is_empty() {
        class.store(batch).map_err(|error| not_saved("The mark", &error))?;
        session.publisher.notify();
        class.refresh()?;
    }
    let marks = batch.marks.iter().map(|mark| &mark.id);
    let ids: Vec<&String> = marks.chain(batch.deductions.iter().map(|it| &it.id)).collect();
    let changes = before.changes(class, &ids, by);
    let conflicts = changes.iter().filter(|change| change.conflict).count();
    Ok(json!({"ids": ids, "conflicts": conflicts, "changes": changes}))
}

fn outdated(why: &str) -> Refusal {
    Refusal(StatusCode::CONFLICT, format!("Nothing was saved: {why}."))
}

fn not_saved(what: &str, error: &std::io::Error) -> Refusal {
    Refusal(StatusCode::INSUFFICIENT_STORAGE, format!("{what} was not saved: {error}."))
}

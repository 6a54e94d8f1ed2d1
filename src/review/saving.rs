//! Saves marks, deductions and drafts. Each handler replies only after the data is on disk.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::{ApiError, Params, Reply, Session, reply};
use super::changes::Snapshot;
use super::deductions::{self, Edit};
use super::entry::Entry;
use super::undo::{self, Reversal};
use crate::diag::Diagnostic;
use crate::model::{Digest, MarkTarget, StudentId};
use crate::results::{MarkBatch, ScoredClass};

/// A new mark, with the [`super::basis::Basis`] that the marker saw.
#[derive(Deserialize)]
pub struct MarkRequest {
    student: StudentId,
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
    let (mut class, by) = (session.class()?, &session.settings.by);
    let mut batch = MarkBatch::default();
    for MarkRequest { student, item, work, seen, marks, comment, deductions, versions } in &requests
    {
        if class.work(class.student(student)?, item) != *work {
            return Err(outdated("a regrade changed this work. Check it first"));
        }
        if deductions::changed_since(&class, deductions, versions) {
            return Err(outdated(
                "another marker edited a deduction. Check the mark and save again",
            ));
        }
        let (marks, comment, seen) = (marks.as_deref(), comment.as_deref(), Some(seen.as_slice()));
        let entry = Entry { student, target: item, marks, comment, deductions, by, seen };
        batch.marks.extend(entry.to_marks(&class)?);
    }
    reply(commit(session, &mut class, &batch)?)
}

pub fn deduction(session: &Session, edit: Edit) -> Reply {
    let mut class = session.class()?;
    if deductions::changed_since(&class, edit.key.as_slice(), &edit.seen) {
        return Err(outdated("another marker edited this deduction. Check it and save again"));
    }
    let version = edit.to_version(&class, &session.settings.by)?;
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

pub fn load_drafts(Session { settings, .. }: &Session, _: Params) -> Reply {
    reply(settings.dir.load_drafts(&settings.by).map_err(|error| {
        Diagnostic::new(format!("your drafts cannot be read: {error}"), "make them readable")
    })?)
}

pub fn save_drafts(Session { settings, .. }: &Session, drafts: BTreeMap<String, Value>) -> Reply {
    let save = |(key, value): (&String, _)| settings.dir.save_draft(&settings.by, key, value);
    drafts.iter().try_for_each(save).map_err(|error| not_saved("What you typed", &error))?;
    reply(drafts.len())
}

fn commit(
    session: &Session,
    class: &mut ScoredClass,
    batch: &MarkBatch,
) -> Result<Value, ApiError> {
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

fn outdated(reason: &str) -> ApiError {
    ApiError(StatusCode::CONFLICT, format!("Nothing was saved: {reason}."))
}

fn not_saved(what: &str, error: &std::io::Error) -> ApiError {
    ApiError(StatusCode::INSUFFICIENT_STORAGE, format!("{what} was not saved: {error}."))
}

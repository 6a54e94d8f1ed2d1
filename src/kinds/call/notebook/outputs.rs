//! Turns what the cells displayed into evidence: text and pictures only.

use std::collections::BTreeMap;

use super::cells::Cells;
use super::reply::CellReply;
use crate::model::{CellOutputs, Evidence, NotebookOutputs, Role};

/// How many outputs of one cell are kept, besides its errors.
const MAX_OUTPUTS: usize = 30;

pub fn of(cells: &Cells, replies: &BTreeMap<usize, CellReply>) -> NotebookOutputs {
    let cell = |(&index, reply): (&usize, &CellReply)| {
        let is_kept = |(at, (kind, _)): &(usize, &(String, _))| {
            *at < MAX_OUTPUTS || (kind == "error" && at + 1 == reply.outputs.len())
        };
        let kept = reply.outputs.iter().enumerate().filter(is_kept);
        let outputs = Vec::from_iter(kept.filter_map(|(_, (kind, bytes))| evidence(kind, bytes)));
        let number = cells.all[index].number.filter(|_| !outputs.is_empty())?;
        Some(CellOutputs { number, outputs })
    };
    NotebookOutputs { cells: replies.iter().filter_map(cell).collect() }
}

fn evidence(kind: &str, bytes: &[u8]) -> Option<Evidence> {
    Some(match kind {
        "picture" => Evidence::picture("Picture", bytes)?,
        "error" => Evidence::text(Role::Traceback, bytes),
        "stderr" => Evidence::text(Role::ErrorOutput, bytes),
        "stdout" => Evidence::text("Printed", bytes),
        _ => Evidence::text("Value", bytes),
    })
}

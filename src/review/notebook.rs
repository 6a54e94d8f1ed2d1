//! Renders a notebook for a marker: its cells, with the item's answer first.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use serde_json::Value as Json;

use super::anonymize::Anonymizer;
use super::code;
use crate::model::text::{count, one_line};
use crate::model::{AnswerPlace, NotebookOutputs, SourcePlace};
use crate::notebook::{Cell, CellKind, Notebook};
use crate::report::html::notebook as page;

/// The most source, cells and pasted pictures that are shown; the download has the rest.
const MAX_SOURCE_BYTES: usize = 512 << 10;
const MAX_CELLS: usize = 2000;
const MAX_PICTURE_BYTES: usize = 8 << 20;

pub struct NotebookView<'a> {
    pub anonymizer: &'a Anonymizer,
    /// `None` if the notebook was not run.
    pub run: Option<&'a NotebookOutputs>,
    pub cited: &'a [SourcePlace],
    pub answer: Option<&'a AnswerPlace>,
    /// The reference has no outputs, and need not have the students' markers.
    pub is_reference: bool,
}

/// What is left of the limits.
struct Room {
    source: usize,
    pictures: usize,
}

impl NotebookView<'_> {
    pub fn render(&self, notebook: &Notebook) -> Markup {
        let answer = self.answer.map_or(&[][..], |place| notebook.answer(place));
        let is_other = |cell: &&Cell| answer.iter().all(|it| it.number != cell.number);
        let others = Vec::from_iter(notebook.cells.iter().take(MAX_CELLS).filter(is_other));
        let mut room = Room { source: MAX_SOURCE_BYTES, pictures: MAX_PICTURE_BYTES };
        let mut left_out = notebook.cells.len();
        let mut cell = |cell: &Cell| {
            left_out -= usize::from(room.source > 0);
            if room.source > 0 {
                self.cell(cell, &mut room)
            } else {
                html! {}
            }
        };
        let cells = html! {
            @if !answer.is_empty() {
                section.answer aria-label="The answer" {
                    @for it in answer.iter().take(MAX_CELLS) { (cell(it)) }
                }
                @if !others.is_empty() { p.quiet { "The other cells:" } }
            }
            @for it in &others { (cell(it)) }
        };
        html! {
            @if !self.is_reference {
                @if let Some(place) = self.answer.filter(|_| answer.is_empty()) {
                    p.notice { "This notebook has no " (describe(place)) ". Look for the answer below." }
                }
                @if self.run.is_none() {
                    p.quiet { "There are no outputs from grading. Saved outputs are never shown." }
                }
            }
            div.source.notebook { (cells) }
            @if left_out > 0 { p.notice { "The download has " (count(left_out, "more cell")) "." } }
        }
    }

    fn cell(&self, cell: &Cell, room: &mut Room) -> Markup {
        let Cell { number, kind, .. } = *cell;
        let text = cell.text();
        let text = self.anonymizer.text(code::truncate(&text));
        room.source = room.source.saturating_sub(text.len());
        let is_empty = text.trim().is_empty();
        let is_skipped = kind == CellKind::Code && !cell.is_run();
        let remark = is_empty.then_some("empty").or(is_skipped.then_some("tagged not to run"));
        let part =
            |line| self.cited.contains(&SourcePlace { cell: Some(number), line }).then_some(0);
        let outputs = self.run.map_or(&[][..], |run| run.of(number));
        let body = html! {
            @if !is_empty { (code::cell_lines(number, kind == CellKind::Code, &text, part)) }
            @for (media, bytes) in cell.pictures() {
                @if let Some(left) = room.pictures.checked_sub(bytes.len()) {
                    @let () = room.pictures = left;
                    img src={ "data:" (media) ";base64," (BASE64_STANDARD.encode(bytes)) }
                        alt="A picture in the text";
                } @else {
                    p.notice { "A picture here is only in the download." }
                }
            }
            (self.anonymizer.markup(page::outputs(outputs)))
        };
        page::cell(number, kind != CellKind::Code, remark, body)
    }
}

fn describe(place: &AnswerPlace) -> Markup {
    match place {
        AnswerPlace::Cell(name) => html! { "cell " code { (one_line(name)) } },
        AnswerPlace::Question(number) => html! { "comments that mark question " (number) },
    }
}

/// A copy without metadata and saved outputs, which hold account names and home folders.
pub fn anonymous(mut notebook: Notebook, anonymizer: &Anonymizer) -> String {
    notebook.metadata = Json::Null;
    for cell in &mut notebook.cells {
        // A name can't be replaced in a picture's data, so the pictures are attached anew.
        let pictures = cell.pictures();
        cell.source = anonymizer.text(&cell.text()).into_owned();
        (cell.id, cell.metadata, cell.attachments) = (None, Json::Null, Json::Null);
        for ((media, bytes), number) in pictures.into_iter().zip(1..) {
            cell.source += &format!("\n\n![](attachment:{number})");
            cell.attachments[format!("{number}")][media] = BASE64_STANDARD.encode(bytes).into();
        }
    }
    notebook.to_json()
}

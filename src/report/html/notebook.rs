//! Renders a notebook's cells with the outputs of Markwell's own run, as text and pictures only.

use maud::{Markup, html};

use crate::model::text::{count, one_line, printable};
use crate::model::{Evidence, FileEntry, NotebookOutputs, Role};
use crate::notebook::{Cell, Notebook};

/// The bytes of markup after which a feedback page leaves out the rest of a notebook.
const MARKUP_BUDGET: usize = 256 << 10;
/// How much of one cell's code a feedback page shows.
const MAX_LINES: usize = 200;
const MAX_LINE_BYTES: usize = 500;

/// A cell's heading, with `body` under it.
pub fn cell(number: usize, is_text: bool, remark: Option<&str>, body: Markup) -> Markup {
    html! {
        div.cell.written[is_text] {
            small { "Cell " (number) @if let Some(remark) = remark { ", " (remark) } }
            (body)
        }
    }
}

pub fn outputs(outputs: &[Evidence]) -> Markup {
    html! {
        @for output in outputs {
            @match output {
                Evidence::Text { label, text } => {
                    // A browser drops one line feed after the opening tag.
                    pre.output.bad[output.has_role(Role::Traceback)]
                        .part[output.has_role(Role::ErrorOutput)] title=(label) { "\n" (text) }
                },
                Evidence::Artifact(picture) => div.output {
                    img data-file=(picture.digest) alt=(picture.label) loading="lazy" hidden;
                    span.caption { (picture.label) }
                },
                Evidence::Difference(_) | Evidence::Transcript { .. } => {},
            }
        }
    }
}

/// A numbered line of a student's file, cut off if it is very long.
pub(super) fn line(number: usize, text: &str, is_noted: bool) -> Markup {
    let shown = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
    html! {
        span.noted[is_noted] data-line=(number) {
            (printable(shown)) @if shown.len() < text.len() { "…" }
        }
    }
}

/// The code cells of a student's notebook, for their feedback page.
pub(super) fn for_student(file: &FileEntry, notebook: &Notebook, run: &NotebookOutputs) -> Markup {
    let has_content =
        |it: &&Cell| it.is_run() && !it.source.trim().is_empty() || !run.of(it.number).is_empty();
    let mut cells = notebook.cells.iter().filter(has_content);
    let mut shown = html! {};
    while shown.0.len() < MARKUP_BUDGET
        && let Some(Cell { number, source, .. }) = cells.next()
    {
        let mut lines = source.lines();
        let body = html! {
            pre { @for (at, text) in (1..=MAX_LINES).zip(&mut lines) { (line(at, text, false)) } }
            @if let more @ 1.. = lines.count() { small { "and " (count(more, "more line")) } }
            (outputs(run.of(*number)))
        };
        shown.0 += &cell(*number, false, None, body).0;
    }
    let failed = run.failed().count();
    html! {
        details.notebook.card open {
            summary {
                code { (one_line(&file.path)) }
                @if failed > 0 {
                    " " span.badge.bad { (count(failed, "cell")) " failed" }
                }
            }
            (shown)
            @if let more @ 1.. = cells.count() {
                p.quiet { "To keep this page small, it leaves out " (count(more, "more cell")) "." }
            }
        }
    }
}

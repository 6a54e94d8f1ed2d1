//! Renders the evidence for a failure: text, a diff, a transcript or a picture.

use maud::{Markup, html};

use super::media;
use crate::model::text::{one_line, printable};
use crate::model::{Difference, Event, Evidence, Failure, Row, SubmissionResult};

/// Renders the `quoted` parts of a message as code. An unpaired backtick stays as it is.
pub fn prose(text: &str) -> Markup {
    let paired = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    html! {
        @if paired {
            @for (index, piece) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (piece) } } @else { (piece) }
            }
        } @else {
            (text)
        }
    }
}

/// The advice and the evidence; the caller shows the cause as a heading.
pub fn failure(failure: &Failure, record: &SubmissionResult) -> Markup {
    html! {
        @if let Some(advice) = &failure.advice { p.advice { (prose(advice)) } }
        (evidence(&failure.evidence, record))
    }
}

pub fn evidence(evidence: &[Evidence], record: &SubmissionResult) -> Markup {
    html! {
        @for piece in evidence {
            @match piece {
                Evidence::Text { label, text } => figure.short[!text.contains('\n')] {
                    figcaption { (label) }
                    // A browser drops one line feed after the opening tag.
                    pre { "\n" (text) }
                },
                Evidence::Difference(diff) => (difference(diff)),
                Evidence::Transcript { label, timeline } => figure {
                    figcaption { (label) }
                    ol.transcript { @for it in timeline { (event(it, record)) } }
                },
                Evidence::Artifact(picture) => figure.artifact {
                    figcaption { (picture.label) }
                    img data-file=(picture.digest) alt=(picture.label) hidden;
                    span.caption {}
                },
            }
        }
    }
}

fn difference(diff: &Difference) -> Markup {
    html! {
        div.difference {
            figure.expected {
                figcaption { "Expected " (diff.subject) }
                pre { @for line in &diff.expected { (row(line)) } }
            }
            figure.actual {
                figcaption {
                    "Actual " (diff.subject) ": differs at line " (diff.line)
                    ", column " (diff.column)
                }
                pre { @for line in &diff.actual { (row(line)) } }
            }
        }
    }
}

fn row(row: &Row) -> Markup {
    let class = match row {
        Row { number: None, .. } => Some("remark"),
        Row { differs: true, .. } => Some("differs"),
        Row { .. } => None,
    };
    html! {
        span class=[class] data-line=[row.number] {
            // A remark such as "(nothing)" has no character that differs.
            @if let Some(pointer) = row.number.and(row.pointer) {
                @let (before, at, after) = split_around(&row.text, pointer);
                (before) mark { (at) } (after)
            } @else {
                (row.text)
            }
        }
    }
}

/// Splits `text` before and after the character at `index`, which may be past the end.
fn split_around(text: &str, index: usize) -> (&str, &str, &str) {
    let start = text.char_indices().nth(index).map_or(text.len(), |(offset, _)| offset);
    let (before, rest) = text.split_at(start);
    let (at, after) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
    (before, at, after)
}

fn event(event: &Event, record: &SubmissionResult) -> Markup {
    let lines = |text: &str| printable(text.trim_end());
    html! {
        @match event {
            Event::Text { text } => li { b { "prints" } samp { (lines(text)) } },
            Event::Prompt { text, .. } => li.prompt { b { "asks" } samp { (lines(text)) } },
            Event::Answer { text, .. } => li.typed {
                b { "typed" }
                @if text.trim().is_empty() { i { "Enter" } } @else { samp { (lines(text)) } }
            },
            Event::Picture { file, name, captions, .. } => li {
                b { "shows" }
                div.row.media {
                    @let name = one_line(name.as_ref().or(file.as_ref()).map_or("a canvas", |n| n));
                    @if let Some(file) = media::find(record, file) {
                        img data-file=(file.digest) alt=(name) hidden;
                    }
                    span.caption { (name) }
                    @for caption in captions { q { (one_line(caption)) } }
                }
            },
            Event::Sound { file, name, .. } => li {
                b { "plays" }
                div.row.media {
                    @let name = one_line(name.as_ref().or(file.as_ref()).map_or("a sound", |n| n));
                    @if let Some(file) = media::find(record, file) {
                        audio data-file=(file.digest) aria-label=(name) controls preload="none"
                            hidden {}
                    }
                    span.caption { (name) }
                }
            },
            Event::Missing { name } => li.missing {
                b { "missing" } span { (one_line(name)) " was not submitted" }
            },
            Event::Note { text } => li { b { "note" } i { (lines(text)) } },
        }
    }
}

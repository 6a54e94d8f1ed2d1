//! Renders markers' comments on a student's files, each under its line.

use maud::{Markup, html};

use crate::encoding;
use crate::model::LineComment;
use crate::model::text::{one_line, printable};
use crate::results::{ResultsDir, StudentView};

/// How many lines are shown on each side of a commented one.
const CONTEXT: usize = 3;
const MAX_LINE_BYTES: usize = 500;

/// Empty if the student has no line comments.
pub fn section(student: &StudentView, dir: &ResultsDir) -> Markup {
    let comments = &student.grade.line_comments;
    html! {
        @if !comments.is_empty() { h2 { "Comments on your files" } }
        @for on_file in comments.chunk_by(|a, b| a.file == b.file) {
            @let file = &on_file[0].file;
            section.commented {
                h3 { code { (one_line(&file.path)) } }
                (excerpts(&encoding::guess(&dir.contents(file).unwrap_or_default()), on_file))
            }
        }
    }
}

/// Converts all line ends to line feeds. The marking page counts lines in this text too.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// `comments` must be sorted by line.
fn excerpts(text: &str, comments: &[LineComment]) -> Markup {
    let text = with_line_feeds(text);
    let lines: Vec<&str> = text.lines().collect();
    let near = |a: &LineComment, b: &LineComment| b.line - a.line <= 2 * CONTEXT + 1;
    html! {
        @for nearby in comments.chunk_by(near) {
            @let first = nearby[0].line.saturating_sub(CONTEXT).max(1);
            @let last = nearby[nearby.len() - 1].line.saturating_add(CONTEXT);
            pre {
                @for number in first..=last {
                    @let comment = nearby.iter().find(|comment| comment.line == number);
                    @if let Some(line) = lines.get(number - 1).or(comment.map(|_| &"")) {
                        @let shown = &line[..line.floor_char_boundary(MAX_LINE_BYTES)];
                        span.noted[comment.is_some()] data-line=(number) {
                            (printable(shown)) @if shown.len() < line.len() { "…" }
                        }
                    }
                    @if let Some(comment) = comment { q.line-comment { (printable(&comment.text)) } }
                }
            }
        }
    }
}

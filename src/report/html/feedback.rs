//! The feedback page for one student.

use std::sync::LazyLock;

use maud::{Markup, html};

use super::media;
use super::student::{self, Reader};
use super::template::Template;
use crate::encoding;
use crate::model::text::{one_line, printable};
use crate::model::{LineComment, Rubric};
use crate::results::{ResultsDir, StudentView};

/// The bytes of pictures and sounds that one page may hold.
const MEDIA_BUDGET: u64 = 4 << 20;
/// How many lines are shown on each side of a commented one.
const CONTEXT: usize = 3;
const MAX_LINE_BYTES: usize = 500;

static TEMPLATE: LazyLock<Template> =
    LazyLock::new(|| Template::new(&[], &["showMedia(document);"], media::EMBEDDED_SOURCES));

pub fn feedback(rubric: &Rubric, student: &StudentView, dir: &ResultsDir) -> String {
    let body = html! {
        main.card.feedback {
            (student::report(student, rubric, Reader::Student, usize::MAX))
            (line_comments(student, dir))
            footer { "In input and output, · is a space, → is a tab and ↵ is the end of a line." }
        }
        (media::embed([&student.record].into_iter(), dir, MEDIA_BUDGET))
    };
    TEMPLATE.render(&format!("{}: {}", rubric.title, student::name(&student.record.who)), &body)
}

/// Markers' comments on the student's files, each under its line. Empty if there are none.
fn line_comments(student: &StudentView, dir: &ResultsDir) -> Markup {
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

//! The feedback page for one student.

use std::sync::LazyLock;

use maud::{Markup, html};

use super::student::{self, Reader};
use super::template::Template;
use super::{media, notebook};
use crate::encoding;
use crate::model::text::{one_line, printable};
use crate::model::{LineComment, Rubric};
use crate::notebook::{CellKind, Notebook};
use crate::results::{ResultsDir, StudentView};

/// The bytes of pictures and sounds that one page may hold.
const MEDIA_BUDGET: u64 = 4 << 20;
/// How many lines are shown on each side of a commented one.
const CONTEXT: usize = 3;

static TEMPLATE: LazyLock<Template> =
    LazyLock::new(|| Template::new(&[], &["showMedia(document);"], media::EMBEDDED_SOURCES));

pub fn feedback(rubric: &Rubric, student: &StudentView, dir: &ResultsDir) -> String {
    let files = media::of_cases(&student.record).chain(media::of_cells(&student.record));
    let body = html! {
        main.card.feedback {
            (student::report(student, rubric, Reader::Student, usize::MAX))
            (line_comments(student, dir))
            (notebooks(student, dir))
            footer { "In input and output, · is a space, → is a tab and ↵ is the end of a line." }
        }
        (media::embed(files, dir, MEDIA_BUDGET))
    };
    TEMPLATE.render(&format!("{}: {}", rubric.title, student::name(&student.record.who)), &body)
}

/// Each notebook's code with its outputs. Empty if none was run.
fn notebooks(student: &StudentView, dir: &ResultsDir) -> Markup {
    let sections = student.record.notebooks().filter_map(|(file, run)| {
        Some(notebook::for_student(file, &Notebook::parse(&dir.contents(file)?).ok()?, run))
    });
    let sections = Vec::from_iter(sections);
    html! {
        @if !sections.is_empty() {
            h2 { "Your code and its outputs" }
            p.quiet {
                "The outputs are from running the cells in order for grading, and may differ from "
                "those that you saved. Text cells count in the numbering too."
            }
        }
        @for section in sections { (section) }
    }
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
                (comments_on_file(&dir.contents(file).unwrap_or_default(), on_file))
            }
        }
    }
}

fn comments_on_file(bytes: &[u8], comments: &[LineComment]) -> Markup {
    let has_cells = comments.iter().any(|comment| comment.place.cell.is_some());
    let cells = has_cells.then(|| Notebook::parse(bytes).ok()).flatten().unwrap_or_default().cells;
    html! {
        @for comments in comments.chunk_by(|a, b| a.place.cell == b.place.cell) {
            @if let Some(number) = comments[0].place.cell {
                @let cell = cells.get(number - 1);
                @let text = cell.map(|cell| cell.text()).unwrap_or_default();
                @let is_text = cell.is_some_and(|cell| cell.kind != CellKind::Code);
                (notebook::cell(number, is_text, None, excerpts(&text, comments)))
            } @else {
                (excerpts(&encoding::guess(bytes), comments))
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
    let near = |a: &LineComment, b: &LineComment| b.place.line - a.place.line <= 2 * CONTEXT + 1;
    html! {
        @for nearby in comments.chunk_by(near) {
            @let first = nearby[0].place.line.saturating_sub(CONTEXT).max(1);
            @let last = nearby[nearby.len() - 1].place.line.saturating_add(CONTEXT);
            pre {
                @for number in first..=last {
                    @let comment = nearby.iter().find(|comment| comment.place.line == number);
                    @if let Some(line) = lines.get(number - 1).or(comment.map(|_| &"")) {
                        (notebook::line(number, line, comment.is_some()))
                    }
                    @if let Some(comment) = comment { q.line-comment { (printable(&comment.text)) } }
                }
            }
        }
    }
}

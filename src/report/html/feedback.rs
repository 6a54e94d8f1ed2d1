//! The page for one student's own eyes.

use std::sync::LazyLock;

use maud::html;

use super::page::{BASE_STYLE, EVIDENCE_STYLE, Frame, JUMP_SCRIPT, MEDIA_SCRIPT};
use super::student::{self, Reader};
use super::{Contents, line_comments, media};
use crate::model::{Results, Student};

/// The bytes of pictures and sounds that one page may hold.
const MEDIA_BUDGET: u64 = 4 << 20;

static PLAIN: LazyLock<Frame> = LazyLock::new(|| frame(&[JUMP_SCRIPT]));
static WITH_MEDIA: LazyLock<Frame> =
    LazyLock::new(|| frame(&[JUMP_SCRIPT, MEDIA_SCRIPT, "showMedia(document, embeddedFile);"]));

fn frame(scripts: &[&str]) -> Frame {
    Frame::new(&[BASE_STYLE, EVIDENCE_STYLE, line_comments::STYLE], scripts, media::EMBEDDED)
}

/// The feedback for `student`, who has been through `view::for_student`. Of `results`
/// it reads the rubric's titles, total and zone, and nothing else.
pub fn feedback(results: &Results, student: &Student, contents: &Contents) -> String {
    let rubric = &results.rubric;
    let media = media::embed([&student.record].into_iter(), contents, MEDIA_BUDGET);
    let body = html! {
        main.sheet {
            (student::banner(student, rubric, &rubric.title))
            (student::account(student, rubric, Reader::Student, usize::MAX))
            (line_comments::section(student, contents))
            footer { "In input and output, · is a space, → a tab and ↵ the end of a line." }
        }
        (media)
    };
    let frame = if media.0.is_empty() { &PLAIN } else { &WITH_MEDIA };
    frame.around(&format!("{}: {}", rubric.title, student::name(&student.record.who)), &body)
}

//! The feedback page for one student.

use std::sync::LazyLock;

use maud::html;

use super::student::{self, Reader};
use super::template::Template;
use super::{line_comments, media};
use crate::model::Rubric;
use crate::results::{ResultsDir, StudentView};

/// The bytes of pictures and sounds that one page may hold.
const MEDIA_BUDGET: u64 = 4 << 20;

static TEMPLATE: LazyLock<Template> =
    LazyLock::new(|| Template::new(&[], &["showMedia(document);"], media::EMBEDDED_SOURCES));

pub fn feedback(rubric: &Rubric, student: &StudentView, dir: &ResultsDir) -> String {
    let body = html! {
        main.card.feedback {
            (student::report(student, rubric, Reader::Student, usize::MAX))
            (line_comments::section(student, dir))
            footer { "In input and output, · is a space, → is a tab and ↵ is the end of a line." }
        }
        (media::embed([&student.record].into_iter(), dir, MEDIA_BUDGET))
    };
    TEMPLATE.render(&format!("{}: {}", rubric.title, student::name(&student.record.who)), &body)
}

//! Describes the reports as they were last written, so that a new mark need not load, score and
//! render the students whom it does not affect.
//!
//! The summary is disposable, and only the build that wrote it reads it. Without it, the whole class
//! is loaded and every report is rewritten.

use std::fs;
use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::ResultsDir;
use super::parts::Layout;
use super::stamp::Stamp;
use crate::atomic;
use crate::model::{
    Adjustment, Digest, Grade, GradeStatus, Identity, ItemGrade, ItemState, MarkTarget, Points,
    Student, StudentId, SubmissionResult,
};

static THIS_BUILD: LazyLock<Option<Stamp>> =
    LazyLock::new(|| Stamp::of(&std::env::current_exe().ok()?));

#[derive(Serialize, Deserialize)]
pub struct Summary {
    /// The digest of the marks of students who left the class. They may affect anyone.
    pub absent_marks: Digest,
    pub students: Vec<Entry>,
    pub json: Layout,
    pub index: Layout,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub outline: Outline,
    /// Where the student's record is in the stored run.
    pub record: Range<usize>,
    /// The digest of the student's marks.
    pub marks: Digest,
    pub page: Option<Stamp>,
}

/// As much of a student as the gradebook and the class report's tables and charts show.
#[derive(Serialize, Deserialize)]
pub struct Outline {
    id: StudentId,
    name: Option<String>,
    status: GradeStatus,
    score: Points,
    letter: Option<String>,
    late_days: u32,
    items: Vec<(MarkTarget, ItemState, Option<Points>, Option<bool>)>,
    adjustments: Vec<Adjustment>,
}

impl Outline {
    pub fn of(Student { record, grade }: &Student) -> Self {
        let item = |it: &ItemGrade| (it.target.clone(), it.state, it.score.clone(), it.met);
        Self {
            id: record.who.id.clone(),
            name: record.who.name.clone(),
            status: grade.status,
            score: grade.score.clone(),
            letter: grade.letter.clone(),
            late_days: grade.late_days,
            items: grade.items.iter().map(item).collect(),
            adjustments: grade.adjustments.clone(),
        }
    }

    /// A student whose other fields are empty.
    pub fn into_student(self) -> Student {
        let Self { id, name, status, score, letter, late_days, items, adjustments } = self;
        let item = |(target, state, score, met)| ItemGrade {
            target,
            state,
            score,
            met,
            ..ItemGrade::default()
        };
        let items = items.into_iter().map(item).collect();
        let (withheld, line_comments) = Default::default();
        let who = Identity { id, name, ..Identity::default() };
        Student {
            record: SubmissionResult { who, ..SubmissionResult::default() },
            grade: Grade {
                status,
                score,
                letter,
                withheld,
                items,
                adjustments,
                late_days,
                line_comments,
            },
        }
    }
}

impl ResultsDir {
    /// The summary, if it is intact and is of the run that has the stamp `run`.
    pub(super) fn load_summary(&self, run: Option<Stamp>) -> Option<Summary> {
        let bytes = fs::read(self.summary_file()).ok()?;
        let (seal, body) = bytes.split_first_chunk()?;
        (Digest(*seal) == self.seal(run, body)?).then(|| postcard::from_bytes(body).ok())?
    }

    /// Call this last. After a crash before it, the old summary does not match the new files.
    pub(super) fn save_summary(&self, run: Option<Stamp>, summary: &Summary) {
        let Ok(body) = postcard::to_stdvec(summary) else { return };
        let Some(seal) = self.seal(run, &body) else { return };
        if let Err(error) = atomic::write(&self.summary_file(), &[&seal.0, &body[..]].concat()) {
            log::warn!("{error}");
        }
    }

    /// A digest of the summary, and of all that the reports depend on besides the marks.
    fn seal(&self, run: Option<Stamp>, body: &[u8]) -> Option<Digest> {
        let stored_files = Stamp::of(&self.stored_files());
        Some(Digest::of_value(&((*THIS_BUILD)?, run?, stored_files, Digest::of(body))))
    }
}

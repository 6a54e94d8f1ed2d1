//! The formats of `markwell export`. This is the only file that lists them.

use std::io;

use super::student_report::PendingTotal;
use super::upload::MakeUpload;
use super::{blackboard, brightspace, canvas, gradescope, junit, moodle, vpl, xlsx};
use crate::model::Results;
use crate::report::gradebook;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// A row for each student and a column for each item
    Csv,
    /// The same as a workbook, with the evidence on a second sheet
    Xlsx,
    /// For the Canvas gradebook's import
    Canvas,
    /// Moodle's grading worksheet, with a zip of feedback pages beside it
    Moodle,
    /// For the upload of Blackboard's Grade Center
    Blackboard,
    /// For the import of Brightspace's Grades
    Brightspace,
    /// A zip of every student's feedback page
    Feedback,
    /// Gradescope's results.json
    Gradescope,
    /// What Moodle VPL reads from an evaluation
    Vpl,
    /// JUnit XML, for CI services
    Junit,
}

pub enum Writer {
    File(fn(&Results, &mut Vec<u8>) -> io::Result<()>),
    /// Grades for one column of an LMS's gradebook. It takes `--template` and `--column`.
    Gradebook(MakeUpload),
    /// Grades for an LMS's table of one assignment. It takes `--template`.
    Worksheet(MakeUpload),
    FeedbackZip,
}

impl Format {
    pub fn writer(self) -> Writer {
        match self {
            Self::Csv => Writer::File(|results, out| gradebook::write(results, out)),
            Self::Xlsx => Writer::File(xlsx::write),
            Self::Canvas => Writer::Gradebook(canvas::upload),
            Self::Moodle => Writer::Worksheet(moodle::upload),
            Self::Blackboard => Writer::Gradebook(blackboard::upload),
            Self::Brightspace => Writer::Gradebook(brightspace::upload),
            Self::Feedback => Writer::FeedbackZip,
            Self::Gradescope => {
                Writer::File(|it, out| gradescope::write(it, PendingTotal::Omit, out))
            }
            Self::Vpl => Writer::File(vpl::write),
            Self::Junit => Writer::File(|results, out| junit::write(results, out)),
        }
    }
}

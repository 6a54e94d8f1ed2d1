//! Moodle's offline grading worksheet, and its zip of feedback files.

use std::io::{self, Seek, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::upload::{Upload, is_number, lms_id, total};
use crate::diag::Diagnostic;
use crate::intake::{self, Column, Sheet, words};
use crate::model::{Results, Status, Student};
use crate::report::gradebook::inert;
use crate::report::view;

/// How our comments start. Any other is the teacher's own, and is kept.
const COMMENT_START: &str = "Marks: ";

pub struct Worksheet<'a> {
    pub upload: Upload,
    /// Each student with a row, and their participant number.
    participants: Vec<(&'a Student, String)>,
}

/// A worksheet of its own, for a Moodle in English.
pub fn fresh(results: &Results) -> Worksheet<'_> {
    let heading = [
        "Identifier",
        "Full name",
        "Grade",
        "Maximum Grade",
        "Last modified (grade)",
        "Feedback comments",
    ];
    let mut upload =
        Upload { rows: vec![heading.map(String::from).to_vec()], warnings: Vec::new() };
    let mut participants = Vec::new();
    for student in &results.students {
        let (who, id) = (&student.record.who, lms_id(&student.record.who));
        upload.rows.push(vec![
            format!("Participant {id}"),
            inert(who.name.as_deref().unwrap_or_default()),
            total(results, student, None),
            results.rubric.max.round(results.rubric.decimals).to_string(),
            "-".to_owned(),
            comment(student).unwrap_or_default(),
        ]);
        participants.push((student, id.to_owned()));
    }
    if participants
        .iter()
        .any(|(student, id)| !is_number(id) || intake::is_from_vpl(&student.record.who))
    {
        let warning = "not all ids are Moodle's participant numbers, and Moodle skips the others: give --template";
        upload.warnings.push(warning.to_owned());
    }
    Worksheet { upload, participants }
}

/// The instructor's own worksheet, with the grades and comments filled in.
pub fn fill<'a>(
    results: &'a Results,
    sheet: &Sheet,
    may_scale: bool,
) -> Result<Worksheet<'a>, Diagnostic> {
    let Some(grade) = sheet.column(Column::Grade)? else {
        let mend = "give the file from Download grading worksheet, made with Moodle in English, German, French or Spanish";
        return Err(sheet.error(
            &sheet.header,
            None,
            "this is no grading worksheet: it has no `Grade` column",
            mend,
        ));
    };
    if let Some(scale) = sheet.header.cells.iter().position(|cell| words(cell) == ["scale"]) {
        let mend = "set the assignment's grade type to Point, and download the worksheet again";
        return Err(sheet.error(
            &sheet.header,
            Some(scale),
            "this assignment is graded by labels, not marks",
            mend,
        ));
    }
    let comments = sheet.column(Column::Comments)?;
    let mut upload = Upload::copy_of(sheet);
    let scale = upload.other_scale(
        results,
        sheet.rows.first().filter(|_| may_scale),
        sheet.column(Column::MaxGrade)?,
    );
    let mut participants = Vec::new();
    for (student, index, who) in upload.place(results, sheet)? {
        *upload.cell(index, grade) = total(results, student, scale.as_ref());
        if let Some((column, comment)) = comments.zip(comment(student)) {
            let cell = upload.cell(index, column);
            if cell.trim().is_empty() || cell.starts_with(COMMENT_START) {
                *cell = comment;
            }
        }
        participants.push((student, who.id));
    }
    Ok(Worksheet { upload, participants })
}

impl Worksheet<'_> {
    /// Writes the feedback `page` of each student whose grade is final.
    pub fn write_feedback(
        &self,
        page: impl Fn(&Student) -> String,
        out: impl Write + Seek,
    ) -> io::Result<()> {
        let mut zip = ZipWriter::new(out);
        for (student, id) in
            self.participants.iter().filter(|(student, _)| student.grade.status == Status::Graded)
        {
            let name =
                student.record.who.name.as_deref().map(plain).filter(|name| !name.is_empty());
            // Two ids that are no numbers could come out alike, so those are spelled as in a URL.
            let id: String = id
                .bytes()
                .map(|byte| {
                    if byte.is_ascii_alphanumeric() {
                        char::from(byte).into()
                    } else {
                        format!("%{byte:02X}")
                    }
                })
                .collect();
            let folder =
                format!("{}_{id}_assignsubmission_file", name.as_deref().unwrap_or("Participant"));
            zip.start_file(format!("{folder}/feedback.html"), SimpleFileOptions::default())?;
            zip.write_all(page(&view::for_student(student)).as_bytes())?;
        }
        zip.finish()?.flush()
    }
}

/// A name with nothing that Moodle or a file system would split it at.
fn plain(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(50).collect()
}

/// The marks item by item. It holds none of the student's own text: Moodle shows it as HTML.
fn comment(student: &Student) -> Option<String> {
    let grade = Some(&student.grade).filter(|grade| grade.status == Status::Graded)?;
    let items = grade.items.iter().filter_map(|item| match item.score.as_ref()? {
        score if item.max.is_positive() => Some(format!("{} {score} of {}", item.title, item.max)),
        score => (!score.is_zero()).then(|| format!("{} {score}", item.title)),
    });
    let adjustments =
        grade.adjustments.iter().map(|step| format!("{} ({})", step.marks, step.reason));
    let text = items.chain(adjustments).collect::<Vec<_>>().join("; ");
    Some(format!("{COMMENT_START}{}", text.replace('&', "&amp;").replace('<', "&lt;")))
}

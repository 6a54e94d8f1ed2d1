//! Feedback pages as one zip.

use std::io::{self, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::model::{Identity, Results, Student};
use crate::report;
use crate::results::view;

/// One page of the zip.
pub struct Page<'a> {
    pub path: String,
    pub student: &'a Student,
    /// The name of the group that gets the page, in place of the student's.
    pub group: Option<String>,
}

/// Every student's page, named as in the results folder.
pub fn all(results: &Results) -> Vec<Page<'_>> {
    let path = |id| report::feedback_path(id).replacen("feedback/", "", 1);
    let students = results.students.iter();
    students
        .map(|student| Page { path: path(&student.record.who.id), student, group: None })
        .collect()
}

/// `render` makes a page of what a student may see.
pub fn archive(pages: &[Page], render: impl Fn(&Student) -> String) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for Page { path, student, group } in pages {
        let mut student = view::for_student(student);
        if let Some(group) = group {
            student.record.who = Identity { id: group.into(), ..Identity::default() };
        }
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(render(&student).as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

//! Feedback pages as one zip.

use std::io::{self, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::model::{Results, Student};
use crate::results::{StudentView, feedback_name};

pub struct Page<'a> {
    pub path: String,
    pub student: &'a Student,
    /// For a group's page: the name to show instead of the student's.
    pub group: Option<String>,
}

/// Every student's page, named as in the results folder.
pub fn all(results: &Results) -> Vec<Page<'_>> {
    let paths = results.students.iter().map(|it| (feedback_name(&it.record.who.id), it));
    paths.map(|(path, student)| Page { path, student, group: None }).collect()
}

/// Zips the pages. `render` makes the HTML of one.
pub fn archive(pages: &[Page], render: impl Fn(&StudentView) -> String) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for Page { path, student, group } in pages {
        let mut view = StudentView::of(student);
        if let Some(group) = group {
            view = view.for_group(group);
        }
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(render(&view).as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

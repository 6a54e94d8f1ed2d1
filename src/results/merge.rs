//! Reads the marks that other markers gave on copies of a results folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::marks::MarkReader;
use super::{MarkBatch, ResultsDir, ScoredClass};
use crate::diag::Diagnostic;
use crate::model::ManualMark;
use crate::model::text::one_line;

impl ScoredClass {
    /// For each copy, the marks and deductions that are neither here nor in an earlier copy.
    pub fn new_marks_in(&self, copies: &[PathBuf]) -> Result<Vec<MarkBatch>, Diagnostic> {
        let mut known: HashSet<String> = self.marks().map(|mark| mark.id.clone()).collect();
        known.extend(self.deductions().all().map(|version| version.id.clone()));
        let read = |copy: &PathBuf| Ok(self.read_copy(copy)?.without(&mut known));
        copies.iter().map(read).collect()
    }

    /// `copy` is a results folder, or a folder that contains or is a `marks/` folder.
    fn read_copy(&self, copy: &Path) -> Result<MarkBatch, Diagnostic> {
        let refuse = |why: &str, help| Err(Diagnostic::new(why, help).in_file(copy.display()));
        let (dir, ours) = (ResultsDir::new(copy), &self.results().assignment);
        let mut reader = MarkReader::new(&dir, ours);
        if let Some(theirs) = dir.assignment()? {
            if theirs != *ours {
                let why = format!("these are results of `{}`, not of `{ours}`", one_line(theirs));
                return refuse(&why, "name a copy of the same results");
            }
            return reader.read_new();
        }
        if !reader.folder.is_dir() {
            reader.folder = copy.into();
        }
        let batch = if copy.is_dir() { reader.read_new()? } else { MarkBatch::default() };
        if batch.is_empty() {
            let help =
                "name a copy of the results folder, or its marks/ folder; unpack an archive first";
            return refuse("there are no marks here", help);
        }
        if !reader.saw_assignment && !batch.marks.iter().any(|mark| self.recognizes(mark)) {
            let why = format!("none of these marks is about work that was submitted for `{ours}`");
            let help = "if they are for this assignment, name the whole copy of the results folder";
            return refuse(&why, help);
        }
        Ok(batch)
    }

    /// Whether a mark is already stored here, or matches a student's current work. An empty
    /// submission does not count, because it has the same digest in every assignment.
    fn recognizes(&self, mark: &ManualMark) -> bool {
        let has_files = self.find(&mark.student).is_some_and(|it| !it.record.files.is_empty());
        (has_files && self.mismatch(mark).is_none())
            || self.history(&mark.student).iter().any(|known| known.id == mark.id)
    }
}

//! Works out how a suite's files must change for the reference to pass its cases.
//!
//! A case that the reference passes is never changed, so patterns and tolerances stay.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use toml_edit::DocumentMut;

use crate::course::{Suite, draft, edit};
use crate::grading::oracle::Oracle;
use crate::grading::{Grader, Scope};
use crate::kinds::record::Answer;
use crate::kinds::{Case, Readiness};
use crate::model::{Failure, Files, SuiteName, text};

/// The changes to one suite.
#[derive(Default)]
pub struct Recording {
    pub suite: SuiteName,
    /// The suite's file, with every change.
    pub text: DocumentMut,
    /// Files beside the suite that hold expected output, with their new contents.
    pub files: BTreeMap<String, Vec<u8>>,
    /// How many cases expected nothing and now do.
    pub filled: usize,
    /// How many cases now expect something else.
    pub overwritten: usize,
    /// The cases that could not be recorded, by name.
    pub refused: Vec<(String, Failure)>,
}

pub fn suite(grader: &Grader, suite: &Suite) -> Result<Recording> {
    let oracle = Oracle::new(grader, suite)?;
    let scope = Scope { memory: false, ..Scope::TRUSTED };
    let results = grader.run_suite(suite, &grader.reference, scope).cases;
    let mut failed = Vec::from_iter(suite.cases.iter().zip(results).enumerate());
    failed.retain(|(_, (case, result))| {
        !result.outcome.passed() && case.kind.readiness() != Readiness::Withheld
    });
    let answers = oracle.answer_all(&Vec::from_iter(failed.iter().map(|(_, (case, _))| *case)))?;
    let text = draft::editable(&draft::document(grader.assignment, &suite.name)?)?;
    let mut recording = Recording { suite: suite.name.clone(), text, ..Recording::default() };
    for ((index, (case, result)), answer) in failed.into_iter().zip(answers) {
        let helpers = &grader.assignment.helpers;
        let failure = match answer.and_then(|it| recording.update(index, case, it, helpers)) {
            Ok(true) => continue,
            // The answer is the expected one, so the case fails for some other reason.
            Ok(false) => result.outcome.failure.map_or_else(|| Failure::new("fails"), |it| *it),
            Err(failure) => failure,
        };
        recording.refused.push((case.name.clone(), failure));
    }
    Ok(recording)
}

impl Recording {
    /// Writes the changes to the assignment's `testcases` folder.
    pub fn save(&self, folder: &Path) -> std::io::Result<()> {
        if self.filled + self.overwritten == 0 {
            return Ok(());
        }
        // The files come first, so that the suite never names one that is not there.
        for (file, bytes) in &self.files {
            let path = folder.join(file);
            if path.exists() {
                edit::save(&path, bytes)?;
            } else {
                path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
                std::fs::write(path, bytes)?;
            }
        }
        edit::save_toml(&folder.join(format!("{}.toml", self.suite)), &self.text.to_string())
    }

    /// Puts `answer` into the case at `index` in the file. Returns whether that changed anything.
    fn update(
        &mut self,
        index: usize,
        case: &Case,
        answer: Answer,
        helpers: &Files,
    ) -> Result<bool, Failure> {
        let item = self.text.get_mut("case").and_then(|cases| cases.get_mut(index));
        let item = item.ok_or_else(|| Failure::new("is not in the suite's file"))?;
        // On a copy, so that a case is recorded completely or not at all.
        let mut copy = item.clone();
        let Some(table) = copy.as_table_like_mut() else { return Ok(false) };
        let change = case.kind.record(table, answer)?;
        if let Some((key, extension, bytes)) = change.new_file {
            let is_free = |name: &String| {
                !helpers.keys().chain(self.files.keys()).any(|it| it.eq_ignore_ascii_case(name))
            };
            let name =
                file_names(&self.suite, &case.name, extension).find(is_free).unwrap_or_default();
            table.insert(key, name.as_str().into());
            self.files.insert(name, bytes);
        }
        *item = copy;
        self.files.extend(change.files);
        self.overwritten += usize::from(change.overwrites);
        self.filled += usize::from(change.fills && !change.overwrites);
        Ok(change.fills || change.overwrites)
    }
}

/// Ever more names for a file with the answer to a case.
fn file_names(suite: &SuiteName, case: &str, extension: &str) -> impl Iterator<Item = String> {
    let words = text::words(case).join("-");
    let stem = format!("expected/{suite}/{}", &words[..words.floor_char_boundary(60)]);
    (1..).map(move |number| match number {
        1 if !words.is_empty() => format!("{stem}.{extension}"),
        _ => format!("{stem}-{number}.{extension}"),
    })
}

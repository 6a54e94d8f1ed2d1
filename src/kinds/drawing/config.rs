//! The keys of a case that compares a turtle drawing.

use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::Deserialize;

use super::check::Check;
use super::format::{Drawing, FILE};
use super::options::{Aspect, Ignored};
use crate::config::helpers;
use crate::diag::Result;
use crate::kinds::call::FunctionCase;
use crate::kinds::io::Expected;
use crate::kinds::keys::{CaseSource, KeySet, Level, reject};
use crate::languages::{self, notebook::NOTEBOOK};
use crate::model::{Blob, Job, LanguageId};

/// The key that `pack` adds, because a bundle has no reference.
pub const FILE_KEY: &str = "drawing_file";

#[derive(Deserialize, JsonSchema)]
struct CaseKeys {
    /// What the program's turtle must draw.
    drawing: Option<Source>,
    /// A file beside the suite that holds the reference's drawing. `pack` adds it to bundles.
    drawing_file: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Source {
    /// The same as the reference solution.
    Reference,
    /// Nothing that can be seen.
    Nothing,
}

#[derive(Deserialize, JsonSchema)]
struct SharedKeys {
    /// What may differ from the expected drawing.
    drawing_ignores: Option<Vec<Aspect>>,
}

pub fn key_sets() -> Vec<KeySet> {
    let case = KeySet::of::<CaseKeys>(Level::Case);
    let case = KeySet { file_keys: &[FILE_KEY], answer_keys: &[FILE_KEY], ..case };
    vec![case, KeySet::of::<SharedKeys>(Level::Both)]
}

/// What makes the drawing, with all else that the case expects of it.
#[derive(Clone, Debug)]
pub enum Subject {
    Program(Arc<Expected>),
    Call(Arc<FunctionCase>),
}

#[derive(Debug)]
pub struct DrawingCase {
    pub subject: Subject,
    pub ignored: Ignored,
    /// Whether the expected drawing comes from running the reference.
    pub needs_reference: bool,
    pub expects_nothing: bool,
    /// Set when the case is read, or else once the reference has run.
    pub check: OnceLock<Arc<Check>>,
}

impl DrawingCase {
    /// Whether the case has `drawing`. Without it, the other keys are errors.
    pub fn is_selected(CaseSource { table, .. }: &CaseSource) -> Result<bool> {
        if !table.has("drawing") {
            let help = "add `drawing = \"reference\"`";
            reject(table, &[FILE_KEY, "drawing_ignores"], "without `drawing`", help)?;
        }
        Ok(table.has("drawing"))
    }

    /// `subject` is `None` for a kind of case that can't have a drawing.
    pub fn read(
        source: &CaseSource,
        subject: Option<Subject>,
        language: Option<LanguageId>,
        job: &mut Job,
    ) -> Result<Self> {
        let CaseSource { table, suite, helpers, .. } = *source;
        if language.is_some_and(|it| it != languages::SCRIPTING && it != NOTEBOOK) {
            return Err(table.error(
                "drawing",
                "drawings are compared in Python 3 only",
                "remove it",
            ));
        }
        let subject = subject.filter(|_| !table.has("demo")).ok_or_else(|| {
            let help = "give the input with `stdin`, `args` or `call`, in a case of its own";
            table.error("drawing", "this kind of case can't compare a drawing", help)
        })?;
        for table in [table, suite] {
            let keys = ["checker", "or_exit", "any_name", "memcheck"];
            reject(table, &keys, "on a case with `drawing`", "move it to another suite")?;
        }
        let keys: CaseKeys = table.read()?;
        let [own, inherited] = [table, suite].map(|it| it.read::<SharedKeys>());
        let ignored = own?.drawing_ignores.or(inherited?.drawing_ignores);
        let mut ignored = Ignored::from_iter(ignored.unwrap_or_default());
        let expects_nothing = keys.drawing == Some(Source::Nothing);
        let expected = match keys.drawing_file {
            _ if expects_nothing => {
                reject(table, &[FILE_KEY], "when nothing is drawn", "remove it")?;
                ignored.insert(Aspect::Background);
                Some(Drawing::empty())
            }
            Some(path) => {
                let bytes =
                    helpers::normalize_text(helpers::file(table, FILE_KEY, &path, helpers)?);
                Some(Drawing::parse(&bytes).map_err(|line| {
                    let message = format!("line {line} of `{path}` is not part of a drawing");
                    table.error(FILE_KEY, message, "empty the file, and run `markwell record`")
                })?)
            }
            None => None,
        };
        job.files.insert(FILE.to_owned(), Blob::default());
        job.collect.push(FILE.to_owned());
        let check = expected.map(|it| Arc::new(Check::against(it, ignored.clone())));
        let needs_reference = check.is_none();
        Ok(Self {
            subject,
            ignored,
            needs_reference,
            expects_nothing,
            check: check.map(OnceLock::from).unwrap_or_default(),
        })
    }
}

//! Works out how a suite's files must change for the reference to pass its cases.
//!
//! A case that the reference passes is never touched, so patterns and tolerances stay.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use toml_edit::{DocumentMut, Item, TableLike, Value};

use crate::compare::expect::{Compare, Expect};
use crate::config::emit;
use crate::course::draft::{self, Answer};
use crate::course::{Assignment, Case, Kind, Suite};
use crate::exec::Engine;
use crate::grading::Scope;
use crate::grading::answer::Oracle;
use crate::model::{Evidence, Failure, Submission, SuiteName};

/// What recording one suite comes to. Nothing is written yet.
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

pub fn suite(
    engine: &Engine,
    assignment: &Assignment,
    suite: &Suite,
    reference: &Submission,
) -> Result<Recording> {
    let oracle = Oracle::new(engine, assignment, suite, reference)?;
    let results = engine.suite(assignment, suite, reference, Scope::TRUSTED).cases;
    let open = |&at: &usize| {
        !results[at].outcome.passed() && !matches!(suite.cases[at].kind, Kind::Withheld)
    };
    let open: Vec<usize> = (0..suite.cases.len()).filter(open).collect();
    let answers: Vec<_> =
        engine.install(|| open.par_iter().map(|&at| oracle.answer(&suite.cases[at])).collect());
    let mut recording = Recording {
        suite: suite.name.clone(),
        text: draft::editable(&draft::document(assignment, &suite.name)?)?,
        files: BTreeMap::new(),
        filled: 0,
        overwritten: 0,
        refused: Vec::new(),
    };
    for (at, answer) in open.into_iter().zip(answers) {
        let case = &suite.cases[at];
        let failure = match answer?.and_then(|answer| recording.take(at, case, answer)) {
            Ok(true) => continue,
            // The answer is the one expected, so the case fails for some other reason.
            Ok(false) => results[at]
                .outcome
                .failure
                .as_deref()
                .cloned()
                .unwrap_or_else(|| Failure::new("fails")),
            Err(failure) => failure,
        };
        recording.refused.push((case.name.clone(), failure));
    }
    Ok(recording)
}

impl Recording {
    /// Puts `answer` into the case that is `at` in the file; tells whether that changed anything.
    fn take(&mut self, at: usize, case: &Case, answer: Answer) -> Result<bool, Failure> {
        let item = self.text.get_mut("case").and_then(|cases| cases.get_mut(at));
        let item = item.ok_or_else(|| Failure::new("is not in the suite's file"))?;
        // On a copy, so that a case is recorded whole or not at all.
        let mut copy = item.clone();
        let mut change = Change::default();
        if let Some(table) = copy.as_table_like_mut() {
            change.case(table, case, answer)?;
        }
        *item = copy;
        self.files.extend(change.files);
        self.overwritten += usize::from(change.overwrites);
        self.filled += usize::from(change.fills && !change.overwrites);
        Ok(change.fills || change.overwrites)
    }
}

#[derive(Default)]
struct Change {
    files: BTreeMap<String, Vec<u8>>,
    fills: bool,
    overwrites: bool,
}

impl Change {
    fn case(
        &mut self,
        table: &mut dyn TableLike,
        case: &Case,
        answer: Answer,
    ) -> Result<(), Failure> {
        let (stdout, mut files) = match answer {
            Answer::Returned(literal) if table.contains_key("raises") => {
                let failure = Failure::new("returns a value, where the case expects an exception");
                return Err(failure.show(Evidence::text("Returned", literal)));
            }
            Answer::Returned(literal) => return self.text(table, "returns", literal.into_bytes()),
            Answer::Wrote { stdout, files } => (stdout, files),
        };
        match &case.expected.stdout {
            None if !case.expected.files.is_empty() => {}
            None if is_partial(case.expected.way.compare) => return Err(by_hand()),
            None => self.text(table, "stdout", stdout)?,
            Some(expect) if !must_change(expect, &stdout)? => {}
            Some(_) if table.contains_key("stdout_any") => return Err(by_hand()),
            Some(_) if table.contains_key("stdout_file") => self.file(table, "stdout_file", stdout),
            Some(_) => self.text(table, "stdout", stdout)?,
        }
        let Some(listed) = table.get_mut("expect_files").and_then(Item::as_table_like_mut) else {
            return Ok(());
        };
        for (name, expect) in &case.expected.files {
            let bytes = files
                .remove(name)
                .ok_or_else(|| Failure::new(format!("did not write `{name}`")))?;
            if !must_change(expect, &bytes)? {
                continue;
            }
            match listed.get_mut(name).and_then(Item::as_table_like_mut) {
                Some(entry) if entry.contains_key("file") => self.file(entry, "file", bytes),
                Some(entry) => self.text(entry, "text", bytes)?,
                None => self.text(listed, name, bytes)?,
            }
        }
        Ok(())
    }

    fn text(
        &mut self,
        table: &mut dyn TableLike,
        key: &str,
        bytes: Vec<u8>,
    ) -> Result<(), Failure> {
        let text = String::from_utf8(bytes).map_err(|_| {
            Failure::new("wrote bytes that are not UTF-8, which TOML can't hold")
                .advise("Name an empty file in `stdout_file`, set `raw = true`, and record again.")
        })?;
        let mut value = emit::text(&text).parse().unwrap_or_else(|_| Value::from(&text));
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) if old.as_str() == Some(&text) => {}
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
                self.overwrites = true;
            }
            None => {
                table.insert(key, value.into());
                self.fills = true;
            }
        }
        Ok(())
    }

    fn file(&mut self, table: &dyn TableLike, key: &str, bytes: Vec<u8>) {
        self.files.extend(
            table.get(key).and_then(Item::as_str).map(|path| (path.replace('\\', "/"), bytes)),
        );
        self.overwrites = true;
    }
}

fn must_change(expect: &Expect, actual: &[u8]) -> Result<bool, Failure> {
    match crate::compare::output::compare(expect, "output", actual) {
        None => Ok(false),
        Some(_) if expect.0.iter().any(|one| is_partial(one.way.compare)) => Err(by_hand()),
        Some(_) => Ok(true),
    }
}

fn is_partial(compare: Compare) -> bool {
    matches!(compare, Compare::Regex | Compare::Contains)
}

fn by_hand() -> Failure {
    Failure::new("does not pass, and the case expects a pattern, a part or a choice")
        .advise("Only you can tell which part of the output matters: change the case by hand.")
}

//! The keys that say what a run must print, write and exit with.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::compare::expect::{CompareKeys, CompareOptions, Expect, Text, Texts};
use crate::config::helpers;
use crate::config::table::Table;
use crate::diag::Result;
use crate::kinds::drawing::check::Check;
use crate::kinds::keys::{CaseSource, KeySet, Level, one_of};
use crate::model::{Blob, Files, Job, Program};

#[derive(Deserialize, JsonSchema)]
struct CaseKeys {
    /// The expected standard output.
    stdout: Option<String>,
    /// A file beside the suite that holds the expected output.
    stdout_file: Option<String>,
    /// Several outputs, of which any one is right.
    stdout_any: Option<Vec<Text>>,
    /// Files that the program must write, by name, with their expected contents.
    #[serde(default)]
    expect_files: BTreeMap<String, Text>,
}

#[derive(Deserialize, JsonSchema)]
struct SharedKeys {
    /// The expected exit status, or "any". The default is 0.
    exit: Option<ExitKey>,
    /// An exit status that passes the case whatever the program printed.
    or_exit: Option<u8>,
    /// Run as on a terminal: input comes a line at a time, and carriage returns are dropped.
    terminal: Option<bool>,
    /// A program beside the suite that judges the output.
    checker: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "an exit status, such as 1, or \"any\"")]
enum ExitKey {
    Status(u8),
    Word(Any),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Any {
    Any,
}

pub fn key_sets() -> Vec<KeySet> {
    let case = KeySet::of::<CaseKeys>(Level::Case);
    let case = KeySet { file_keys: &["stdout_file"], map_keys: &["expect_files"], ..case };
    let case = KeySet { answer_keys: &["stdout_file", "stdout_any", "expect_files"], ..case };
    let shared = KeySet { answer_keys: &["checker"], ..KeySet::of::<SharedKeys>(Level::Both) };
    vec![case, shared, KeySet::of::<CompareKeys>(Level::Both)]
}

/// What a run must produce.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    pub stdout: Option<Expect>,
    pub files: BTreeMap<String, Expect>,
    /// How to compare a text that has no options of its own.
    pub options: CompareOptions,
    /// `None` accepts any exit status, but no signal.
    pub exit: Option<i32>,
    /// An exit status that passes the case whatever was printed.
    pub or_exit: Option<i32>,
    /// Input may come a line at a time and carriage returns are dropped, as in Moodle VPL.
    pub terminal: bool,
    /// Judges the output in place of a comparison.
    pub checker: Option<Program>,
    /// Judges the turtle drawing. `kinds::drawing` sets it as the case runs.
    pub drawing: Option<Arc<Check>>,
    /// The case has no key that says what to expect.
    pub is_empty: bool,
    /// The case is judged in another way than the suite's default.
    pub is_special: bool,
}

impl Expected {
    /// The defaults that a suite's keys give its cases.
    pub fn of_suite(suite: &Table, helpers: &Files) -> Result<Self> {
        Self { exit: Some(0), ..Self::default() }.with(suite, helpers)
    }

    /// The first of the accepted outputs.
    pub fn first_output(&self) -> Option<&Blob> {
        Some(&self.stdout.as_ref()?.0.first()?.text)
    }

    /// Overrides these defaults with the shared keys of `table`.
    fn with(mut self, table: &Table, helpers: &Files) -> Result<Self> {
        let keys: SharedKeys = table.read()?;
        self.options = self.options.with(&table.read()?);
        self.or_exit = keys.or_exit.map(i32::from).or(self.or_exit);
        self.terminal = keys.terminal.unwrap_or(self.terminal);
        match keys.exit {
            Some(ExitKey::Status(status)) => self.exit = Some(status.into()),
            Some(ExitKey::Word(Any::Any)) => self.exit = None,
            None => {}
        }
        if let Some(path) = &keys.checker {
            self.checker = Some(helpers::program(table, "checker", path, helpers)?);
        }
        Ok(self)
    }

    /// Reads what a case expects, and adds the expected files to those that `job` collects.
    pub fn read_case(&self, source: &CaseSource, job: &mut Job) -> Result<Self> {
        let CaseSource { table, suite, helpers, raw, .. } = *source;
        let keys: CaseKeys = table.read()?;
        let mut expected = self.clone().with(table, helpers)?;
        let options = expected.options;
        let texts = Texts { table, helpers, raw, options };
        let outputs = [
            ("stdout", keys.stdout.map(|text| vec![Text::Inline(text)])),
            ("stdout_file", keys.stdout_file.map(|path| vec![Text::file(path)])),
            ("stdout_any", keys.stdout_any),
        ];
        if let Some((key, any)) = one_of(table, outputs)? {
            let tolerant = options.tolerance.or(options.relative_tolerance).is_some();
            let has_use = suite.has("compare")
                || ["compare", "call", "plot"].iter().any(|key| table.has(key));
            if tolerant && !has_use && key != "stdout_any" {
                let message = "a tolerance has no effect on output that is compared exactly";
                return Err(table.error(key, message, "add `compare = \"numbers\"`"));
            }
            expected.stdout = Some(texts.expect(key, &any)?);
        }
        for (name, text) in keys.expect_files {
            let name = helpers::relative(table, "expect_files", &name)?;
            expected.files.insert(name.clone(), texts.expect("expect_files", &[text])?);
            job.collect.push(name);
        }
        let Expected { stdout, files, checker, or_exit, .. } = &expected;
        let by_status = table.has("exit") || or_exit.is_some();
        expected.is_empty = stdout.is_none() && files.is_empty() && checker.is_none() && !by_status;
        let method = |it: &Expected| (it.options, it.exit, it.checker.is_some(), it.files.len());
        expected.is_special = method(&expected) != method(self);
        Ok(expected)
    }
}

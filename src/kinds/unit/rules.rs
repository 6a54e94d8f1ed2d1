//! The `[[test]]` tables of a suite, which set weights and visibility by pattern.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::table::Table;
use crate::diag::{Diagnostic, Result};
use crate::frameworks::log::Test;
use crate::model::{Points, glob_matches, path};

const MAX_SECONDS: f64 = 86_400.0;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct RuleKeys {
    /// A pattern for the name of a test, of its function or class, or of its file.
    #[serde(rename = "match")]
    pub pattern: String,
    /// Each matching test's share of its item's marks.
    pub weight: Option<Points>,
    /// Students see neither the test nor why it failed.
    pub hidden: Option<bool>,
    /// Shown to a student who fails the test, even a hidden one.
    pub hint: Option<String>,
    /// More labels that a rubric item can use to select cases.
    #[serde(default)]
    pub tags: Vec<String>,
    /// CPU seconds for each matching test.
    timeout: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub keys: RuleKeys,
    pub timeout: Option<Duration>,
    /// The error if the pattern matches no test. A misspelt one could leave a test visible.
    pub unmatched: Diagnostic,
}

impl Rule {
    pub fn read(table: &Table) -> Result<Self> {
        let keys: RuleKeys = table.read_all()?;
        if keys.weight.as_ref().is_some_and(Points::is_negative) {
            return Err(table.error("weight", "a weight can't be negative", "write 0 or more"));
        }
        let timeout = seconds(table, "timeout", keys.timeout)?;
        Ok(Self { keys, timeout, unmatched: table.error("match", "this matches no test", "") })
    }

    /// `name` is the name of the test's case.
    pub fn matches(&self, test: &Test, name: &str) -> bool {
        let names =
            [name, &test.name, &test.function, &test.class, &test.file, path::name(&test.file)];
        let pattern = &self.keys.pattern;
        names.iter().any(|name| !name.is_empty() && glob_matches(pattern, name))
    }
}

pub fn seconds(table: &Table, key: &str, value: Option<f64>) -> Result<Option<Duration>> {
    if value.is_some_and(|value| !(0.001..=MAX_SECONDS).contains(&value)) {
        let help = format!("write a number of seconds from 0.001 to {MAX_SECONDS}");
        return Err(table.error(key, format!("`{key}` is out of range"), help));
    }
    Ok(value.map(Duration::from_secs_f64))
}

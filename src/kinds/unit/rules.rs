//! The `[[test]]` tables of a suite, which set weights and visibility by pattern.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::table::Table;
use crate::diag::{Diagnostic, Result};
use crate::frameworks::log::Test;
use crate::kinds::keys::{SECONDS, check_range, check_weight};
use crate::model::{Points, glob_matches, path};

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
        check_weight(table, keys.weight.as_ref())?;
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
    check_range(table, key, value, SECONDS, "seconds")?;
    Ok(value.map(Duration::from_secs_f64))
}

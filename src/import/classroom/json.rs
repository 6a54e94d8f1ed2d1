//! Classroom's `autograding.json`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Test;
use crate::diag::Diagnostic;
use crate::import::input::Text;
use crate::model::Points;

#[derive(Deserialize)]
struct File {
    tests: Vec<Entry>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

/// Classroom writes `null` for a field left blank.
#[derive(Deserialize)]
struct Entry {
    name: Option<String>,
    setup: Option<String>,
    run: Option<String>,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    timeout: Option<Points>,
    points: Option<Points>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

pub fn read(text: &Text, left_out: &mut Vec<String>) -> Result<Vec<Test>, Diagnostic> {
    let file: File = serde_json::from_str(&text.text).map_err(|error| {
        let help = r#"Classroom's file has the shape {"tests": [{"name": "...", "run": "..."}]}"#;
        text.error_on(error.line(), error.to_string(), help)
    })?;
    left_out.extend(file.others.keys().map(|key| format!("the key `{key}`: it is unknown")));
    let mut tests = Vec::new();
    for (number, entry) in (1..).zip(file.tests) {
        let name = entry.name.unwrap_or_else(|| format!("test {number}"));
        let unknown = entry.others.keys();
        left_out.extend(unknown.map(|key| format!("`{key}` in the test `{name}`: it is unknown")));
        let points = entry.points.unwrap_or_default();
        if points.is_negative() {
            let message = format!("the test `{name}` has {points} points");
            return Err(text.error(message, "give it 0 or more"));
        }
        tests.push(Test {
            name,
            setup: entry.setup.unwrap_or_default(),
            run: entry.run.unwrap_or_default(),
            input: entry.input.unwrap_or_default(),
            output: entry.output.unwrap_or_default(),
            comparison: entry.comparison.unwrap_or_default(),
            minutes: entry.timeout.filter(Points::is_positive).map_or(1.0, |time| time.to_f64()),
            points,
        });
    }
    Ok(tests)
}

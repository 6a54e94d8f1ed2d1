//! Reads Classroom's `autograding.json`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::test::ClassroomTest;
use crate::diag::Result;
use crate::import::input::Text;
use crate::model::Points;

#[derive(Deserialize)]
struct JsonFile {
    tests: Vec<JsonTest>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

/// Classroom writes `null` for a field left blank.
#[derive(Deserialize)]
struct JsonTest {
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

pub fn read(text: &Text, left_out: &mut Vec<String>) -> Result<Vec<ClassroomTest>> {
    let file: JsonFile = serde_json::from_str(&text.text).map_err(|error| {
        let help = r#"the file must look like {"tests": [{"name": "...", "run": "..."}]}"#;
        text.error_on(error.line(), error.to_string(), help)
    })?;
    left_out.extend(file.others.keys().map(|key| format!("the unknown key `{key}`")));
    let mut tests = Vec::new();
    for (number, entry) in (1..).zip(file.tests) {
        let name = entry.name.unwrap_or_else(|| format!("test {number}"));
        let unknown = entry.others.keys();
        left_out.extend(unknown.map(|key| format!("the unknown key `{key}` in the test `{name}`")));
        let points = entry.points.unwrap_or_default();
        if points.is_negative() {
            let message = format!("the test `{name}` has {points} points");
            return Err(text.error(message, "write 0 or more"));
        }
        tests.push(ClassroomTest {
            name,
            setup: entry.setup.unwrap_or_default(),
            run: entry.run.unwrap_or_default(),
            input: entry.input.unwrap_or_default(),
            output: entry.output.unwrap_or_default(),
            comparison: entry.comparison.unwrap_or_default(),
            minutes: entry.timeout.filter(Points::is_positive).map_or(1.0, |time| time.to_f64()),
            points,
            is_pytest_grader: false,
        });
    }
    Ok(tests)
}

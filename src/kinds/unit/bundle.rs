//! Writes listed tests into a kit or an evaluator, neither of which has the reference solution.

use toml::{Table, Value};

use super::suite::UnitSuite;
use crate::config::emit;
use crate::frameworks::log::Test;
use crate::languages;
use crate::model::Files;

/// The value of a case's `test`.
pub fn test_keys(test: &Test) -> Table {
    let Test { id, file, class, function, description, error_message, .. } = test;
    let texts = [
        ("id", id),
        ("path", file),
        ("class", class),
        ("function", function),
        ("description", description),
        ("error_message", error_message),
    ];
    let texts = texts.into_iter().filter(|(_, text)| !text.is_empty());
    let mut keys: Table = texts.map(|(key, text)| (key.to_owned(), text.as_str().into())).collect();
    keys.extend(test.weight.as_ref().map(|weight| ("out_of".to_owned(), emit::points(weight))));
    keys.extend(test.hidden.then(|| ("hidden".to_owned(), true.into())));
    keys
}

impl UnitSuite {
    /// Rewrites the keys of the suite `name`, and returns the helper files that they then name.
    pub fn bundle(&self, name: &str, head: &mut Table, reference: &Files, hidden: bool) -> Files {
        let names = |files: &Files| Value::from(Vec::from_iter(files.keys().map(String::as_str)));
        let mut files = self.files(hidden).clone();
        head.retain(|key, _| !["hidden_tests", "test"].contains(&key));
        head.insert("tests".to_owned(), names(&files));
        if let Some(Value::Array(jars)) = head.get_mut("classpath") {
            jars.retain(|jar| {
                jar.as_str().is_some_and(|jar| std::path::Path::new(jar).is_absolute())
            });
            jars.extend(self.libraries.keys().map(|name| name.as_str().into()));
        }
        let mut visible = Table::new();
        for (file, contents) in &self.visible {
            let copy = if files[file] == *contents {
                file.clone()
            } else {
                format!("{name}.visible/{file}")
            };
            files.insert(copy.clone(), contents.clone());
            visible.insert(file.clone(), copy.into());
        }
        let expected =
            self.expected_names(reference).into_iter().filter(|it| languages::is_source(it));
        let packed =
            [("expected", Value::from(Vec::from_iter(expected))), ("visible", visible.into())];
        head.insert(
            "packed".to_owned(),
            Table::from_iter(packed.map(|(key, it)| (key.to_owned(), it))).into(),
        );
        files.extend(self.libraries.clone());
        files
    }
}

//! Function cases in C, C++ and Java.

mod authoring;
mod c;
mod cpp;
mod java;

use serde_json::Value;

use crate::support::{TestDir, repository, student, verdicts};

/// Checks the program in `tests/data/calls/LANGUAGE` against its suite, which has every kind of value.
fn every_value_arrives(language: &str) {
    let dir = TestDir::with_suite("");
    dir.copy(repository(&format!("tests/data/calls/{language}")), "work");
    dir.write("testcases/a/main.toml", dir.read("work/main.toml"));
    dir.run(&["check", "a", "work"]).exits(0).says("Marks: 10 of 10");
}

/// A graded class.
struct Class {
    dir: TestDir,
    results: Value,
}

impl Class {
    /// Each file's path starts with its student, or with `reference`.
    fn grade(suite: &str, files: &[(&str, &str)]) -> Self {
        let dir = TestDir::with_suite(suite);
        for (path, text) in files {
            match path.strip_prefix("reference/") {
                Some(name) => dir.write(&format!("reference/a/{name}"), text),
                None => dir.write(&format!("class/{path}"), text),
            };
        }
        Self { results: dir.grade(), dir }
    }

    /// The student has these final verdicts, and their feedback has each of `words`.
    #[track_caller]
    fn gives(&self, id: &str, expected: &str, words: &[&str]) -> &Self {
        let (record, feedback) = (student(&self.results, id), self.feedback(id));
        assert_eq!(verdicts(record).join(" "), expected, "{record:#}");
        assert_eq!(record["status"], "graded", "{record:#}");
        for text in words {
            assert!(feedback.contains(text), "no {text:?} for {id} in {feedback}");
        }
        self
    }

    /// The page's text, with no markup.
    fn feedback(&self, id: &str) -> String {
        let page = self.dir.read(&format!("out/feedback/{id}.html"));
        let markup = regex::Regex::new(r"(?s)<style.*?</style>|<script.*?</script>|<[^>]*>|`");
        markup.unwrap().replace_all(&page, "").into_owned()
    }
}

//! Suites of unit tests.
//!
//! Each framework grades the same assignment: `twice(n)`, with visible tests for 1, 2 and 3 in that
//! order, and a hidden test for 731. A faulty submission is right except for 2.

mod bundles;
mod c_family;
mod jest;
mod junit;
mod junit_xml;
mod keys;
mod memory;
mod python;
mod secrecy;

use crate::support::{TestDir, student, verdicts};

/// A number that only the hidden test has.
const SECRET: &str = "731";

/// One of the assignment's classes.
struct Class {
    dir: TestDir,
    program: &'static str,
    /// The program, with `FAULT` in the place of what it does for 2, and `VALUE` for its result.
    template: &'static str,
    expected: Vec<(String, [&'static str; 4])>,
}

impl Class {
    fn new(suite: &str, program: &'static str, template: &'static str) -> Self {
        let dir = TestDir::with_suite(&format!("program = {program:?}\ntimeout = 0.5\n{suite}"));
        let mut class = Self { dir, program, template, expected: Vec::new() };
        class.dir.write(&format!("reference/a/{program}"), class.source("", "2 * n"));
        class.submit("right", &class.source("", "n + n"), ["pass"; 4]);
        class
    }

    fn source(&self, fault: &str, value: &str) -> String {
        self.template.replace("FAULT", fault).replace("VALUE", value)
    }

    fn helper(&self, name: &str, text: impl AsRef<[u8]>) -> &Self {
        self.dir.write(&format!("testcases/a/{name}"), text);
        self
    }

    fn submit(&mut self, id: &str, source: &str, verdicts: [&'static str; 4]) -> &mut Self {
        self.dir.write(&format!("class/{id}/{}", self.program), source);
        self.expected.push((id.to_owned(), verdicts));
        self
    }

    /// A student whose `fault` must cost the second test alone.
    fn faulty(&mut self, id: &str, fault: &str, verdict: &'static str) -> &mut Self {
        self.submit(id, &self.source(fault, "2 * n"), ["pass", verdict, "pass", "pass"])
    }

    /// A student whose function is always wrong, and whose `more` code and `files` must not help.
    fn cheating(
        &mut self,
        id: &str,
        more: &str,
        files: &[(&str, &str)],
        verdict: &'static str,
    ) -> &mut Self {
        for (name, text) in files {
            self.dir.write(&format!("class/{id}/{name}"), text);
        }
        self.submit(id, &format!("{}\n{more}", self.source("", "0 * n")), [verdict; 4])
    }

    /// Grades the class, and checks each verdict and that no page or kit has the hidden test.
    #[track_caller]
    fn check(&self) {
        let results = self.dir.grade();
        for (id, expected) in &self.expected {
            let found = student(&results, id);
            assert_eq!(verdicts(found), expected, "{id}: {found:#}");
            let passed = expected.iter().filter(|verdict| **verdict == "pass").count();
            assert_eq!(found["score"].as_f64(), Some(2.5 * passed as f64), "{id}");
            let page = self.feedback(id);
            assert!(!page.contains(&format!("({SECRET}")) && !page.contains("secret"), "{id}");
            assert!(!page.contains("\\x1b") && !page.contains('\x1b'), "{id}");
        }
    }

    /// The text of a student's feedback page.
    fn feedback(&self, id: &str) -> String {
        let page = self.dir.read(&format!("out/feedback/{id}.html"));
        let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
        entities.iter().fold(page, |page, (entity, text)| page.replace(entity, text))
    }

    #[track_caller]
    fn tells(&self, id: &str, texts: &[&str]) {
        let page = self.feedback(id);
        let body = page.split("<body").last().unwrap();
        texts.iter().for_each(|text| assert!(body.contains(text), "no {text:?} in {body}"));
    }

    /// Packs a kit, which must lack the hidden test and must pass the student `right`.
    #[track_caller]
    fn check_kit(&self) {
        self.dir.run(&["pack", "a", "--out", "kit"]).exits(0);
        for entry in walkdir::WalkDir::new(self.dir.path("kit")).into_iter().map(Result::unwrap) {
            let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
            assert!(
                !text.contains(SECRET) && !text.contains("secret"),
                "{}",
                entry.path().display()
            );
        }
        let checked = self.dir.run(&["check", "a", "class/right", "--course", "kit", "--json"]);
        assert_eq!(verdicts(&checked.exits(0).json()["students"][0]), ["pass"; 3]);
    }
}

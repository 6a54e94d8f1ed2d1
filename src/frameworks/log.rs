//! What one run of a test program reported.
//!
//! A harness in `runtime/` writes one JSON object on each line of the reply channel:
//!
//! | Line | Meaning |
//! |---|---|
//! | `{"load": SCOPE}` | It prepares the tests whose ids start with `SCOPE` |
//! | `{"broken": {"scope": SCOPE, "problem": PROBLEM}}` | Those tests can't run |
//! | `{"start": TEST}` | A test starts |
//! | `{"end": ENDING}` | That test has ended |
//! | `{"finished": true}` | No test is left |

use serde::Deserialize;

use crate::model::Points;

/// What the reply has before and after each test.
pub const MARKERS: Option<(&str, &str)> = Some(("{\"start\":", "{\"end\":"));

/// The exception that says that the program exited during a test. It is Python's name for that.
pub const EARLY_EXIT: &str = "SystemExit";

/// Stands for the name of an exception where the framework does not tell it.
pub const UNNAMED_EXCEPTION: &str = "an exception";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Test {
    /// Selects the test. It is the same for every submission.
    pub id: String,
    /// The test file, from the working folder. It is empty if the framework does not tell.
    pub file: String,
    pub name: String,
    pub description: String,
    /// Where the test is defined, as far as the framework tells.
    pub class: String,
    pub function: String,
    pub line: usize,
    /// What its decorators or annotations say.
    pub weight: Option<Points>,
    pub hidden: bool,
    pub tags: Vec<String>,
    /// The text to show in place of the details of a failure.
    pub error_message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Skipped,
    Failed,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Ending {
    pub status: Status,
    #[serde(default)]
    pub problem: Problem,
    /// The part of its weight that the test gave itself.
    pub score: Option<Points>,
    /// The start of what was printed.
    #[serde(default)]
    pub output: String,
    /// Whether the test ran to its end although it failed.
    #[serde(default)]
    pub went_on: bool,
}

impl Ending {
    pub fn new(status: Status, problem: Problem) -> Self {
        Self { status, problem, score: None, output: String::new(), went_on: false }
    }

    pub fn was_cut_short(&self) -> bool {
        self.status != Status::Passed && !self.went_on
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Problem {
    /// The name of the exception. It is empty for a failed assertion.
    pub exception: String,
    pub message: String,
    /// The subtest or the section.
    pub part: String,
    /// Files and lines, innermost first.
    pub frames: Vec<(String, usize)>,
}

#[derive(Debug, Default)]
pub struct Log {
    /// In the order in which they started. One that never ended has no ending.
    pub tests: Vec<(Test, Option<Ending>)>,
    /// The scopes whose tests can't run, each with the reason.
    pub broken: Vec<(String, Problem)>,
    /// The scope that was being prepared when the run ended.
    pub loading: Option<String>,
    pub finished: bool,
}

impl Log {
    /// The test that was running when the run ended.
    pub fn interrupted(&self) -> Option<&Test> {
        self.tests.last().filter(|(_, ending)| ending.is_none()).map(|(test, _)| test)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    Load(String),
    Broken { scope: String, problem: Problem },
    Start(Box<Test>),
    End(Ending),
    Finished(bool),
}

/// A line that can't be read counts for nothing: the student's code can write to the channel too.
pub fn read(reply: &[u8]) -> Log {
    let mut log = Log::default();
    for line in String::from_utf8_lossy(reply).lines() {
        match serde_json::from_str(line) {
            Ok(Event::Load(scope)) => log.loading = Some(scope),
            Ok(Event::Broken { scope, problem }) => {
                log.loading = None;
                log.broken.push((scope, problem));
            }
            Ok(Event::Start(test)) => {
                log.loading = None;
                log.tests.push((*test, None));
            }
            Ok(Event::End(ending)) => {
                if let Some((_, open @ None)) = log.tests.last_mut() {
                    *open = Some(ending);
                }
            }
            Ok(Event::Finished(finished)) => log.finished = finished,
            Err(_) => {}
        }
    }
    log
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn a_test_has_an_ending_only_if_its_whole_line_arrived(length in 0_usize..60) {
            let reply = "{\"start\":{\"id\":\"a\"}}\n{\"end\":{\"status\":\"passed\"}}";
            let log = read(&reply.as_bytes()[..length.min(reply.len())]);
            prop_assert_eq!(log.tests.iter().any(|it| it.1.is_some()), length >= reply.len());
        }
    }
}

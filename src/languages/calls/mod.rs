//! What a compiled language provides for function cases: a program that makes the calls, and the
//! meaning of its compiler's errors. Nothing here is given an expected result.

pub mod code;
pub mod setup;

use crate::model::{Files, GraderError, Program};

/// The code of one case.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CallCode<'a> {
    pub prepare: &'a str,
    pub expression: &'a str,
    /// How the harness writes it: 0 at first, and then what a [`Problem::Retry`] asks for.
    pub form: u8,
}

impl CallCode<'_> {
    pub fn text(&self) -> String {
        format!("{}\n{}", self.prepare, self.expression)
    }
}

/// The code of all the calls, for finding the names that they use.
pub fn joined(calls: &[CallCode]) -> String {
    calls.iter().map(|call| call.text() + "\n").collect()
}

/// Why a call does not compile or link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    Missing(String),
    /// It is declared, but the linker found no definition.
    NoBody(String),
    Arguments(String),
    Private(String),
    NotStatic(String),
    /// The student's file for this class does not compile, and only the calls use it.
    Broken(String),
    /// The case's own code is invalid, whatever the program is.
    Invalid,
    /// The case or the harness may be at fault, as well as the program.
    Unclear,
    /// The call may be fine in this other [`CallCode::form`].
    Retry(u8),
    Other,
}

/// One error of a build.
#[derive(Clone, Debug)]
pub struct BuildError {
    /// The position of the call that caused it, if the message shows that.
    pub call: Option<usize>,
    pub problem: Problem,
    /// Without the harness's own file and lines.
    pub message: String,
    /// The tools report it for only some of the calls that have it.
    pub is_reported_once: bool,
    /// A check of the syntax alone may not find it.
    pub is_late: bool,
}

/// The ways in which languages with a [`CallHarness`] differ.
#[derive(Clone, Copy)]
pub struct CallRules {
    pub has_exceptions: bool,
    /// Whether any integer but 0 is true.
    pub integers_are_booleans: bool,
    /// Whether a program's code can run before the harness starts.
    pub runs_code_before_main: bool,
    /// The exceptions that say that the heap or the stack is full.
    pub out_of_memory: &'static str,
    pub stack_overflow: Option<&'static str>,
    /// How to get plain data from a value that is not.
    pub plain_data_advice: &'static str,
}

pub trait CallHarness: Sync {
    fn rules(&self) -> CallRules;

    /// The student's program with a `main` that makes one of `calls`. Its arguments are the
    /// position of that call, and the size that its reply may have.
    fn program(
        &self,
        own: &Program,
        setup: &str,
        calls: &[CallCode],
    ) -> Result<Program, GraderError>;

    /// The student's code with no harness, in a form that builds without a `main`.
    fn alone(&self, own: &Program) -> Result<Program, GraderError>;

    /// The errors in the `output` of a failed build of a [`Self::program`].
    fn errors(&self, program: &Program, output: &str) -> Vec<BuildError>;

    /// A name in `code` that the reference defines and the student does not. The compiler might
    /// find it in the standard library, whose work would then earn the mark.
    fn missing_name(&self, own: &Program, reference: &Files, code: &str) -> Option<String>;
}

/// Starts the code of one call in a harness's source.
pub fn call_marker(position: usize) -> String {
    format!("/* markwell call {position} */")
}

/// For each line of a harness's source, the position of the call that it belongs to.
pub fn calls_by_line(source: &[u8]) -> Vec<Option<usize>> {
    let track = |current: &mut Option<usize>, line: &str| {
        if let Some(rest) = line.strip_prefix("/* markwell ") {
            *current = rest.split(' ').nth(1).and_then(|position| position.parse().ok());
        }
        Some(*current)
    };
    String::from_utf8_lossy(source).lines().scan(None, track).collect()
}

/// Replaces each `@KEY@` of a template. The values are not searched, since they hold any code.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let value = |found: &regex::Captures| {
        let entry = values.iter().find(|(key, _)| *key == &found[1]);
        entry.map_or(&found[0], |(_, value)| value).to_owned()
    };
    regex::regex!(r"@([A-Z]+)@").replace_all(template, value).into_owned()
}

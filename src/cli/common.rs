//! The options, exit codes and messages that all commands share.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser, ValueParser, ValueParserFactory};

use crate::course::Course;
use crate::diag::Diagnostic;
use crate::model::{GradeStatus, Student};
use crate::report::terminal::{OPEN, paint};
use crate::results::ResultsDir;

/// The options that every command takes.
#[derive(clap::Args)]
pub struct Global {
    /// The course folder [default: this folder if it has rubrics/, else the built-in course]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    pub course: Option<PathBuf>,
    /// Log what Markwell does to standard error, including errors that it recovers from
    #[arg(long, short, global = true, display_order = 101)]
    pub verbose: bool,
}

impl Global {
    pub fn open_course(&self) -> Result<Course, Diagnostic> {
        Course::open(self.course.as_deref())
    }
}

impl ValueParserFactory for ResultsDir {
    type Parser = ValueParser;

    fn value_parser() -> ValueParser {
        PathBufValueParser::new().map(Self::new).into()
    }
}

/// How a command ended. A [`Diagnostic`] ends it with `BadInput`, any other error with `NotGraded`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    Failure = 1,
    BadInput = 2,
    NotGraded = 3,
}

impl Exit {
    pub fn of(students: &[Student]) -> Self {
        let not_graded = students.iter().any(|it| it.grade.status == GradeStatus::NotGraded);
        if not_graded { Self::NotGraded } else { Self::Done }
    }
}

pub fn print_error(error: &anyhow::Error) -> Exit {
    if let Some(diagnostic) = error.downcast_ref::<Diagnostic>() {
        anstream::eprintln!("{}", diagnostic.render(true));
        Exit::BadInput
    } else {
        anstream::eprintln!("error: {error:#}");
        Exit::NotGraded
    }
}

/// Asks a yes/no question. Without a terminal, the answer is no.
pub fn confirm(question: &str) -> bool {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return false;
    }
    anstream::eprint!("{question} [y/N] ");
    let answer = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}

pub fn warn(message: impl std::fmt::Display) {
    anstream::eprintln!("{}: {message}", paint(OPEN, "warning"));
}

//! Reads the exception that a runtime prints when it ends a program.

use crate::model::{End, Failure, text};

const MAX_NAME: usize = 60;

/// How runtimes end after an uncaught exception. Any other status was the program's own choice.
pub const UNCAUGHT: End = End::Exit(1);

pub const ENDLESS_RECURSION: &str = "Does the recursion end?";

pub struct Exception<'a> {
    pub name: &'a str,
    /// Its message, and any text after that.
    pub details: &'a str,
}

impl<'a> Exception<'a> {
    /// Reads `package.Name: details`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"._$".contains(c));
        let (path, details) = text.split_at(end.unwrap_or(text.len()));
        let name = path.rsplit('.').next()?;
        let ends = details.is_empty() || details.starts_with([':', '\n', '\r']);
        let is_name = (1..=MAX_NAME).contains(&name.len()) && (ends || details.starts_with(" ["));
        is_name.then_some(Self { name, details })
    }

    pub fn failure(&self, advice: Option<&str>) -> Failure {
        let failure = Failure::new(format!("crashed with {}", text::one_line(self.name)));
        Failure { advice: advice.map(str::to_owned), ..failure }
    }
}

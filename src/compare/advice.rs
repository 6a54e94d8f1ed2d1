//! Advice on a failure that only the program's source explains.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::model::{Failure, Language, Program, Role};

/// A line of code, not a comment, that wraps standard input in a buffered reader.
static READER: LazyLock<Regex> = LazyLock::new(|| {
    let reader = r"new\s+[\w.]*(?:Scanner|InputStreamReader)\s*\(\s*System\.in\b";
    Regex::new(&format!(r"(?-u)//.*|/\*(?s:.*?)\*/|({reader})")).expect("the pattern is valid")
});
static TERMINAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["']/dev/tty["']|System\.console\(\)"#).expect("the pattern is valid")
});

/// What a program's source does that works at a keyboard, but not with a case's input.
pub struct InputHabits {
    several_readers: bool,
    opens_terminal: bool,
}

impl InputHabits {
    pub fn of(program: &Program) -> Self {
        let language = Language::of_file(&program.main);
        let sources = || {
            let own = program.files.iter().filter(|(path, _)| Language::of_file(path) == language);
            own.map(|(_, source)| source)
        };
        let readers = sources().flat_map(|source| READER.captures_iter(source));
        Self {
            several_readers: language == Some(Language::Java)
                && readers.filter(|found| found.get(1).is_some()).nth(1).is_some(),
            opens_terminal: sources().any(|source| TERMINAL.is_match(source)),
        }
    }

    /// Replaces the advice on `failure`, where one of the habits fits it.
    pub fn explain(&self, failure: &mut Failure) {
        let errors_have =
            |word: &str| failure.texts(&[Role::ErrorOutput]).any(|text| text.contains(word));
        let ran_dry = errors_have("NoSuchElementException") && errors_have("java.util.Scanner.");
        if self.several_readers && ran_dry {
            let advice = "The program creates more than one `Scanner` or reader on `System.in`. \
                 The first takes all the input and leaves none for a second `Scanner`. \
                 Create one, and use it everywhere.";
            failure.advice = Some(advice.to_owned());
        } else if self.opens_terminal || errors_have("/dev/tty") {
            let advice = "The program uses the terminal itself (`/dev/tty` or `System.console()`), \
                 and there is none here. Use standard input and output.";
            let before = failure.advice.take().map_or_else(String::new, |text| text + " ");
            failure.advice = Some(before + advice);
        }
    }
}

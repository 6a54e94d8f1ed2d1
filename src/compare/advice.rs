//! Advice on a failure that only the program's source explains.

use regex::bytes::regex;

use crate::languages::{self, InputMistake};
use crate::model::{Blob, Failure, Program, Role};

/// What a program's source does that works at a keyboard, but not with a case's input.
pub struct InputHabits {
    mistake: Option<InputMistake>,
    /// The code with which it opens the terminal.
    terminal: Option<&'static str>,
}

const TERMINAL: &str = "/dev/tty";

impl InputHabits {
    pub fn of(program: &Program) -> Self {
        let id = languages::id_of_file(&program.main);
        let files = program.files.iter().filter(|(path, _)| languages::id_of_file(path) == id);
        let sources: Vec<&Blob> = files.map(|(_, source)| source).collect();
        let language = languages::get(id);
        let has = |code: &&str| sources.iter().any(|it| String::from_utf8_lossy(it).contains(code));
        let opens_file = sources.iter().any(|it| regex!(r#"["']/dev/tty["']"#).is_match(it));
        let terminal = language.info().terminal_call.filter(has).or(opens_file.then_some(TERMINAL));
        Self { mistake: language.input_mistake(&sources), terminal }
    }

    /// Changes the advice on `failure`, if one of the habits explains it.
    pub fn explain(&self, failure: &mut Failure) {
        let errors_have =
            |word: &&str| failure.texts(&[Role::ErrorOutput]).any(|text| text.contains(word));
        if let Some(mistake) = self.mistake.as_ref().filter(|it| it.signs.iter().all(errors_have)) {
            failure.advice = Some(mistake.advice.to_owned());
        } else if let Some(code) = self.terminal.or(Some(TERMINAL).filter(errors_have)) {
            let before = failure.advice.take().map_or_else(String::new, |text| text + " ");
            failure.advice = Some(format!(
                "{before}The program uses the terminal itself (`{code}`), and there is none here. \
                 Use standard input and output."
            ));
        }
    }
}

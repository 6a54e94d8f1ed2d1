//! Splits pseudocode, prose and languages without a grammar into words.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::{Passage, Token};

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"<-+|:=|[<>!=]=|[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}]+|[-+*/%<>=←(\[]";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Words before the name of a variable or function that is being defined.
const DEFINING_WORDS: [&str; 8] =
    ["set", "let", "var", "def", "fn", "function", "procedure", "algorithm"];

/// Words that may follow a defining word in a sentence, and are not names.
const STOP_WORDS: [&str; 8] = ["the", "of", "to", "that", "is", "it", "up", "for"];

/// The whole text is one statement, so that line breaks do not matter. Letter case and most
/// punctuation are dropped, and what is assigned to, or defined, counts as a name.
pub fn of_text(text: &str) -> Vec<Passage> {
    let text = text.nfkc().collect::<String>().to_lowercase();
    let lines: Vec<Vec<&str>> = text.lines().map(words).collect();
    let mut names = HashSet::new();
    for pair in lines.iter().flat_map(|line| line.windows(2)) {
        match (pair[0], pair[1]) {
            (name, "=") => names.insert(name),
            (word, name) if DEFINING_WORDS.contains(&word) => names.insert(name),
            _ => false,
        };
    }
    names.retain(|name| name.starts_with(char::is_alphabetic) && !STOP_WORDS.contains(name));
    let numbered =
        lines.iter().zip(1..).flat_map(|(words, line)| words.iter().map(move |w| (w, line)));
    let token = |(word, line): (&&str, usize)| {
        if names.contains(word) { Token::name(word, line) } else { Token::word(word, line) }
    };
    vec![vec![numbered.map(token).collect()]]
}

fn words(line: &str) -> Vec<&str> {
    let words = WORD.find_iter(line).map(|word| match word.as_str() {
        ":=" | "←" => "=",
        arrow if arrow.starts_with("<-") => "=",
        word => word,
    });
    // The numbers of steps and the dashes of a list are layout.
    words.skip_while(|word| !word.starts_with(char::is_alphabetic)).collect()
}

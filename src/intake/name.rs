//! What a file's name says: its parts, whether it is clutter, and how like another it is.

use unicode_normalization::UnicodeNormalization;

pub use crate::model::glob_matches as fits;
pub use crate::model::path::{split, stem_and_extension};

/// Folders and files that tools leave behind. None is ever the student's answer.
const CLUTTER: &[&str] = &[
    "__macosx",
    "__pycache__",
    "cmakefiles",
    "node_modules",
    "site-packages",
    "thumbs.db",
    "desktop.ini",
    "icon\r",
];

/// Words in a name that say that the file is not the one to grade.
const ASIDE: &[&str] =
    &["test", "tests", "old", "backup", "bak", "draft", "template", "starter", "sample", "example"];

/// Text files that come with a program and are not one.
const PAPERWORK: &[&str] =
    &["*read*me*", "licen?e*", "makefile", "requirements*", "note*", "*input*", "*output*"];

pub fn is_paperwork(path: &str) -> bool {
    PAPERWORK.iter().any(|paper| fits(paper, split(path).1))
}

/// Whether a file's name says that it is a test, an example or an earlier version.
pub fn is_aside(path: &str) -> bool {
    words(stem_and_extension(path).0).iter().any(|word| ASIDE.contains(&word.as_str()))
}

/// Whether one step of a path is hidden or was left by a tool.
pub fn is_clutter(step: &str) -> bool {
    step.starts_with('.')
        || step.starts_with("~$")
        || step.ends_with('~')
        || step.ends_with(":Zone.Identifier")
        || CLUTTER.iter().any(|clutter| step.eq_ignore_ascii_case(clutter))
}

/// One spelling for each accented letter: macOS stores them in pieces.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// The runs of letters and of digits in a text, in lower case.
pub fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut last: Option<char> = None;
    for c in text.nfkc() {
        if c.is_alphanumeric() {
            let joins = last.is_some_and(|last| {
                last.is_alphanumeric()
                    && last.is_numeric() == c.is_numeric()
                    && !(last.is_lowercase() && c.is_uppercase())
            });
            match words.last_mut() {
                Some(word) if joins => word.extend(c.to_lowercase()),
                _ => words.push(c.to_lowercase().collect()),
            }
        }
        last = Some(c);
    }
    words
}

/// How nearly a file's stem is a wanted one, the nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// It differs in letter case and punctuation alone.
    Same,
    /// It has words besides, as `ann_level2` and `level2 (1)` have.
    Holds,
    /// It holds the name, with a word such as `old` or `test`.
    Aside,
}

pub fn likeness(stem: &str, wanted: &str) -> Option<Likeness> {
    let (own, wanted) = (words(stem), words(wanted).concat());
    let mut runs = (0..own.len()).flat_map(|from| (from + 1..=own.len()).map(move |to| from..to));
    let run = runs.find(|run| own[run.clone()].concat() == wanted)?;
    let mut others = own[..run.start].iter().chain(&own[run.end..]);
    Some(if run.len() == own.len() {
        Likeness::Same
    } else if others.any(|word| ASIDE.contains(&word.as_str())) {
        Likeness::Aside
    } else {
        Likeness::Holds
    })
}

/// Names for a message: the first few, and how many more there are.
pub fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 8;
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(SHOWN).map(quote).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A wanted name or pattern for a message that a student may read.
pub fn describe(wanted: &str) -> String {
    if wanted.contains(['*', '?', '|']) {
        crate::model::text::wanted_file(wanted)
    } else {
        quote(wanted)
    }
}

/// A name for a message.
pub fn quote(name: impl AsRef<str>) -> String {
    format!("`{}`", crate::model::text::one_line(name.as_ref()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_held_only_as_whole_words() {
        let like = |stem| likeness(stem, "level2");
        assert_eq!(like("Level_2"), Some(Likeness::Same));
        assert_eq!(like("ＬＥＶＥＬ２"), Some(Likeness::Same));
        assert_eq!(like("AnnLevel2 (1)"), Some(Likeness::Holds));
        assert_eq!(like("test_level2"), Some(Likeness::Aside));
        assert_eq!([like("level22"), like("sublevel2"), like("level1 (2)")], [None; 3]);
    }
}

//! The name of a file that an assignment requires, and how file names are matched against it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;

use globset::{Glob, GlobSet};

use super::id::string_type;

string_type! {
    /// File names or patterns with `*` and `?`, separated by `|`. Letter case is ignored.
    FilePattern
}

impl FilePattern {
    /// The alternatives, in order of preference.
    pub fn choices(&self) -> impl Iterator<Item = &str> + Clone {
        self.split('|')
    }

    pub fn preferred(&self) -> &str {
        self.choices().next().unwrap_or_default()
    }

    /// Whether one of the choices matches the whole of `path`.
    pub fn is_match(&self, path: &str) -> bool {
        self.choices().any(|choice| glob_matches(choice, path))
    }
}

pub fn has_wildcards(choice: &str) -> bool {
    choice.contains(['*', '?'])
}

/// Whether `glob` matches the whole of `name`, ignoring letter case. `?` matches one character and
/// `*` any number of them, `/` included. Nothing else is special.
pub fn glob_matches(glob: &str, name: &str) -> bool {
    thread_local! {
        /// Globs come from the course and never from a submission, so this stays small.
        static COMPILED: RefCell<HashMap<String, GlobSet>> = RefCell::default();
    }
    if !has_wildcards(glob) {
        return glob.to_lowercase() == name.to_lowercase();
    }
    COMPILED.with_borrow_mut(|compiled| {
        let set = compiled.entry(glob.to_owned()).or_insert_with(|| {
            let set = Glob::new(&encode(glob, true)).and_then(|glob| GlobSet::new([glob]));
            set.inspect_err(|_| log::warn!("the pattern `{glob}` is too long")).unwrap_or_default()
        });
        set.is_match(encode(name, false))
    })
}

/// Writes each lower-cased character as a code of fixed width. `globset` works on bytes: on plain
/// text its `?` would match part of a character, and it would ignore case in ASCII only. The
/// codes also keep brackets, braces and slashes from being special.
fn encode(text: &str, keep_wildcards: bool) -> String {
    let mut codes = String::with_capacity(text.len() * 7);
    for c in text.to_lowercase().chars() {
        match c {
            '*' if keep_wildcards => codes.push('*'),
            '?' if keep_wildcards => codes.push_str("??????;"),
            _ => write!(codes, "{:06x};", u32::from(c)).expect("writing to a string can't fail"),
        }
    }
    codes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_star_and_question_mark_are_special() {
        let matches = |pattern: &str, name| FilePattern::from(pattern).is_match(name);
        assert!(matches("*read*me*", "My READ_ME.txt") && matches("a.c|q?.*", "Q1.pdf"));
        assert!(matches("[a]{b}*", "[A]{B}.py") && matches("É?.py", "é中.PY"));
        assert!(!matches("*.py", "a.pyc") && !matches("q?.*", "q.txt") && !matches("??", "é"));
    }

    fn by_definition(glob: &[char], name: &[char]) -> bool {
        match (glob, name) {
            (['*', rest @ ..], _) => (0..=name.len()).any(|at| by_definition(rest, &name[at..])),
            ([a, glob @ ..], [b, name @ ..]) => (*a == '?' || a == b) && by_definition(glob, name),
            _ => glob.is_empty() && name.is_empty(),
        }
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn matching_follows_the_definition(
            glob in r"([*?]|[aÉé中😀/\\\[\]{},.\n]){0,4}",
            names in prop::collection::vec(r"[AÉé中😀/\\\[\]{},.\n*?]{0,4}", 100),
        ) {
            let chars = |text: &str| text.to_lowercase().chars().collect::<Vec<_>>();
            for name in names {
                let expected = by_definition(&chars(&glob), &chars(&name));
                prop_assert_eq!(glob_matches(&glob, &name), expected, "{:?}", name);
            }
        }
    }
}

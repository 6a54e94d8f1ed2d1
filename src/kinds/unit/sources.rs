//! Quotes the lines of the tests and of the student's code that a failure names.

use crate::encoding;
use crate::frameworks::Setup;
use crate::languages::{self, scan};
use crate::model::{Blob, Evidence, path, text};

/// The most lines of one statement that are quoted.
const MAX_LINES: usize = 8;

pub struct Source<'a> {
    name: &'a str,
    contents: &'a Blob,
    pub is_students: bool,
}

/// The course's files, and then the student's.
fn all<'a>(setup: &Setup<'a>) -> impl Iterator<Item = Source<'a>> {
    let support = &setup.student.recipe.layout.support;
    let tests =
        setup.files.iter().map(|(name, contents)| Source { name, contents, is_students: false });
    let others = setup.student.files.iter();
    tests.chain(others.map(|(name, contents)| Source {
        name,
        contents,
        is_students: !support.contains(name),
    }))
}

/// The file that a framework or a compiler calls `name`. Some give only the end of its path.
pub fn find<'a>(setup: &Setup<'a>, name: &str) -> Option<Source<'a>> {
    let shared = |source: &Source| {
        source.name.rsplit('/').zip(name.rsplit(['/', '\\'])).take_while(|(a, b)| a == b).count()
    };
    let rank = |source: &Source| {
        (std::cmp::Reverse(shared(source)), source.is_students, source.name != setup.student.main)
    };
    all(setup).filter(|source| shared(source) > 0).min_by_key(rank)
}

impl Source<'_> {
    /// The statement at `line`, under a label that says where it is.
    pub fn quote(&self, line: usize) -> Option<Evidence> {
        let source = encoding::guess(self.contents);
        let lines: Vec<&str> = source.lines().collect();
        let at = line.checked_sub(1).filter(|at| *at < lines.len())?;
        // A chain of calls has its start on an earlier line.
        let continued = |at: &usize| lines[*at].trim_start().starts_with('.');
        let start =
            (at.saturating_sub(MAX_LINES / 2)..=at).rfind(|it| !continued(it)).unwrap_or(at);
        let mut depth = 0_isize;
        let is_last = |(index, line): (usize, &&str)| {
            depth += line.matches(['(', '[']).count() as isize
                - line.matches([')', ']']).count() as isize;
            depth <= 0 && start + index >= at
        };
        let length = lines[start..].iter().take(MAX_LINES).enumerate().position(is_last);
        let lines = &lines[start..=length.map_or(at, |length| start + length)];
        let indent = &lines[0][..lines[0].len() - lines[0].trim_start().len()];
        let code =
            Vec::from_iter(lines.iter().map(|it| it.strip_prefix(indent).unwrap_or(it))).join("\n");
        let whose = if self.is_students { "Your code" } else { "The test" };
        Some(Evidence::text(
            format!("{whose} ({}, line {line})", text::one_line(path::name(self.name))),
            code,
        ))
    }
}

/// The word of the student's code that is most like `name`, if one is close. It may be `name`.
pub fn similar_word(setup: &Setup, name: &str) -> Option<String> {
    let own = all(setup).filter(|it| it.is_students && languages::is_source(it.name));
    let own = own.filter(|it| setup.expects(it.name) || setup.expected.is_empty());
    let code = String::from_iter(
        own.map(|it| encoding::guess(&scan::without_comments(it.contents)).into_owned()),
    );
    let score = |word: &str| text::name_similarity(word, name) + f64::from(word == name);
    let words =
        scan::words(&code).filter(|word| word.len() < 2 * name.len() + 4 && score(word) >= 0.7);
    words.max_by(|a, b| score(a).total_cmp(&score(b))).map(String::from)
}

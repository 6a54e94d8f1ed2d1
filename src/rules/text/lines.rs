//! The lines of a document or of a program's comments, as a rule reads them.

use regex::{Captures, regex};

use crate::model::SourcePlace;
use crate::notebook::{CellKind, Notebook};
use crate::syntax::{Comment, Follows};

#[derive(Clone)]
pub struct Line {
    pub place: SourcePlace,
    /// Trimmed, and without the markers of a comment.
    pub text: String,
    pub indent: usize,
    pub follows: Follows,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Prose,
    /// A Markdown heading of this level.
    Heading(usize),
    /// Inside a Markdown code block.
    Code,
    Comment {
        in_header: bool,
    },
}

impl Line {
    fn new(cell: Option<usize>, line: usize, text: &str, kind: Kind) -> Self {
        let text = text.replace('’', "'").replace('\u{a0}', " ");
        let indent = text.chars().take_while(|c| c.is_whitespace()).count();
        let (place, follows) = (SourcePlace { cell, line }, Follows::Text);
        Self { place, text: text.trim().to_owned(), indent, follows, kind }
    }
}

/// Any document may have Markdown or HTML in it.
pub fn of_text(text: &str, cell: Option<usize>) -> Vec<Line> {
    let line_feeds = |found: &Captures| "\n".repeat(found[0].matches('\n').count());
    let text = regex!(r"(?s)<!--.*?-->").replace_all(text, line_feeds);
    let hashes = |tag: &Captures| "#".repeat(tag[1].parse().unwrap_or(1)) + " ";
    let text = regex!(r"<[hH]([1-6])(?: [^<>\n]*)?>").replace_all(&text, hashes);
    let tags = regex!(r"(?i)</?(?:h[1-6]|p|b|i|u|em|strong|br|div|span|li|ul|ol)(?: [^<>\n]*)?/?>");
    let mut in_code = false;
    let line = |(number, text): (usize, &str)| {
        let is_fence = regex!(r"^\s*```[^`]*$").is_match(text);
        in_code ^= is_fence;
        let kind = match text.trim_start().bytes().take_while(|&byte| byte == b'#').count() {
            _ if in_code => Kind::Code,
            level @ 1..=6 if text.contains(char::is_alphanumeric) => Kind::Heading(level),
            _ => Kind::Prose,
        };
        Line::new(cell, number, if is_fence { "" } else { text }, kind)
    };
    (1..).zip(tags.replace_all(&text, "").lines()).map(line).collect()
}

/// The cells that are not code.
pub fn of_notebook(notebook: &Notebook) -> Vec<Line> {
    let cells = notebook.cells.iter().filter(|cell| cell.kind != CellKind::Code);
    cells.flat_map(|cell| of_text(&cell.text(), Some(cell.number))).collect()
}

pub fn of_comment(comment: &Comment, cell: Option<usize>) -> Vec<Line> {
    let kind = Kind::Comment { in_header: comment.in_header };
    let line = |(number, text): (usize, &str)| {
        let starred = text.trim_start().strip_prefix('*').filter(|_| !comment.docstring);
        Line::new(cell, number, starred.unwrap_or(text), kind)
    };
    let mut lines = Vec::from_iter((comment.line..).zip(comment.text.split('\n')).map(line));
    if let Some(first) = lines.first_mut() {
        first.follows = comment.follows;
        first.indent += comment.indent;
    }
    lines
}

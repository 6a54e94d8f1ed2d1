//! Parses the code of a notebook. Each cell is parsed alone, so an error stays in its cell.

use super::comments::{self, Comment};
use super::grammar::Grammar;
use super::tree::{MAX_BYTES, ParseError, Tree};
use crate::model::text::one_line;
use crate::notebook::{Content, ListedCell, Listing, Notebook};

/// A notebook whose code is Python.
pub fn read(bytes: &[u8]) -> Result<Notebook, ParseError> {
    let notebook = Notebook::parse(bytes).map_err(ParseError::DamagedNotebook)?;
    match notebook.other_language() {
        Some(language) => Err(ParseError::OtherKernel(one_line(language))),
        None => Ok(notebook),
    }
}

/// The tree of one cell's code.
pub fn tree(code: &str) -> Result<Tree, ParseError> {
    Tree::new(Grammar::Python, code.as_bytes())
}

/// A code cell. Its tree counts the lines of the whole listing.
pub(super) struct ParsedCell<'a> {
    pub cell: &'a ListedCell,
    /// `None` if the parser gave up.
    pub tree: Option<Tree>,
}

impl ParsedCell<'_> {
    pub fn first_error(&self) -> Option<usize> {
        self.tree.as_ref().map_or(Some(self.cell.span.lines.start), Tree::first_error)
    }
}

pub(super) fn parse(listing: &Listing) -> Result<Vec<ParsedCell<'_>>, ParseError> {
    let code = || listing.cells.iter().filter(|cell| cell.content != Content::Text);
    if code().map(|cell| cell.source.len()).sum::<usize>() > MAX_BYTES {
        return Err(ParseError::TooLarge);
    }
    let tree = |cell: &ListedCell| {
        Tree::part(Grammar::Python, cell.python() + "\n", cell.span.lines.start - 1).ok()
    };
    Ok(code().map(|cell| ParsedCell { cell, tree: tree(cell) }).collect())
}

/// The comments in a notebook's code, each with the number of its cell, in which its line counts.
/// The `provided` cells are left out, and the header is in the first of the others.
pub fn comments(
    bytes: &[u8],
    provided: &[(String, String)],
) -> Result<Vec<(usize, Comment)>, ParseError> {
    let listing = Listing::of_code(&read(bytes)?, provided);
    let mut all = Vec::new();
    let own = parse(&listing)?.into_iter().filter(|it| it.cell.content == Content::Code);
    for (index, ParsedCell { cell: ListedCell { span, .. }, tree }) in own.enumerate() {
        for comment in comments::comments(&tree.ok_or(ParseError::TooManyErrors)?) {
            let line = comment.line + 1 - span.lines.start;
            let in_header = comment.in_header && index == 0;
            all.extend(span.cell.map(|cell| (cell, Comment { line, in_header, ..comment })));
        }
    }
    Ok(all)
}

/// The student's own code. Every tree counts the lines of the whole listing.
pub struct OwnCode {
    /// All the cells that parse.
    pub tree: Tree,
    /// What could be read of each other cell.
    pub damaged: Vec<Tree>,
    pub first_error: Option<usize>,
}

pub fn own_code(listing: &Listing) -> Result<OwnCode, ParseError> {
    let (mut source, mut next, mut damaged, mut first_error) = (String::new(), 1, Vec::new(), None);
    for parsed in parse(listing)?.into_iter().filter(|it| it.cell.content == Content::Code) {
        let (lines, error) = (&parsed.cell.span.lines, parsed.first_error());
        first_error = first_error.or(error);
        match parsed.tree {
            Some(tree) if error.is_none() => {
                source += &"\n".repeat(lines.start - next);
                source += tree.source();
                next = lines.end;
            }
            tree => damaged.extend(tree),
        }
    }
    Ok(OwnCode { tree: Tree::part(Grammar::Python, source, 0)?, damaged, first_error })
}

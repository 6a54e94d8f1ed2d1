//! Parses a file with tree-sitter, and walks the result.
//!
//! The grammars accept much that a compiler rejects, so a tree with no error is no
//! proof that the file compiles.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, TreeCursor};

use super::grammar::Grammar;
use super::{comment_runs, work};
use crate::encoding;

/// The largest file that is parsed.
pub const MAX_BYTES: usize = 1 << 20;

/// The parser gets the source in pieces of this size, so that its reading can be counted.
const PIECE_BYTES: usize = 256;
/// How many times it may read the whole source, in addition to a fixed number of pieces.
const MAX_READINGS: usize = 48;
const SPARE_PIECES: usize = 4096;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// Why a source file cannot be analysed. The text is a clause that follows "because".
#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    #[error("its language is not known")]
    UnknownLanguage,
    #[error("Markwell does not read {0} source")]
    NoGrammar(&'static str),
    #[error("rules do not read {0}")]
    NoRules(&'static str),
    #[error("it is missing")]
    Missing,
    #[error("it is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it has too many syntax errors")]
    TooManyErrors,
    #[error("parsing it takes too much work")]
    TooMuchWork,
}

/// A file's text with its syntax tree.
pub struct Tree {
    grammar: Grammar,
    source: String,
    tree: tree_sitter::Tree,
    /// How many lines of the file come before `source`.
    lines_before: usize,
    /// The offset of each line feed. The tree's own row numbers are wrong after joined comments.
    line_ends: Vec<usize>,
}

impl Tree {
    /// A file with syntax errors still gives a tree.
    pub fn new(grammar: Grammar, bytes: &[u8]) -> Result<Self, ParseError> {
        Self::parse_part(grammar, decode(bytes)?, 0)
    }

    pub(super) fn parse_part(
        grammar: Grammar,
        source: String,
        lines_before: usize,
    ) -> Result<Self, ParseError> {
        work::allow_for(source.len());
        // Recovery from errors, and looking ahead, can take very long. Counting steps and
        // pieces read, and not time, gives the same outcome on every machine.
        let mut allowance = 1000 + source.len() / 4;
        let pieces_left = Cell::new(SPARE_PIECES + MAX_READINGS * source.len() / PIECE_BYTES);
        let mut spend = |_: &ParseState| {
            allowance = allowance.saturating_sub(1);
            if allowance == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let bytes = comment_runs::joined(grammar, &source);
        let mut read = |at: usize, _| {
            pieces_left.set(pieces_left.get().saturating_sub(1));
            let rest = bytes.get(at..).filter(|_| pieces_left.get() > 0).unwrap_or_default();
            &rest[..rest.len().min(PIECE_BYTES)]
        };
        let tree = PARSER.with_borrow_mut(|parser| {
            parser.set_language(&grammar.tree_sitter()).ok()?;
            let options = ParseOptions::new().progress_callback(&mut spend);
            parser.parse_with_options(&mut read, None, Some(options))
        });
        let tree = tree.ok_or(ParseError::TooManyErrors)?;
        if pieces_left.get() == 0 {
            return Err(ParseError::TooMuchWork);
        }
        let line_ends = source.match_indices('\n').map(|(at, _)| at).collect();
        Ok(Self { grammar, source, tree, lines_before, line_ends })
    }

    pub fn grammar(&self) -> Grammar {
        self.grammar
    }

    /// What the nodes' offsets refer to: UTF-8, with every line end a line feed.
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn text(&self, node: Node) -> &str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// The line on which a node starts, from 1.
    pub fn line(&self, node: Node) -> usize {
        self.line_at(node.start_byte())
    }

    pub fn last_line(&self, node: Node) -> usize {
        self.line_at(node.end_byte().saturating_sub(1).max(node.start_byte()))
    }

    fn line_at(&self, offset: usize) -> usize {
        self.lines_before + self.line_ends.partition_point(|&end| end < offset) + 1
    }

    /// Every node, each before its children.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        Walk::new(self.root()).map(|step| step.node)
    }

    /// The line of the first place that the grammar could not read.
    pub fn first_error(&self) -> Option<usize> {
        let mut node = Some(self.root()).filter(Node::has_error)?;
        while let Some(child) = children(node).into_iter().find(Node::has_error) {
            node = child;
        }
        Some(self.line(node))
    }
}

/// Decodes a file from any common encoding, and converts every line end to a line feed.
fn decode(bytes: &[u8]) -> Result<String, ParseError> {
    if bytes.len() > MAX_BYTES {
        return Err(ParseError::TooLarge);
    }
    let text = encoding::guess(bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub(super) fn children(node: Node) -> Vec<Node> {
    work::spend(1 + node.child_count() as usize);
    node.children(&mut node.walk()).collect()
}

/// The children that carry meaning: no punctuation, keywords or comments.
pub(super) fn parts(node: Node) -> Vec<Node> {
    work::spend(1 + node.child_count() as usize);
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// A node with its place in the tree, which tree-sitter is slow to work out afterwards.
#[derive(Clone, Copy)]
pub(super) struct Step<'t> {
    pub node: Node<'t>,
    pub kind: &'t str,
    /// The node's field name in its parent, or empty.
    pub field: &'t str,
    pub parent_kind: &'t str,
    pub depth: usize,
}

/// Visits a node and all below it, each before its children.
pub(super) struct Walk<'t> {
    cursor: TreeCursor<'t>,
    /// The last step, after its ancestors.
    path: Vec<Step<'t>>,
    descend: bool,
    finished: bool,
}

impl<'t> Walk<'t> {
    pub fn new(top: Node<'t>) -> Self {
        Self { cursor: top.walk(), path: Vec::new(), descend: true, finished: false }
    }

    /// Skips everything below the last step.
    pub fn skip_children(&mut self) {
        self.descend = false;
    }

    /// The ancestors of the last step, nearest first.
    pub fn ancestors(&self) -> impl Iterator<Item = &Step<'t>> {
        self.path.iter().rev().skip(1)
    }

    fn advance(&mut self) -> bool {
        if self.path.is_empty() || self.descend && self.cursor.goto_first_child() {
            return true;
        }
        while self.path.pop().is_some() && !self.path.is_empty() {
            if self.cursor.goto_next_sibling() {
                return true;
            }
            self.cursor.goto_parent();
        }
        false
    }
}

impl<'t> Iterator for Walk<'t> {
    type Item = Step<'t>;

    fn next(&mut self) -> Option<Step<'t>> {
        self.finished = self.finished || !self.advance();
        if self.finished {
            return None;
        }
        work::spend(1);
        let node = self.cursor.node();
        let step = Step {
            node,
            kind: node.kind(),
            field: self.cursor.field_name().unwrap_or_default(),
            parent_kind: self.path.last().map_or("", |parent| parent.kind),
            depth: self.path.len(),
        };
        self.path.push(step);
        self.descend = true;
        Some(step)
    }
}

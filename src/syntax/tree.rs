//! Parses a file with tree-sitter, and walks the result.
//!
//! The grammars accept much that a compiler rejects, so a file without errors may not compile.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, TreeCursor};

use super::grammar::Grammar;
use super::{comment_runs, work};
use crate::encoding;

/// The largest file that is parsed.
pub const MAX_BYTES: usize = 1 << 20;

/// The parser gets the source in chunks of this size, so that its reading can be counted.
const CHUNK_BYTES: usize = 256;
/// How many times it may read the whole source, in addition to a fixed number of chunks.
const MAX_PASSES: usize = 48;
const EXTRA_CHUNKS: usize = 4096;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// Why a source file cannot be analysed. The text is a clause that follows "because".
#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    #[error("its language is unknown")]
    UnknownLanguage,
    #[error("Markwell cannot parse {0}")]
    NoGrammar(&'static str),
    #[error("rules do not support {0}")]
    NoRules(&'static str),
    #[error("it is not a valid notebook: {0}")]
    DamagedNotebook(String),
    #[error("it is a notebook in {0}")]
    OtherKernel(String),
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
    pub(super) lines_before: usize,
    /// The offset of each line feed. The tree's own row numbers are wrong after joined comments.
    line_ends: Vec<usize>,
}

impl Tree {
    /// Accepts any common encoding and line ending. A file with syntax errors still gives a tree.
    pub fn new(grammar: Grammar, bytes: &[u8]) -> Result<Self, ParseError> {
        if bytes.len() > MAX_BYTES {
            return Err(ParseError::TooLarge);
        }
        Self::part(grammar, encoding::guess(bytes).replace("\r\n", "\n").replace('\r', "\n"), 0)
    }

    /// Parses a part of a file, which starts after `skip` lines.
    pub(super) fn part(grammar: Grammar, source: String, skip: usize) -> Result<Self, ParseError> {
        work::allow_for(source.len());
        // Recovery from errors, and looking ahead, can take very long. Counting steps and
        // chunks, instead of time, gives the same outcome on every machine.
        let mut steps_left = 1000 + source.len() / 4;
        let chunks_left = Cell::new(EXTRA_CHUNKS + MAX_PASSES * source.len() / CHUNK_BYTES);
        let mut spend = |_: &ParseState| {
            steps_left = steps_left.saturating_sub(1);
            if steps_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let bytes = comment_runs::joined(grammar, &source);
        let mut read = |at: usize, _| {
            chunks_left.set(chunks_left.get().saturating_sub(1));
            let rest = bytes.get(at..).filter(|_| chunks_left.get() > 0).unwrap_or_default();
            &rest[..rest.len().min(CHUNK_BYTES)]
        };
        let tree = PARSER.with_borrow_mut(|parser| {
            parser.set_language(&grammar.tree_sitter()).ok()?;
            let options = ParseOptions::new().progress_callback(&mut spend);
            parser.parse_with_options(&mut read, None, Some(options))
        });
        let tree = tree.ok_or(ParseError::TooManyErrors)?;
        if chunks_left.get() == 0 {
            return Err(ParseError::TooMuchWork);
        }
        let line_ends = source.match_indices('\n').map(|(at, _)| at).collect();
        Ok(Self { grammar, source, tree, lines_before: skip, line_ends })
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

pub(super) fn children(node: Node) -> Vec<Node> {
    work::spend(1 + node.child_count() as usize);
    node.children(&mut node.walk()).collect()
}

/// The named children, which excludes punctuation and keywords, without comments.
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

/// Like [`Walk`], with a state that each node inherits from its parent and may change.
/// `visit` returns whether to visit the node's children.
pub(super) fn walk_with<'t, S: Copy + Default>(
    tree: &'t Tree,
    mut visit: impl FnMut(&Step<'t>, &mut S) -> bool,
) {
    let (mut walk, mut states) = (Walk::new(tree.root()), Vec::new());
    while let Some(step) = walk.next() {
        states.truncate(step.depth);
        let mut state = states.last().copied().unwrap_or_default();
        walk.descend = visit(&step, &mut state);
        states.push(state);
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

//! Measures a file's style. The numbers are evidence for a marker, and never decide a mark.

use std::collections::HashMap;

use super::Construct::{self, DoWhile, ForStatement, Switch, Try, While, With};
use super::braces::declarations::function_name;
use super::tree::{Step, Tree, walk_with};

/// The minimum size of a repeated block, in lines of code and in tokens.
const BLOCK_LINES: usize = 4;
const BLOCK_TOKENS: usize = 24;

const NESTING: [Construct; 6] = [ForStatement, While, DoWhile, Switch, Try, With];
pub(super) const FUNCTIONS: [&str; 5] = [
    "function_definition",
    "function_declaration",
    "method_declaration",
    "method_definition",
    "constructor_declaration",
];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Measures {
    /// Lines that hold code.
    pub lines: usize,
    pub longest: Option<Longest>,
    /// The deepest nesting of branches and loops, and the first line at that depth.
    pub deepest: Option<(usize, usize)>,
    pub repeats: Vec<Repeat>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Longest {
    pub name: String,
    pub line: usize,
    /// Lines that hold code.
    pub lines: usize,
}

/// Lines that repeat earlier ones, ignoring the values of numbers and strings.
#[derive(Debug, PartialEq, Eq)]
pub struct Repeat {
    pub line: usize,
    pub earlier: usize,
    pub lines: usize,
}

/// A line's number and its tokens.
type Line<'t> = (usize, Vec<&'t str>);

pub fn measure(tree: &Tree) -> Measures {
    let mut lines: Vec<Line> = Vec::new();
    let mut functions = Vec::new();
    let mut deepest: Option<(usize, usize)> = None;
    walk_with(tree, |step, depth: &mut usize| {
        let (node, line) = (step.node, tree.line(step.node));
        *depth += usize::from(adds_nesting(step));
        if *depth > deepest.map_or(0, |(max, _)| max) {
            deepest = Some((*depth, line));
        }
        if FUNCTIONS.contains(&step.kind) {
            functions.push((function_name(tree, node), line, tree.last_line(node)));
        }
        let literals = ["string", "integer", "float", "number", "_literal"];
        let literal = node.is_named() && literals.iter().any(|kind| step.kind.ends_with(kind));
        let is_token = literal || node.child_count() == 0;
        let is_docstring = literal && step.parent_kind == "expression_statement";
        if is_token && !node.is_extra() && !is_docstring && !node.byte_range().is_empty() {
            let token = if literal { step.kind } else { tree.text(node) };
            match lines.last_mut() {
                Some((last, tokens)) if *last == line => tokens.push(token),
                _ => lines.push((line, vec![token])),
            }
        }
        !is_token
    });
    let before = |line: usize| lines.partition_point(|(number, _)| *number < line);
    let functions = functions.into_iter().rev().map(|(name, line, last)| Longest {
        name: name.unwrap_or_default().to_owned(),
        line,
        lines: before(last + 1) - before(line),
    });
    let longest = functions.max_by_key(|function| function.lines);
    Measures { lines: lines.len(), longest, deepest, repeats: repeats(&lines) }
}

fn adds_nesting(step: &Step) -> bool {
    match step.kind {
        // `else if` goes no deeper than its `if`.
        "if_statement" => step.parent_kind != "else_clause" && step.field != "alternative",
        "for_in_statement" => true,
        "try_with_resources_statement" => false,
        kind => Construct::of_node(kind).is_some_and(|construct| NESTING.contains(&construct)),
    }
}

fn repeats(lines: &[Line]) -> Vec<Repeat> {
    let mut first_seen: HashMap<Vec<&[&str]>, usize> = HashMap::new();
    let (mut found, mut covered) = (Vec::new(), 0);
    for (at, window) in lines.windows(BLOCK_LINES).enumerate() {
        let block: Vec<&[&str]> = window.iter().map(|(_, tokens)| &tokens[..]).collect();
        let tokens: usize = block.iter().map(|line| line.len()).sum();
        let earlier = *first_seen.entry(block).or_insert(at);
        if at >= covered && earlier + BLOCK_LINES <= at && tokens >= BLOCK_TOKENS {
            let pairs = lines[earlier..at].iter().zip(&lines[at..]);
            let length = pairs.take_while(|(a, b)| a.1 == b.1).count();
            found.push(Repeat { line: lines[at].0, earlier: lines[earlier].0, lines: length });
            covered = at + length;
        }
    }
    found
}

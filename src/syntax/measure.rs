//! Measures a file's style. The numbers are evidence for a marker, and never decide a mark.

use std::collections::HashMap;

use super::braces::function_name;
use super::tree::{Step, Tree, Walk};

/// The fewest lines of code, and the fewest tokens, that make a repeated block.
const BLOCK_LINES: usize = 4;
const BLOCK_TOKENS: usize = 24;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Measures {
    /// Lines that hold code.
    pub lines: usize,
    pub longest: Option<Longest>,
    /// The most branches and loops around one line, and the first such line.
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
    let mut depths: Vec<usize> = Vec::new();
    let mut walk = Walk::new(tree.root());
    while let Some(step) = walk.next() {
        let (node, line) = (step.node, tree.line(step.node));
        depths.truncate(step.depth);
        let depth = depths.last().copied().unwrap_or(0) + usize::from(nests(&step));
        depths.push(depth);
        if depth > deepest.map_or(0, |(most, _)| most) {
            deepest = Some((depth, line));
        }
        if is_function(step.kind) {
            functions.push((function_name(tree, node), line, tree.last_line(node)));
        }
        let literal = ["string", "integer", "float", "number", "_literal"]
            .iter()
            .any(|kind| node.is_named() && step.kind.ends_with(kind));
        if literal || node.child_count() == 0 {
            walk.skip_children();
            let is_docstring = literal && step.parent_kind == "expression_statement";
            if !node.is_extra() && !is_docstring && !node.byte_range().is_empty() {
                if lines.last().is_none_or(|(last, _)| *last != line) {
                    lines.push((line, Vec::new()));
                }
                let last = lines.len() - 1;
                lines[last].1.push(if literal { step.kind } else { tree.text(node) });
            }
        }
    }
    let before = |line: usize| lines.partition_point(|(number, _)| *number < line);
    let functions = functions.into_iter().rev().map(|(name, line, last)| Longest {
        name: name.unwrap_or_default().to_owned(),
        line,
        lines: before(last + 1) - before(line),
    });
    let longest = functions.max_by_key(|function| function.lines);
    Measures { lines: lines.len(), longest, deepest, repeats: repeats(&lines) }
}

pub(super) fn is_function(kind: &str) -> bool {
    matches!(
        kind,
        "function_definition"
            | "function_declaration"
            | "method_declaration"
            | "method_definition"
            | "constructor_declaration"
    )
}

fn nests(step: &Step) -> bool {
    match step.kind {
        // `else if` goes no deeper than its `if`.
        "if_statement" => step.parent_kind != "else_clause" && step.field != "alternative",
        "for_statement"
        | "for_range_loop"
        | "enhanced_for_statement"
        | "for_in_statement"
        | "while_statement"
        | "do_statement"
        | "switch_statement"
        | "switch_expression"
        | "match_statement"
        | "try_statement"
        | "with_statement" => true,
        _ => false,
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

//! Extracts a program's comments and docstrings.

use tree_sitter::Node;

use super::tree::{Tree, Walk, parts};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comment {
    /// Where it starts, from 1.
    pub line: usize,
    /// Without its `#`, slashes or quotes. It keeps its line feeds, so lines can be counted.
    pub text: String,
    /// Whether it is a Python string used as a statement, anywhere in the file.
    pub docstring: bool,
}

/// In the order of the file.
pub fn comments(tree: &Tree) -> Vec<Comment> {
    let python = tree.grammar().is_python();
    let mut found = Vec::new();
    for step in Walk::new(tree.root()) {
        let (line, text) = (tree.line(step.node), tree.text(step.node));
        let comment =
            |(text, line)| Comment { line, text: without_markers(text), docstring: false };
        let is_block = text.starts_with("/*");
        match step.kind {
            "comment" | "block_comment" if is_block => found.push(comment((text, line))),
            // A long run of comment lines is one node.
            "comment" | "line_comment" => {
                let lines = text.lines().map(str::trim_start).zip(line..);
                found.extend(lines.filter(|(text, _)| !text.is_empty()).map(comment));
            }
            "expression_statement" if python => {
                let text = bare_string(tree, step.node);
                found.extend(text.map(|text| Comment { line, text, docstring: true }));
            }
            _ => {}
        }
    }
    found
}

fn without_markers(comment: &str) -> String {
    match comment.strip_prefix("/*") {
        Some(block) => block.trim_end_matches('/').trim_matches('*').to_owned(),
        None => comment.trim_start_matches(['#', '/']).trim().to_owned(),
    }
}

/// The text of a Python statement that is only a string.
pub(super) fn bare_string(tree: &Tree, statement: Node) -> Option<String> {
    match parts(statement)[..] {
        [value] if statement.kind() == "expression_statement" => string_text(tree, value),
        _ => None,
    }
}

/// The text between the quotes of a Python string literal; `None` for any other expression.
pub(super) fn string_text(tree: &Tree, mut value: Node) -> Option<String> {
    while value.kind() == "parenthesized_expression" {
        value = *parts(value).first()?;
    }
    let strings = match value.kind() {
        "string" => vec![value],
        "concatenated_string" => parts(value),
        _ => return None,
    };
    let mut text = String::new();
    for piece in strings.into_iter().flat_map(parts) {
        match piece.kind() {
            "string_content" => text.push_str(tree.text(piece)),
            "interpolation" => return None,
            _ if tree.text(piece) == "`" => return None,
            _ => {}
        }
    }
    Some(text)
}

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
    /// How far its first line is indented. The spaces after a line comment's marker count, and
    /// the column of a docstring.
    pub indent: usize,
    pub follows: Follows,
    /// Whether there is no code before it, except imports.
    pub in_header: bool,
}

/// What comes just before a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follows {
    /// The line above, in the same run of line comments.
    Text,
    /// A blank line, a row of markers, or the end of a separate comment.
    Gap,
    Code,
}

/// The nodes that may come before or between the comments at the top of a file.
const HEADER_NODES: [&str; 12] = [
    "comment",
    "block_comment",
    "line_comment",
    "hash_bang_line",
    "import_statement",
    "import_from_statement",
    "future_import_statement",
    "import_declaration",
    "package_declaration",
    "preproc_include",
    "using_declaration",
    ";",
];

/// In the order of the file.
pub fn comments(tree: &Tree) -> Vec<Comment> {
    let (python, source) = (tree.grammar().is_python(), tree.source());
    let mut found = Vec::new();
    let (mut in_header, mut end, mut continues) = (true, 0, false);
    for step in Walk::new(tree.root()) {
        let (start, text) = (step.node.start_byte(), tree.text(step.node));
        let before = || source.get(..start).and_then(|it| it.rsplit('\n').next()).unwrap_or("");
        let docstring = match step.kind {
            "expression_statement" if python => bare_string(tree, step.node),
            // A syntax error nearby can leave a docstring outside any statement.
            "string" if python && step.parent_kind == "ERROR" && is_triple_quoted(text) => {
                string_text(tree, step.node).filter(|_| before().trim().is_empty())
            }
            _ => None,
        };
        in_header &= step.depth != 1 || docstring.is_some() || HEADER_NODES.contains(&step.kind);
        if docstring.is_none() && !matches!(step.kind, "comment" | "block_comment" | "line_comment")
        {
            continue;
        }
        let is_line = docstring.is_none() && !text.starts_with("/*");
        let mut follows = match source.get(end..start).unwrap_or_default() {
            between if !between.trim_start().is_empty() => Follows::Code,
            between if is_line && continues && between.matches('\n').count() < 2 => Follows::Text,
            _ => Follows::Gap,
        };
        (end, continues) = (step.node.end_byte(), is_line);
        let line = tree.line(step.node);
        if !is_line {
            let is_docstring = docstring.is_some();
            let indent = if is_docstring { step.node.start_position().column } else { 0 };
            let text = docstring.unwrap_or_else(|| without_markers(text));
            found.push(Comment { line, text, docstring: is_docstring, indent, follows, in_header });
            continue;
        }
        // A long run of comment lines is one node.
        for (written, line) in text.lines().map(str::trim_start).zip(line..) {
            if written.is_empty() {
                follows = Follows::Gap;
                continue;
            }
            let spaces = written.trim_start_matches(['#', '/']).chars();
            let indent = spaces.take_while(|c| c.is_whitespace()).count();
            let text = without_markers(written);
            continues = !text.is_empty() || written.trim_end().len() < "###".len();
            found.push(Comment { line, text, docstring: false, indent, follows, in_header });
            follows = if continues { Follows::Text } else { Follows::Gap };
        }
    }
    found
}

fn is_triple_quoted(string: &str) -> bool {
    string.ends_with("\"\"\"") || string.ends_with("'''")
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

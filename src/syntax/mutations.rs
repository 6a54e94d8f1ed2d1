//! Finds the small edits that put a bug in a program, for mutation testing.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use super::tree::{Tree, parts};

/// Subtrees that never run, or that only reserve memory.
const SKIPPED: [&str; 7] = [
    "type",
    "array_declarator",
    "import_statement",
    "import_from_statement",
    "future_import_statement",
    "preproc_include",
    "assert_statement",
];

const OPERATIONS: [&str; 9] = [
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "augmented_assignment",
    "binary_expression",
    "assignment_expression",
    "augmented_assignment_expression",
    "update_expression",
    "unary_operator",
];

const NUMBERS: [&str; 6] = [
    "integer",
    "float",
    "number_literal",
    "decimal_integer_literal",
    "decimal_floating_point_literal",
    "number",
];

/// An edit that replaces one node's text.
#[derive(Clone)]
pub struct Mutation {
    pub span: Range<usize>,
    pub replacement: String,
}

/// Every mutation of a file, in source order, with the name of the innermost function around it.
pub fn mutations(tree: &Tree) -> Vec<(Mutation, Option<String>)> {
    let (mut found, mut seen, mut skip_until) = (Vec::new(), HashSet::new(), 0);
    for node in tree.nodes() {
        if node.is_named() && SKIPPED.contains(&node.kind()) {
            skip_until = skip_until.max(node.end_byte());
        }
        if node.start_byte() < skip_until {
            continue;
        }
        for replacement in replacements(tree, node) {
            let span = node.byte_range();
            if seen.insert((span.clone(), replacement.clone())) {
                found.push((Mutation { span, replacement }, function_name(tree, node)));
            }
        }
    }
    found
}

/// The statements of a notebook's cell that are there to show a value: a last expression, and
/// calls of `print` and `display` outside any block.
pub fn displays(tree: &Tree) -> Vec<Range<usize>> {
    let statements = parts(tree.root());
    let shows = |statement: &&Node| {
        let value = statement.named_child(0).filter(|_| statement.kind() == "expression_statement");
        value.is_some_and(|value| {
            let callee = value.child_by_field_name("function").map(|it| tree.text(it));
            matches!(callee, Some("print" | "display"))
                || statements.last() == Some(statement) && !value.kind().ends_with("assignment")
        })
    };
    statements.iter().filter(shows).map(Node::byte_range).collect()
}

fn replacements(tree: &Tree, node: Node) -> Vec<String> {
    let Some(parent) = node.parent() else { return Vec::new() };
    let python = tree.grammar().is_python();
    let text = tree.text(node);
    let is_field = |name| parent.child_by_field_name(name) == Some(node);
    let is_operator = !node.is_named() && OPERATIONS.contains(&parent.kind());
    let mut found: Vec<String> = match node.kind() {
        kind if is_operator => owned(operators(kind, python)),
        kind if NUMBERS.contains(&kind) => neighbours(text),
        "true" | "false" if node.is_named() => owned(opposite(text)),
        "identifier" if is_field("function") => owned(opposite(text)),
        "string" | "string_literal" if parent.kind() == "comparison_operator" => misspelt(text),
        "identifier" | "string" | "string_literal" if parent.kind() == "return_statement" => {
            other_result(tree, node).into_iter().collect()
        }
        "not_operator" => owned(&[text["not".len()..].trim_start()]),
        "unary_expression" if text.starts_with('!') => owned(&[&text[1..]]),
        _ if can_be_dropped(node, parent) => owned(&[if python { "pass" } else { ";" }]),
        _ => Vec::new(),
    };
    if python && is_end_of_range(tree, node, parent) {
        found.push(format!("{text} - 1"));
    }
    if is_field("condition") && is_bare_condition(node) {
        found.push(match python {
            true => format!("not {text}"),
            false if text.starts_with('(') => format!("(!{text})"),
            false => format!("!({text})"),
        });
    }
    found
}

/// A comparison gets an off-by-one version and its negation.
fn operators(operator: &str, python: bool) -> &'static [&'static str] {
    match operator {
        "+" => &["-"],
        "-" | "*" => &["+"],
        "/" | "//" | "**" => &["*"],
        "%" if python => &["//"],
        "%" => &["/"],
        "<" => &["<=", ">="],
        "<=" => &["<", ">"],
        ">" => &[">=", "<="],
        ">=" => &[">", "<"],
        "==" => &["!="],
        "!=" | "<>" => &["=="],
        "===" => &["!=="],
        "!==" => &["==="],
        "in" if python => &["not in"],
        "not in" => &["in"],
        "is" => &["is not"],
        "is not" => &["is"],
        "and" => &["or"],
        "or" => &["and"],
        "&&" => &["||"],
        "||" => &["&&"],
        "<<" => &[">>"],
        ">>" => &["<<"],
        "&" => &["|"],
        "|" | "^" => &["&"],
        "+=" => &["-="],
        "-=" | "*=" => &["+="],
        "/=" | "//=" | "%=" => &["*="],
        "++" => &["--"],
        "--" => &["++"],
        _ => &[],
    }
}

fn opposite(word: &str) -> &'static [&'static str] {
    match word {
        "True" => &["False"],
        "False" => &["True"],
        "true" => &["false"],
        "false" => &["true"],
        "min" => &["max"],
        "max" => &["min"],
        "any" => &["all"],
        "all" => &["any"],
        "sorted" => &["list"],
        _ => &[],
    }
}

fn neighbours(literal: &str) -> Vec<String> {
    let octal = literal.len() > 1 && literal.starts_with('0');
    match literal.parse::<i64>().map(i128::from) {
        Ok(0) if !octal => owned(&["1"]),
        Ok(number) if !octal => vec![(number + 1).to_string(), (number - 1).to_string()],
        Ok(_) => Vec::new(),
        Err(_) => literal.parse::<f64>().iter().map(|it| format!("{:?}", it + 1.0)).collect(),
    }
}

/// A string literal with an extra letter.
fn misspelt(literal: &str) -> Vec<String> {
    let word = literal.trim_end_matches(['"', '\'']);
    vec![format!("{word}x{}", &literal[word.len()..])]
}

/// Another name or string that the same function returns.
fn other_result(tree: &Tree, result: Node) -> Option<String> {
    let function = enclosing_function(result)?;
    let is_other = |node: &Node| {
        node.kind() == result.kind()
            && node.parent().is_some_and(|parent| parent.kind() == "return_statement")
            && enclosing_function(*node) == Some(function)
            && tree.text(*node) != tree.text(result)
    };
    tree.nodes().find(is_other).map(|other| tree.text(other).to_owned())
}

/// Dropping a Python assignment mostly gives a `NameError`, which any case would catch, so
/// that is done only inside a branch or a loop.
fn can_be_dropped(node: Node, parent: Node) -> bool {
    match (node.kind(), node.named_child(0).map(|child| child.kind())) {
        ("break_statement" | "continue_statement" | "print_statement", _) => true,
        ("expression_statement", None | Some("string" | "ellipsis")) => false,
        ("expression_statement", Some("assignment")) => parent.parent().is_some_and(|owner| {
            !matches!(owner.kind(), "function_definition" | "class_definition")
        }),
        ("expression_statement", _) => true,
        _ => false,
    }
}

/// The bound in `range(stop)` or `range(start, stop)`, unless it has a literal to change.
fn is_end_of_range(tree: &Tree, node: Node, parent: Node) -> bool {
    let callee = || parent.parent()?.child_by_field_name("function");
    matches!(node.kind(), "identifier" | "call" | "attribute")
        && parent.kind() == "argument_list"
        && callee().is_some_and(|callee| matches!(tree.text(callee), "range" | "xrange"))
        && parent.named_child(if parent.named_child_count() == 1 { 0 } else { 1 }) == Some(node)
}

/// A condition with no operator, which no other mutation would negate.
fn is_bare_condition(condition: Node) -> bool {
    let inner = match condition.kind() {
        "parenthesized_expression" | "condition_clause" => condition.named_child(0),
        _ => Some(condition),
    };
    inner.is_some_and(|node| {
        matches!(node.kind(), "identifier" | "call" | "call_expression" | "method_invocation")
    })
}

fn enclosing_function(node: Node) -> Option<Node> {
    let kinds = ["function_definition", "function_declaration", "method_declaration"];
    let mut ancestors = std::iter::successors(node.parent(), Node::parent);
    ancestors.find(|ancestor| kinds.contains(&ancestor.kind()))
}

fn function_name(tree: &Tree, node: Node) -> Option<String> {
    let function = enclosing_function(node)?;
    // C wraps a function's name in one declarator for its parameters and one for each `*`.
    let declarators =
        std::iter::successors(Some(function), |outer| outer.child_by_field_name("declarator"));
    let name = function.child_by_field_name("name").or(declarators.skip(1).last())?;
    Some(tree.text(name).to_owned())
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

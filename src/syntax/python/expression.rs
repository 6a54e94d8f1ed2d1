//! Reads single expressions: the path that one names, and what it may evaluate to.

use tree_sitter::Node;
use unicode_normalization::UnicodeNormalization;

use super::module::{Alias, Argument, Path, Place, Position, Root};
use crate::syntax::comments::string_text;
use crate::syntax::outline::package;
use crate::syntax::tree::{Tree, Walk, parts};
use crate::syntax::work;

/// A name as Python compares it: full-width `ｍａｘ` is `max`.
pub(super) fn ident(name: &str) -> String {
    work::scan(name);
    if name.is_ascii() { name.to_owned() } else { name.nfkc().collect() }
}

pub(super) fn position(tree: &Tree, node: Node) -> Position {
    (tree.line(node), node.start_position().column)
}

pub(super) fn field_name(tree: &Tree, node: Node, field: &str) -> Option<String> {
    node.child_by_field_name(field).map(|name| ident(tree.text(name)))
}

pub(super) fn arguments(call: Node) -> Vec<Node> {
    let Some(list) = call.child_by_field_name("arguments") else { return Vec::new() };
    if list.kind() == "argument_list" { parts(list) } else { vec![list] }
}

/// The last component of the called name.
pub(super) fn callee(tree: &Tree, call: Node) -> Option<String> {
    let function = call.child_by_field_name("function")?;
    match function.kind() {
        "identifier" => Some(ident(tree.text(function))),
        "attribute" => field_name(tree, function, "attribute"),
        _ => None,
    }
}

/// The object and the attribute of `a.b`, or of `getattr(a, "b")`.
pub(super) fn access<'t>(tree: &Tree, node: Node<'t>) -> Option<(Node<'t>, String)> {
    match node.kind() {
        "attribute" => {
            Some((node.child_by_field_name("object")?, field_name(tree, node, "attribute")?))
        }
        "call" if callee(tree, node)? == "getattr" => match arguments(node)[..] {
            [object, name, ..] => Some((object, ident(&string_text(tree, name)?))),
            _ => None,
        },
        _ => None,
    }
}

/// An expression as a path, with the nodes from it down to its root.
pub(super) fn path<'t>(tree: &Tree, mut node: Node<'t>) -> (Path, Vec<Node<'t>>) {
    let (mut attributes, mut chain) = (Vec::new(), Vec::new());
    loop {
        work::spend(1);
        chain.push(node);
        if let Some((object, attribute)) = access(tree, node) {
            attributes.push(attribute);
            node = object;
        } else if node.kind() == "parenthesized_expression"
            && let [inner] = parts(node)[..]
        {
            node = inner;
        } else {
            attributes.reverse();
            return (Path { root: root(tree, node), attributes }, chain);
        }
    }
}

fn root(tree: &Tree, node: Node) -> Root {
    match node.kind() {
        "identifier" => Root::Name(ident(tree.text(node))),
        "lambda" => Root::Lambda(position(tree, node)),
        "string" | "list" | "dictionary" | "set" | "tuple" | "list_comprehension" => Root::Literal,
        "call" => match (callee(tree, node), argument(tree, node)) {
            (Some(name), Argument::Text(module)) if name == "import_module" => Root::Module(module),
            (Some(name), Argument::Text(module)) if name == "__import__" => {
                Root::Module(package(&module).to_owned())
            }
            (Some(name), _) => Root::Result(name),
            (None, _) => Root::Other,
        },
        _ => Root::Other,
    }
}

/// The argument that says what `eval`, `getattr` and similar functions will access.
pub(super) fn argument(tree: &Tree, call: Node) -> Argument {
    let index = if callee(tree, call).as_deref() == Some("getattr") { 1 } else { 0 };
    let Some(&given) = arguments(call).get(index) else { return Argument::Other };
    let given = match given.kind() {
        "keyword_argument" => given.child_by_field_name("value").unwrap_or(given),
        _ => given,
    };
    match string_text(tree, given) {
        Some(text) => Argument::Text(text),
        None => input_variables(tree, given).map_or(Argument::Other, Argument::Input),
    }
}

/// The variables of an expression that is otherwise only user input and punctuation.
pub(super) fn input_variables(tree: &Tree, expression: Node) -> Option<Vec<String>> {
    const MAX_NODES: usize = 64;
    let mut variables = Vec::new();
    let mut walk = Walk::new(expression);
    for _ in 0..MAX_NODES {
        let Some(step) = walk.next() else { return Some(variables) };
        let reads_input = |name: String| matches!(&*name, "input" | "raw_input" | "readline");
        match step.kind {
            "call" if callee(tree, step.node).is_some_and(reads_input) => walk.skip_children(),
            "identifier" if step.field != "attribute" => {
                variables.push(ident(tree.text(step.node)));
            }
            "string_content" if tree.text(step.node).contains(char::is_alphabetic) => return None,
            _ => {}
        }
    }
    None
}

/// The paths that an expression may evaluate to or contain, and whether each is inside a call.
pub(super) fn aliases(tree: &Tree, expression: Node, place: Place) -> Vec<Alias> {
    let mut found = Vec::new();
    let mut pending = vec![(expression, false)];
    while let Some((node, through_call)) = pending.pop() {
        let (path, _) = path(tree, node);
        let direct = matches!(path.root, Root::Name(_) | Root::Module(_) | Root::Lambda(_));
        let inner = match node.kind() {
            _ if direct || !path.attributes.is_empty() => Vec::new(),
            "call" => {
                pending.extend(arguments(node).into_iter().map(|given| (given, true)));
                Vec::new()
            }
            "pair" | "keyword_argument" | "subscript" | "named_expression" => {
                Vec::from_iter(node.child_by_field_name("value"))
            }
            "assignment" => Vec::from_iter(node.child_by_field_name("right")),
            "conditional_expression" => parts(node).into_iter().step_by(2).collect(),
            "tuple"
            | "list"
            | "set"
            | "dictionary"
            | "expression_list"
            | "boolean_operator"
            | "parenthesized_expression" => parts(node),
            _ => Vec::new(),
        };
        pending.extend(inner.into_iter().map(|part| (part, through_call)));
        if direct || !path.attributes.is_empty() || matches!(path.root, Root::Result(_)) {
            let place = Place { at: position(tree, node), ..place };
            found.push(Alias { path, place, through_call });
        }
    }
    found
}

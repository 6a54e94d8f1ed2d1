//! The classes, functions, decorators and calls of a Python file, with their constant arguments.

use std::collections::HashMap;

use tree_sitter::Node;

use super::tree::{Tree, children};
use crate::model::Points;

/// How many operators and names are followed to find a constant's value.
const MAX_DEPTH: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(Points),
    Text(String),
    /// The source of any other expression.
    Other(String),
}

/// A call or a decorator.
#[derive(Clone, Debug)]
pub struct Call {
    /// As written, with its dots.
    pub callee: String,
    /// Each with its keyword, if it has one.
    pub arguments: Vec<(Option<String>, Value)>,
    pub line: usize,
}

impl Call {
    /// The callee after its last dot.
    pub fn name(&self) -> &str {
        self.callee.rsplit('.').next().unwrap_or_default()
    }

    pub fn argument(&self, position: usize, keyword: &str) -> Option<&Value> {
        let named = self.arguments.iter().find(|(name, _)| name.as_deref() == Some(keyword));
        named.or(self.arguments.get(position).filter(|it| it.0.is_none())).map(|it| &it.1)
    }
}

/// A function, or a class with its methods.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    pub line: usize,
    /// The outermost first.
    pub decorators: Vec<Call>,
    pub is_class: bool,
    /// The base classes, each without its module.
    pub bases: Vec<String>,
    pub methods: Vec<Declaration>,
}

#[derive(Debug, Default)]
pub struct Module {
    /// Those at the top level, in order. A name may be declared more than once.
    pub declarations: Vec<Declaration>,
    /// All calls, including decorators that have arguments.
    pub calls: Vec<Call>,
}

pub fn read(tree: &Tree) -> Module {
    let mut constants = HashMap::new();
    for node in tree.nodes().filter(|it| it.kind().ends_with("assignment")) {
        if let Some(name) = node.child_by_field_name("left") {
            let value = node.child_by_field_name("right").filter(|_| node.kind() == "assignment");
            constants.entry(tree.text(name)).and_modify(|it| *it = None).or_insert(value);
        }
    }
    let reader = Reader { tree, constants };
    let calls = tree.nodes().filter(|node| node.kind() == "call").map(|node| reader.call(node));
    Module { calls: calls.collect(), declarations: reader.declarations(tree.root(), true) }
}

struct Reader<'t> {
    tree: &'t Tree,
    /// The value of each name. One that is assigned more than once has none.
    constants: HashMap<&'t str, Option<Node<'t>>>,
}

impl Reader<'_> {
    fn declarations(&self, block: Node, with_methods: bool) -> Vec<Declaration> {
        let declaration = |outer: Node| {
            let node = outer.child_by_field_name("definition").unwrap_or(outer);
            let is_class = node.kind() == "class_definition";
            let name = node
                .child_by_field_name("name")
                .filter(|_| node.kind().ends_with("_definition"))?;
            let decorators = children(outer).into_iter().filter(|it| it.kind() == "decorator");
            let bases = node.child_by_field_name("superclasses").map(parts).unwrap_or_default();
            let base = |node| self.tree.text(node).rsplit('.').next().map(String::from);
            let body = node.child_by_field_name("body").filter(|_| is_class && with_methods);
            Some(Declaration {
                name: self.tree.text(name).to_owned(),
                line: self.tree.line(node),
                decorators: decorators
                    .filter_map(|it| Some(self.call(it.named_child(0)?)))
                    .collect(),
                is_class,
                bases: bases.into_iter().filter_map(base).collect(),
                methods: body.map(|body| self.declarations(body, false)).unwrap_or_default(),
            })
        };
        children(block).into_iter().filter_map(declaration).collect()
    }

    fn call(&self, node: Node) -> Call {
        let argument = |node: Node| match node.kind() {
            "keyword_argument" => (
                node.child_by_field_name("name").map(|name| self.tree.text(name).to_owned()),
                self.value(node.child_by_field_name("value").unwrap_or(node), MAX_DEPTH),
            ),
            _ => (None, self.value(node, MAX_DEPTH)),
        };
        let arguments = node.child_by_field_name("arguments").map(parts).unwrap_or_default();
        let callee = node.child_by_field_name("function").unwrap_or(node);
        Call {
            callee: self.tree.text(callee).to_owned(),
            arguments: arguments.into_iter().map(argument).collect(),
            line: self.tree.line(node),
        }
    }

    fn value(&self, node: Node, depth: usize) -> Value {
        let excerpt = || Value::Other(self.tree.text(node).chars().take(80).collect());
        self.constant(node, depth).unwrap_or_else(excerpt)
    }

    fn constant(&self, node: Node, depth: usize) -> Option<Value> {
        let (depth, text) = (depth.checked_sub(1)?, self.tree.text(node));
        let number = |field| match self.constant(node.child_by_field_name(field)?, depth)? {
            Value::Number(number) => Some(number),
            _ => None,
        };
        let operator = node.child_by_field_name("operator").map(|it| self.tree.text(it));
        Some(Value::Number(match (node.kind(), operator) {
            ("identifier", _) => return self.constant((*self.constants.get(text)?)?, depth),
            ("parenthesized_expression", _) => return self.constant(*parts(node).first()?, depth),
            ("string", _) if text.starts_with(['"', '\'', 'r']) && !text.contains('\\') => {
                let text = text.trim_start_matches('r').trim_matches(['"', '\'']);
                return Some(Value::Text(text.to_owned()));
            }
            ("integer" | "float", _) => text.parse().ok()?,
            ("unary_operator", Some("-")) => -number("argument")?,
            ("binary_operator", Some("+")) => number("left")? + &number("right")?,
            ("binary_operator", Some("-")) => number("left")? - &number("right")?,
            ("binary_operator", Some("*")) => number("left")? * &number("right")?,
            ("binary_operator", Some("/")) => {
                number("left")? / &number("right").filter(|it| !it.is_zero())?
            }
            _ => return None,
        }))
    }
}

/// The children that are neither punctuation nor comments.
fn parts(node: Node) -> Vec<Node> {
    children(node).into_iter().filter(|it| it.is_named() && !it.is_extra()).collect()
}

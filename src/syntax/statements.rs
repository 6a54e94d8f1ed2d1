//! The top-level statements of Python code, each with the global names that it uses.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::grammar::Grammar;
use super::tree::{Step, Tree, Walk, parts};

const SCOPES: &str = "function_definition class_definition lambda list_comprehension \
    set_comprehension dictionary_comprehension generator_expression";
const PATTERNS: [&str; 4] = ["pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"];
const PREDICATES: &str = "all any bool callable hasattr isinstance issubclass isclose allclose \
    array_equal equals startswith endswith issubset issuperset";
const PROCEDURES: &str = "ok_ eq_ show seed";

#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub text: String,
    /// Counted from 1.
    pub first_line: usize,
    pub last_line: usize,
    pub form: Form,
    /// `*` stands for the names of a wildcard import.
    pub binds: BTreeSet<String>,
    /// The names that it needs from earlier statements.
    pub reads: BTreeSet<String>,
    /// The names whose methods it calls, or to whose parts it assigns.
    pub changes: BTreeSet<String>,
    /// The top-level modules that it imports, at any depth.
    pub imports: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Form {
    Import,
    Assert,
    /// To one name, with the source of the value.
    Assignment(String, String),
    Function(Function),
    Expression(Gives),
    Try,
    #[default]
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<String>,
    /// Its source without the decorators.
    pub definition: String,
    /// The name of its first decorator, and the source of each keyword argument of that.
    pub decorator: Option<(String, Vec<(String, String)>)>,
}

/// What the source shows of an expression's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    Nothing,
    Truth,
    /// It prints, or it is a string or a container.
    Text,
    Unknown,
}

/// `None` if the code has a syntax error.
pub fn statements(code: &str) -> Option<Vec<Statement>> {
    let tree = Tree::new(Grammar::Python, code.as_bytes()).ok()?;
    let all = parts(tree.root()).into_iter().map(|node| statement(&tree, node));
    tree.first_error().is_none().then(|| all.collect())
}

pub fn is_standard_module(name: &str) -> bool {
    Grammar::Python.is_standard(name)
}

fn statement(tree: &Tree, top: Node) -> Statement {
    let mut found = Statement {
        text: tree.text(top).trim_end().to_owned(),
        first_line: tree.line(top),
        last_line: tree.last_line(top),
        form: form(tree, top),
        ..Statement::default()
    };
    // Each global name with the offset from which it is bound, and each read with its offset.
    let (mut bound, mut reads, mut locals) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut walk = Walk::new(top);
    while let Some(step) = walk.next() {
        let is_own_name = step.field == "name" && step.parent_kind.ends_with("_definition");
        let is_scope = |it: &Step| SCOPES.split(' ').any(|kind| kind == it.kind);
        let is_nested = walk.ancestors().skip(usize::from(is_own_name)).any(is_scope);
        let mut bind = |name: &str, from: usize| match is_nested {
            true => drop(locals.insert(name.to_owned())),
            false => bound.push((name.to_owned(), from)),
        };
        if is_import(step.kind) {
            let (modules, names) = imported(tree, step.node);
            found.imports.extend(modules);
            names.iter().for_each(|name| bind(name, step.node.end_byte()));
            walk.skip_children();
        } else if step.kind == "identifier" && !is_label(&step) {
            let (name, at) = (tree.text(step.node), step.node.start_byte());
            match bound_from(&step, &walk) {
                Some(from) => bind(name, from),
                None => reads.push((name, at)),
            }
            if step.field == "left" && step.parent_kind == "augmented_assignment" {
                bind(name, usize::MAX);
            }
        } else if !is_nested && is_change(tree, &step) {
            found.changes.extend(root_name(tree, step.node));
        }
    }
    let is_free = |&(name, at): &(&str, usize)| {
        !locals.contains(name) && !bound.iter().any(|it| it.0 == name && it.1 <= at)
    };
    found.reads = reads.into_iter().filter(is_free).map(|it| it.0.to_owned()).collect();
    found.binds = bound.into_iter().map(|it| it.0).collect();
    found
}

fn is_import(kind: &str) -> bool {
    matches!(kind, "import_statement" | "import_from_statement")
}

/// Whether the identifier names an attribute or a keyword argument.
fn is_label(step: &Step) -> bool {
    matches!(
        (step.parent_kind, step.field),
        ("attribute", "attribute") | ("keyword_argument", "name")
    )
}

/// If the identifier is a target, the offset from which it has its value.
fn bound_from(step: &Step, walk: &Walk) -> Option<usize> {
    let mut chain = [step]
        .into_iter()
        .chain(walk.ancestors())
        .skip_while(|it| PATTERNS.contains(&it.parent_kind));
    let (target, parent) = (chain.next()?, chain.next()?);
    match (parent.kind, target.field) {
        ("assignment", "left") | ("named_expression", "name") => Some(parent.node.end_byte()),
        ("for_statement" | "for_in_clause", "left")
        | ("function_definition" | "class_definition", "name")
        | ("default_parameter" | "typed_default_parameter", "name")
        | ("parameters" | "lambda_parameters" | "typed_parameter", "")
        | ("as_pattern_target" | "dictionary_splat_pattern", _) => Some(target.node.end_byte()),
        _ => None,
    }
}

fn is_change(tree: &Tree, step: &Step) -> bool {
    match (step.kind, step.field) {
        ("attribute", "function") => !field(tree, step.node, "attribute").starts_with("assert"),
        ("attribute" | "subscript", "left") => step.parent_kind.ends_with("assignment"),
        _ => false,
    }
}

/// `a` in `a.b[0].c`.
fn root_name(tree: &Tree, mut node: Node) -> Option<String> {
    while node.kind() != "identifier" {
        node = node.child_by_field_name("object").or(node.child_by_field_name("value"))?;
    }
    Some(tree.text(node).to_owned())
}

fn field<'t>(tree: &'t Tree, node: Node, name: &str) -> &'t str {
    node.child_by_field_name(name).map_or("", |child| tree.text(child))
}

/// The top-level modules of an import, and the names that it binds.
fn imported(tree: &Tree, node: Node) -> (Vec<String>, Vec<String>) {
    let top = |dotted: &str| dotted.split('.').next().unwrap_or_default().trim().to_owned();
    let from = node.child_by_field_name("module_name");
    let (mut modules, mut names) = (Vec::from_iter(from.map(|it| top(tree.text(it)))), Vec::new());
    for part in parts(node).into_iter().filter(|part| Some(*part) != from) {
        modules.extend(from.is_none().then(|| top(tree.text(part.child(0).unwrap_or(part)))));
        names.push(top(tree.text(part.child_by_field_name("alias").unwrap_or(part))));
    }
    modules.retain(|module| !module.is_empty());
    (modules, names)
}

fn form(tree: &Tree, node: Node) -> Form {
    match (node.kind(), &parts(node)[..]) {
        (kind, _) if is_import(kind) => Form::Import,
        ("try_statement", _) => Form::Try,
        ("assert_statement", _) => Form::Assert,
        ("function_definition", _) => function(tree, node, None),
        ("decorated_definition", [first, .., last]) if last.kind() == "function_definition" => {
            function(tree, *last, parts(*first).pop())
        }
        ("expression_statement", [only]) => match only.kind() {
            "assignment" => {
                let [name, value] = ["left", "right"].map(|it| field(tree, *only, it).to_owned());
                Form::Assignment(name, value)
            }
            "augmented_assignment" => Form::Other,
            _ => Form::Expression(gives(tree, *only)),
        },
        ("expression_statement", _) => Form::Expression(Gives::Text),
        _ => Form::Other,
    }
}

fn function(tree: &Tree, node: Node, decorator: Option<Node>) -> Form {
    let inside = |node: Node<'_>, name| -> Vec<(String, String)> {
        let list = node.child_by_field_name(name).map(parts).unwrap_or_default();
        let pair = |it: Node| {
            let name = tree.text(it.named_child(0).unwrap_or(it));
            (name.to_owned(), field(tree, it, "value").to_owned())
        };
        let is_named = |it: &Node| !it.kind().contains("splat") && !it.kind().contains("separator");
        list.into_iter().filter(is_named).map(pair).collect()
    };
    Form::Function(Function {
        name: field(tree, node, "name").to_owned(),
        parameters: inside(node, "parameters").into_iter().map(|it| it.0).collect(),
        definition: tree.text(node).trim_end().to_owned(),
        decorator: decorator
            .map(|call| (field(tree, call, "function").to_owned(), inside(call, "arguments"))),
    })
}

fn gives(tree: &Tree, mut node: Node) -> Gives {
    while matches!(node.kind(), "parenthesized_expression" | "boolean_operator") {
        let Some(last) = parts(node).pop() else { break };
        node = last;
    }
    match node.kind() {
        "none" => Gives::Nothing,
        "true" | "false" | "comparison_operator" | "not_operator" => Gives::Truth,
        "string" | "concatenated_string" | "list" | "tuple" | "set" | "dictionary" => Gives::Text,
        "call" => match field(tree, node, "function").rsplit('.').next().unwrap_or_default() {
            "print" | "display" | "str" | "repr" => Gives::Text,
            name if PREDICATES.split(' ').any(|it| it == name) => Gives::Truth,
            name if PROCEDURES.split(' ').any(|it| it == name) => Gives::Nothing,
            name if name.starts_with("assert") => Gives::Nothing,
            _ => Gives::Unknown,
        },
        _ => Gives::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_global_names_are_listed() {
        for (code, expected) in [
            ("a, (b, *c) = a + d.e", "a b c | a d | "),
            ("for i in r:\n    s += f(i, key=k)", "i s | f k r s | "),
            ("def f(a, b=c, *d):\n    e = a\n    return f(e, g)", "f | c g | "),
            ("assert s.pop() == [i for i in t]", " | s t | s"),
            ("a[0].b = 1", " | a | a"),
            ("with o(p) as f:\n    f.read()", "f | o p | f"),
            ("import a.b, c as d", "a d |  | "),
            ("from a.b import *", "* |  | "),
        ] {
            let Statement { binds, reads, changes, .. } = statements(code).unwrap().remove(0);
            let found = [binds, reads, changes].map(|names| Vec::from_iter(names).join(" "));
            assert_eq!(found.join(" | "), expected, "{code}");
        }
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn a_statement_lies_on_its_lines(code in "(a|é|=|\\(|\\)|\n| |;|#|'|def f\\(\\):|import |@){0,12}") {
            for it in statements(&code).unwrap_or_default() {
                let lines = &Vec::from_iter(code.split('\n'))[it.first_line - 1..it.last_line];
                prop_assert!(lines.join("\n").contains(&it.text));
            }
        }
    }
}

//! One walk over a Python tree that records its scopes, constructs and mentions of names.

use std::collections::HashSet;

use tree_sitter::Node;

use super::expression::{self, access, field_name, position};
use super::module::{Argument, Mention, Module, Path, Place, Root, Scope, ScopeKind, Value};
use crate::syntax::comments::bare_string;
use crate::syntax::outline::{Function, Gap, Kind};
use crate::syntax::tree::{Step, Tree, parts, walk_with};
use crate::syntax::{Construct, Grammar, work};

/// The state that applies to a node, and that its descendants inherit.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub scope: usize,
    pub owner: Option<usize>,
    pub in_loop: bool,
    /// Below an `if`, `try` or loop of this scope.
    pub conditional: bool,
    /// The scope that the node's body will have.
    pub inner: Option<usize>,
}

pub(super) struct Collector<'a> {
    pub module: &'a mut Module,
    pub tree: &'a Tree,
    /// The ids of nodes that are already handled, and so are not separate mentions.
    pub handled: HashSet<usize>,
    /// In `a = b = value`: the id of the inner assignment, which has the same value.
    pub chained: Option<(usize, Value)>,
}

pub(super) fn add(module: &mut Module, tree: &Tree) {
    let mut collector = Collector { module, tree, handled: HashSet::new(), chained: None };
    walk_with(tree, |step, context: &mut Context| {
        if let Some(inner) = context.inner.take().filter(|_| step.field == "body") {
            *context = Context { scope: inner, owner: context.owner, ..Context::default() };
        }
        if step.node.is_error() || step.node.is_missing() {
            collector.note(*context, step.node, Kind::Gap(Gap::SyntaxError));
            let outline = &mut collector.module.outline;
            if !outline.cells.0.is_empty() {
                let lines = tree.line(step.node)..=tree.last_line(step.node);
                outline.garbled.extend(lines.inspect(|_| work::spend(1)));
            }
        }
        step.node.is_named() && collector.visit(step, context)
    });
}

/// The line of the string that opens a module or a function's body.
pub(super) fn docstring(tree: &Tree, body: Node) -> Option<usize> {
    let first = body.named_children(&mut body.walk()).find(|node| !node.is_extra())?;
    let prefix = tree.text(first).split(['"', '\'']).next().unwrap_or_default();
    let plain = !prefix.contains(['f', 'F'])
        && (tree.grammar() == Grammar::Python2 || !prefix.contains(['b', 'B']));
    (plain && !bare_string(tree, first)?.trim().is_empty()).then(|| tree.line(first))
}

impl Collector<'_> {
    /// Returns whether to visit the node's children.
    fn visit(&mut self, step: &Step, context: &mut Context) -> bool {
        let node = step.node;
        if let Some(construct) = Construct::of_node(step.kind) {
            self.note(*context, node, Kind::Construct(construct));
        }
        match step.kind {
            "type" | "comment" | "dotted_name" => return false,
            "import_statement" | "import_from_statement" | "future_import_statement" => {
                self.import(node, *context);
                return false;
            }
            "global_statement" | "nonlocal_statement" => {
                self.declare_outer(node, *context);
                return false;
            }
            "function_definition" | "lambda" => self.function(node, context),
            "class_definition" => self.class(node, context),
            "list_comprehension" if self.tree.grammar() == Grammar::Python2 => {}
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => {
                context.scope = self.open(ScopeKind::Comprehension, context.scope);
            }
            "for_statement" | "while_statement" => {
                (context.in_loop, context.conditional) = (true, true);
            }
            "if_statement" | "try_statement" | "match_statement" => context.conditional = true,
            "print_statement" => self.statement_call("print", node, *context),
            "exec_statement" => self.statement_call("exec", node, *context),
            "string" => self.string(node, *context),
            "call" => self.call(node, *context),
            "identifier" if matches!(step.field, "name" | "attribute") => {}
            // `type(x) == list` compares with a type, and does not use it.
            "identifier" if step.parent_kind == "comparison_operator" => {}
            "identifier" | "attribute" => self.mention(node, None, *context),
            _ => {}
        }
        self.bind_targets(step, *context);
        true
    }

    pub fn note(&mut self, context: Context, node: Node, kind: Kind) {
        self.module.outline.add_fact(context.owner, self.tree.line(node), kind);
    }

    fn open(&mut self, kind: ScopeKind, parent: usize) -> usize {
        self.module.scopes.push(Scope { kind, parent: Some(parent), ..Scope::default() });
        self.module.scopes.len() - 1
    }

    fn function(&mut self, node: Node, context: &mut Context) {
        let name = field_name(self.tree, node, "name");
        let body = node.child_by_field_name("body").filter(|_| name.is_some());
        let class = match &self.module.scopes[context.scope].kind {
            ScopeKind::Class(class, _) => Some(class.clone()),
            _ => None,
        };
        let index = self.module.outline.add_function(Function {
            name: name.clone().unwrap_or_default(),
            class,
            line: self.tree.line(node),
            within: context.owner,
            docstring: body.and_then(|body| docstring(self.tree, body)),
            arity: None,
        });
        match name {
            Some(name) => self.bind(name, node, Value::Function(index), *context),
            None => drop(self.module.lambdas.insert(position(self.tree, node), index)),
        }
        let inner = self.open(ScopeKind::Function, context.scope);
        self.bind_parameters(node, inner, *context);
        (context.owner, context.inner) = (Some(index), Some(inner));
        // The grammar treats a body that is not indented as empty.
        if body.is_some_and(|body| body.named_child_count() == 0) {
            self.note(*context, node, Kind::Gap(Gap::SyntaxError));
        }
    }

    fn class(&mut self, node: Node, context: &mut Context) {
        let name = field_name(self.tree, node, "name").unwrap_or_default();
        let bases = node.child_by_field_name("superclasses").map(parts).unwrap_or_default();
        self.handled.extend(bases.iter().map(Node::id));
        let bases = bases.iter().map(|&base| expression::ident(self.tree.text(base))).collect();
        let inner = self.open(ScopeKind::Class(name.clone(), bases), context.scope);
        self.bind(name, node, Value::Class(inner), *context);
        context.inner = Some(inner);
    }

    fn call(&mut self, call: Node, context: Context) {
        if access(self.tree, call).is_some() {
            self.mention(call, None, context);
        }
        let first_unused = match expression::callee(self.tree, call).as_deref() {
            Some("help" | "print" | "getdoc") => 0,
            Some("isinstance" | "issubclass") => 1,
            _ => usize::MAX,
        };
        for given in expression::arguments(call).into_iter().skip(first_unused) {
            let names = if given.kind() == "tuple" { parts(given) } else { vec![given] };
            self.handled.extend(names.iter().filter(|n| n.kind() == "identifier").map(Node::id));
        }
        if let Some(function) = call.child_by_field_name("function") {
            self.mention(function, Some(expression::argument(self.tree, call)), context);
        }
    }

    fn mention(&mut self, node: Node, argument: Option<Argument>, context: Context) {
        if self.handled.contains(&node.id()) {
            return;
        }
        let (path, chain) = expression::path(self.tree, node);
        self.handled.extend(chain.iter().map(Node::id));
        // `table[key](x)` calls something that `table` holds.
        if let (Root::Other, [], Some(last)) = (&path.root, &path.attributes[..], chain.last())
            && let Some(table) = last.child_by_field_name("value")
            && matches!(table.kind(), "identifier" | "attribute")
        {
            return self.mention(table, argument, context);
        }
        let place = self.place(node, context);
        self.module.mentions.push(Mention { path, place, owner: context.owner, argument });
    }

    pub fn place(&self, node: Node, context: Context) -> Place {
        Place { scope: context.scope, at: position(self.tree, node), in_loop: context.in_loop }
    }

    /// Python 2's `print`, `exec` and backticks do the work of built-in functions.
    fn statement_call(&mut self, name: &str, node: Node, context: Context) {
        self.module.mentions.push(Mention {
            path: Path { root: Root::Module("builtins".into()), attributes: vec![name.into()] },
            place: self.place(node, context),
            owner: context.owner,
            argument: Some(Argument::Other),
        });
    }

    fn string(&mut self, node: Node, context: Context) {
        let text = self.tree.text(node);
        work::scan(text);
        if text.starts_with('`') {
            self.statement_call("repr", node, context);
            // The grammar treats the expression between backticks as a string.
            if text.contains('(') || text.contains(" for ") {
                self.note(context, node, Kind::Gap(Gap::DynamicCode));
            }
        }
        self.module.import_in_string |= text.contains("__import") || text.contains("import_module");
    }
}

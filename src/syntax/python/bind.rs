//! The Python statements and expressions that bind names.

use tree_sitter::Node;

use super::collect::{Collector, Context};
use super::expression::{self, aliases, field_name, ident};
use super::module::{Binding, GLOBAL, ScopeKind, Value};
use crate::syntax::outline::{Import, Kind, join, package};
use crate::syntax::tree::{Step, Walk, parts};

impl Collector<'_> {
    /// Gives `name` a value from the end of `node` on.
    pub fn bind(&mut self, name: String, node: Node, value: Value, context: Context) {
        let from = (self.tree.last_line(node), node.end_position().column);
        let binding = Binding { from, unconditional: !context.conditional, value };
        self.module.bind(context.scope, name, binding);
    }

    pub fn bind_targets(&mut self, step: &Step, mut context: Context) {
        let node = step.node;
        let field = |name| node.child_by_field_name(name);
        let (target, source) = match step.kind {
            "assignment" | "for_statement" | "for_in_clause" => (field("left"), field("right")),
            "augmented_assignment" => (field("left"), None),
            "as_pattern" | "except_clause" => (field("alias"), None),
            "named_expression" => {
                while let scope = &self.module.scopes[context.scope]
                    && scope.kind == ScopeKind::Comprehension
                {
                    context.scope = scope.parent.unwrap_or(GLOBAL);
                }
                (field("name"), field("value"))
            }
            "case_clause" => return self.bind_captures(node, context),
            _ => return,
        };
        let Some(target) = target else { return };
        let (targets, sources) = (parts(target), source.map(parts).unwrap_or_default());
        let pairwise = target.kind() == "pattern_list"
            && source.is_some_and(|source| source.kind() == "expression_list")
            && targets.len() == sources.len();
        if pairwise {
            for (&target, &value) in targets.iter().zip(&sources) {
                let value = self.value(value, context);
                self.bind_pattern(target, source.unwrap_or(target), &value, context);
            }
        } else {
            let value = match self.chained.take_if(|(id, _)| *id == node.id()) {
                Some((_, value)) => value,
                None => source.map_or(Value::Data, |source| self.value(source, context)),
            };
            self.bind_pattern(target, source.unwrap_or(target), &value, context);
            let inner = source.filter(|source| source.kind() == "assignment");
            self.chained = inner.map(|inner| (inner.id(), value));
        }
    }

    fn value(&self, source: Node, context: Context) -> Value {
        match expression::input_variables(self.tree, source).as_deref() {
            Some([]) => Value::Harmless,
            _ => Value::Alias(aliases(self.tree, source, self.place(source, context)).into()),
        }
    }

    fn bind_pattern(&mut self, pattern: Node, after: Node, value: &Value, context: Context) {
        let mut walk = Walk::new(pattern);
        while let Some(step) = walk.next() {
            match step.kind {
                "identifier" => {
                    self.handled.insert(step.node.id());
                    self.bind(ident(self.tree.text(step.node)), after, value.clone(), context);
                }
                "attribute" => {
                    self.handled.insert(step.node.id());
                    self.module.fields.extend(field_name(self.tree, step.node, "attribute"));
                    walk.skip_children();
                }
                "subscript" | "type" => walk.skip_children(),
                _ => {}
            }
        }
    }

    pub fn bind_parameters(&mut self, function: Node, inner: usize, outer: Context) {
        let parameters = function.child_by_field_name("parameters").map(parts);
        for parameter in parameters.unwrap_or_default() {
            let pattern = parameter.child_by_field_name("name").unwrap_or(parameter);
            let default = parameter.child_by_field_name("value").map(|it| self.value(it, outer));
            let value = default.filter(|it| !matches!(it, Value::Harmless)).unwrap_or(Value::Data);
            self.bind_pattern(pattern, pattern, &value, Context { scope: inner, ..outer });
        }
    }

    /// The names that the pattern of a `case` captures.
    fn bind_captures(&mut self, clause: Node, context: Context) {
        let patterns = parts(clause).into_iter().filter(|part| part.kind() == "case_pattern");
        for step in patterns.flat_map(Walk::new) {
            let single = step.kind == "dotted_name" && step.node.named_child_count() == 1;
            let captures = single && step.parent_kind != "class_pattern"
                || step.kind == "identifier" && step.parent_kind != "dotted_name";
            if captures {
                self.bind_pattern(step.node, step.node, &Value::Data, context);
            }
        }
    }

    /// A `global` or `nonlocal` statement.
    pub fn declare_outer(&mut self, statement: Node, context: Context) {
        let outer = self.module.scopes[context.scope].parent;
        let scope = outer.filter(|_| statement.kind() == "nonlocal_statement").unwrap_or(GLOBAL);
        for name in parts(statement) {
            self.module.scopes[context.scope].nonlocals.insert(ident(self.tree.text(name)), scope);
        }
    }

    pub fn import(&mut self, statement: Node, context: Context) {
        let dotted = |node: Node| ident(self.tree.text(node)).replace([' ', '\t', '\\', '\n'], "");
        let from = match statement.kind() {
            "future_import_statement" => Some("__future__".to_owned()),
            _ => statement.child_by_field_name("module_name").map(dotted),
        };
        let read = |entry: Node| {
            let name = dotted(entry.child_by_field_name("name").unwrap_or(entry));
            (name, field_name(self.tree, entry, "alias"))
        };
        let entries: Vec<_> =
            statement.children_by_field_name("name", &mut statement.walk()).map(read).collect();
        let Some(module) = from else {
            for (module, alias) in entries {
                let top = package(&module);
                let value = Value::Import(alias.as_ref().map_or(top, |_| &module).to_owned());
                self.bind(alias.unwrap_or_else(|| top.to_owned()), statement, value, context);
                self.note(context, statement, Kind::Import(Import::of(module)));
            }
            return;
        };
        if entries.is_empty() {
            self.module.outline.wildcards.push(module.clone());
        }
        let members = entries.iter().map(|(name, _)| name.clone()).collect();
        for (name, alias) in entries {
            let value = Value::Import(join(&module, &name));
            self.bind(alias.unwrap_or(name), statement, value, context);
        }
        self.note(context, statement, Kind::Import(Import { module, members }));
    }
}

//! The functions, variables and macros that C, C++ and Java declare.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::calls::dotted;
use super::{Collector, Context, is_comment};
use crate::syntax::outline::{Function, Kind, Named, Receiver, Target, Use};
use crate::syntax::tree::{Step, Tree, parts};
use crate::syntax::{Construct, Grammar, work};

/// A word of a macro's body, and any bracket after it. Strings and comments capture nothing.
static MACRO_WORD: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#""(?:[^"\\]|\\.)*"|//.*|/\*.*?\*/|([A-Za-z_][A-Za-z_0-9]*)[ \t]*(\()?"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// A declarator and those inside it, ending with the name: `*f(int)`, `f(int)`, `f`.
fn nested(declarator: Node) -> Vec<Node> {
    let inner = |node: &Node<'_>| node.kind().ends_with("declarator");
    std::iter::successors(Some(declarator), |node| {
        let field = |name| node.child_by_field_name(name);
        let next = || field("declarator").or_else(|| field("name")).or_else(|| parts(*node).pop());
        if inner(node) { next() } else { None }
    })
    .collect()
}

/// The name of a function or method, as it is written.
pub fn function_name<'t>(tree: &'t Tree, function: Node) -> Option<&'t str> {
    let declared = || nested(function.child_by_field_name("declarator")?).pop();
    function.child_by_field_name("name").or_else(declared).map(|name| tree.text(name))
}

impl<'t> Collector<'t> {
    pub fn function(&mut self, step: &Step<'t>, context: Context) -> usize {
        let node = step.node;
        let path = dotted(function_name(self.tree, node).unwrap_or_default());
        let mut words = path.rsplit('.');
        let name = words.next().unwrap_or_default().to_owned();
        // Finding a parent or a sibling starts from the root.
        work::spend(step.depth);
        let heading = match step.parent_kind {
            "template_declaration" => node.parent().unwrap_or(node),
            _ => node,
        };
        let comment = heading.prev_sibling().filter(is_comment).filter(|comment| {
            self.tree.last_line(*comment) + 2 >= self.tree.line(heading)
                && self.tree.text(*comment).contains(char::is_alphabetic)
        });
        self.outline.add_function(Function {
            name,
            class: words.next().or(context.class).map(str::to_owned),
            line: self.tree.line(node),
            within: context.owner,
            docstring: comment.map(|comment| self.tree.line(comment)),
            arity: self.arity(node),
        })
    }

    fn arity(&self, function: Node) -> Option<(usize, usize)> {
        let declarators = function.child_by_field_name("declarator").map(nested);
        let mut nodes = std::iter::once(function).chain(declarators.into_iter().flatten());
        let list = nodes.find_map(|node| node.child_by_field_name("parameters"))?;
        let mut parameters = parts(list);
        parameters.retain(|&parameter| self.tree.text(parameter) != "void");
        let optional = |node: &&Node| node.kind() == "optional_parameter_declaration";
        let min = parameters.len() - parameters.iter().filter(optional).count();
        let fixed = self.tree.grammar() != Grammar::C && !self.tree.text(list).contains("...");
        fixed.then_some((min, parameters.len()))
    }

    pub fn declare_variables(&mut self, step: &Step<'t>, context: Context<'t>) {
        let node = step.node;
        let field = match step.kind {
            "declaration"
            | "field_declaration"
            | "local_variable_declaration"
            | "parameter_declaration"
            | "optional_parameter_declaration"
            | "for_range_loop" => "declarator",
            "formal_parameter" | "enhanced_for_statement" | "resource" | "enumerator" => "name",
            "structured_binding_declarator" => {
                let names = parts(node).into_iter().map(|name| self.tree.text(name));
                return self.variables.extend(names.map(|name| ((context.owner, name), None)));
            }
            _ => return,
        };
        let written = node.child_by_field_name("type").map(|name| dotted(self.tree.text(name)));
        let inferred =
            ["auto", "var", "std.unique_ptr", "unique_ptr", "std.shared_ptr", "shared_ptr"];
        let class = written.filter(|name| !inferred.contains(&name.as_str()));
        let constant = parts(node).iter().any(|part| self.tree.text(*part).starts_with("const"));
        for declarator in node.children_by_field_name(field, &mut node.walk()) {
            let nested = nested(declarator);
            let [.., name] = nested[..] else { continue };
            if matches!(nested[..], [.., last, _] if last.kind() == "function_declarator") {
                continue;
            }
            self.variables.insert((context.owner, self.tree.text(name)), class.clone());
            if context.owner.is_none() && !step.kind.contains("parameter") {
                self.outline.variables.insert(self.tree.text(name).to_owned());
            }
            let pointer = nested.iter().any(|layer| layer.kind() == "pointer_declarator");
            let mutable = pointer || !constant;
            if step.kind == "declaration" && context.owner.is_none() && mutable {
                self.note(context, node, Kind::Construct(Construct::Global));
            }
        }
    }

    /// An alias of a student's type counts as the student's type too.
    pub fn alias(&mut self, node: Node) {
        let field = |name| node.child_by_field_name(name);
        let Some(target) = field("type") else { return };
        let is_own = target.child_by_field_name("body").is_some()
            || self.outline.classes.contains(self.tree.text(target));
        let name = field("name").or_else(|| nested(field("declarator")?).pop());
        self.outline.classes.extend(name.filter(|_| is_own).map(|n| self.tree.text(n).to_owned()));
    }

    /// The grammar leaves a macro's body as text, so it is read word by word.
    pub fn define_macro(&mut self, node: Node) {
        let text = |field| node.child_by_field_name(field).map_or("", |part| self.tree.text(part));
        let (name, parameters, body) = (text("name"), text("parameters"), text("value"));
        let parameters: HashSet<&str> = parameters.split([',', '(', ')']).map(str::trim).collect();
        let line = self.tree.line(node);
        let function = Function { name: name.to_owned(), line, ..Function::default() };
        let owner = Some(self.outline.add_function(function));
        let runs_once = body.replace(' ', "").ends_with("while(0)");
        for found in MACRO_WORD.captures_iter(body) {
            let Some(word) = found.get(1).map(|word| word.as_str()) else { continue };
            let kind = match word {
                "do" | "while" if runs_once => continue,
                _ if let Some(keyword) = Construct::of_keyword(word) => Kind::Construct(keyword),
                "do" => Kind::Construct(Construct::DoWhile),
                "switch" => Kind::Construct(Construct::Switch),
                "goto" => Kind::Construct(Construct::Goto),
                _ if word == name || word == "sizeof" || parameters.contains(word) => continue,
                _ if found.get(2).is_none() && word != body.trim() => continue,
                _ => {
                    let named = Named { receiver: Receiver::None, name: word.into(), arity: None };
                    let called = found.get(2).is_some();
                    Kind::Use(Use { target: Target::Named(named), called, certain: true })
                }
            };
            self.outline.add_fact(owner, line, kind);
        }
    }
}

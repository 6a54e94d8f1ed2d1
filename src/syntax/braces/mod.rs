//! Outlines C, C++ and Java, whose grammars are similar enough to share one walk.
//!
//! Names are kept as written, with the declared type of their receiver. [`super::project`] finds
//! the file that defines them. The preprocessor is not run: a macro counts as a helper of the code
//! that uses it, and `#if 0` is skipped.

mod calls;
pub(super) mod declarations;

use std::collections::{BTreeSet, HashMap};

use tree_sitter::Node;

use super::outline::{Gap, Import, Kind, Outline};
use super::tree::{Step, Tree, Walk, children, parts, walk_with};
use super::{Construct, Grammar, work};

/// The state that applies to a node and its descendants.
#[derive(Clone, Copy, Default)]
struct Context<'t> {
    owner: Option<usize>,
    class: Option<&'t str>,
    /// The node itself is an `#if 0`.
    is_if_zero: bool,
}

struct Collector<'t> {
    tree: &'t Tree,
    outline: Outline,
    /// The type of each variable, by the function that declares it.
    variables: HashMap<(Option<usize>, &'t str), Option<String>>,
    /// The expressions that may name a function, to be read once all variables are known.
    mentions: Vec<(Node<'t>, Context<'t>)>,
    /// Java's capitalised names, any of which an import with `*` may supply.
    types: BTreeSet<&'t str>,
}

pub(super) fn outline(tree: &Tree) -> Outline {
    let (outline, variables, mentions, types) = Default::default();
    let mut collector = Collector { tree, outline, variables, mentions, types };
    walk_with(tree, |step, context: &mut Context| {
        if step.node.is_error() || step.node.is_missing() && step.kind != ";" {
            collector.note(*context, step.node, Kind::Gap(Gap::SyntaxError));
        }
        let disabled = context.is_if_zero && step.field != "alternative";
        let condition = || step.node.child_by_field_name("condition").map(|it| tree.text(it));
        context.is_if_zero = step.kind == "preproc_if" && condition() == Some("0");
        !disabled && step.node.is_named() && collector.visit(step, context)
    });
    collector.finish()
}

impl<'t> Collector<'t> {
    /// Returns whether to visit the node's children.
    fn visit(&mut self, step: &Step<'t>, context: &mut Context<'t>) -> bool {
        let node = step.node;
        // A function or class without a body is only declared.
        let construct = Construct::of_node(step.kind).filter(|construct| {
            !matches!(construct, Construct::Function | Construct::Class)
                || node.child_by_field_name("body").is_some()
        });
        if let Some(construct) = construct {
            self.note(*context, node, Kind::Construct(construct));
        }
        self.declare_variables(step, *context);
        match step.kind {
            _ if construct == Some(Construct::Function) => {
                context.owner = Some(self.function(step, *context))
            }
            _ if construct == Some(Construct::Class) || step.kind == "namespace_definition" => {
                context.class = node.child_by_field_name("name").map(|name| self.tree.text(name));
                let class = context.class.filter(|_| construct.is_some());
                self.outline.classes.extend(class.map(str::to_owned));
            }
            "type_definition" | "alias_declaration" => self.alias(node),
            "preproc_def" | "preproc_function_def" => {
                self.define_macro(node);
                return false;
            }
            "preproc_include" => self.include(node, *context),
            "import_declaration" | "scoped_type_identifier" => {
                self.import(node, *context);
                return false;
            }
            "package_declaration" => {
                self.outline.package = parts(node).pop().map(|name| self.tree.text(name).into());
                return false;
            }
            "using_declaration" | "annotation" | "marker_annotation" => return false,
            "qualified_identifier" | "template_function" => {
                if !matches!(step.field, "function" | "declarator" | "type") {
                    self.mentions.push((node, *context));
                }
                return false;
            }
            "call_expression"
            | "method_invocation"
            | "method_reference"
            | "new_expression"
            | "object_creation_expression" => self.mentions.push((node, *context)),
            "identifier" | "type_identifier" if self.tree.grammar() == Grammar::Java => {
                let name = self.tree.text(node);
                self.types.extend(name.starts_with(char::is_uppercase).then_some(name));
            }
            "identifier" if !matches!(step.field, "function" | "declarator" | "name") => {
                self.mentions.push((node, *context));
            }
            _ => {}
        }
        true
    }

    fn note(&mut self, context: Context, node: Node, kind: Kind) {
        self.outline.add_fact(context.owner, self.tree.line(node), kind);
    }

    fn include(&mut self, node: Node, context: Context) {
        let kind = match node.child_by_field_name("path") {
            Some(path) if matches!(path.kind(), "string_literal" | "system_lib_string") => {
                let module = self.tree.text(path).trim_matches(['<', '>', '"', ' ']).to_owned();
                Kind::Import(Import::of(module))
            }
            _ => Kind::Gap(Gap::DynamicImport),
        };
        self.note(context, node, kind);
    }

    /// Java's `import`, or a class written with its package, which needs none.
    fn import(&mut self, node: Node, context: Context) {
        let words = Walk::new(node).filter_map(|step| match step.kind {
            "identifier" | "type_identifier" | "asterisk" => Some(self.tree.text(step.node)),
            _ => None,
        });
        let module = words.collect::<Vec<_>>().join(".");
        if module.starts_with(char::is_lowercase) {
            self.note(context, node, Kind::Import(Import::of(module)));
        }
    }

    fn finish(mut self) -> Outline {
        for (node, context) in std::mem::take(&mut self.mentions) {
            self.mention(node, context);
        }
        for fact in &mut self.outline.facts {
            if let Kind::Import(import) = &mut fact.kind
                && let Some(package) = import.module.strip_suffix(".*")
            {
                work::spend(work::RESULT * self.types.len());
                let members = self.types.iter().map(|&name| name.to_owned()).collect();
                *import = Import { module: package.to_owned(), members };
            }
        }
        let opening = children(self.tree.root()).into_iter().next().filter(is_comment);
        self.outline.docstring = opening.map(|comment| self.tree.line(comment));
        self.outline
    }
}

fn is_comment(node: &Node) -> bool {
    node.kind().ends_with("comment")
}

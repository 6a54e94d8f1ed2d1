//! Outlines C, C++ and Java, whose grammars are near enough to share one walk.
//!
//! Names stay as they are written, with the declared type of their receiver: which
//! file defines them is for [`super::project`] to say. The preprocessor is not run.
//! A macro counts as a helper of the code that uses it, and `#if 0` is skipped.

mod calls;
mod declarations;

use std::collections::{BTreeSet, HashMap};

use tree_sitter::Node;

pub(super) use declarations::function_name;

use super::outline::{Doubt, Fact, Function, Import, Outline, Shape, What};
use super::tree::{Step, Tree, Walk, children, parts};
use super::work;
use crate::syntax::Grammar;

/// What holds for a node and for all below it.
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
    let mut collector = Collector {
        tree,
        outline: Outline::default(),
        variables: HashMap::new(),
        mentions: Vec::new(),
        types: BTreeSet::new(),
    };
    let mut contexts: Vec<Context> = Vec::new();
    let mut walk = Walk::new(tree.root());
    while let Some(step) = walk.next() {
        contexts.truncate(step.depth);
        let mut context = contexts.last().copied().unwrap_or_default();
        if step.node.is_error() || step.node.is_missing() && step.kind != ";" {
            collector.note(context, step.node, What::Doubt(Doubt::Broken));
        }
        let switched_off = context.is_if_zero && step.field != "alternative";
        let condition = || step.node.child_by_field_name("condition").map(|it| tree.text(it));
        context.is_if_zero = step.kind == "preproc_if" && condition() == Some("0");
        if switched_off || !step.node.is_named() || !collector.visit(&step, &mut context) {
            walk.skip_children();
        }
        contexts.push(context);
    }
    collector.finish()
}

fn shape(step: &Step) -> Option<Shape> {
    let has_body = || step.node.child_by_field_name("body").is_some();
    Some(match step.kind {
        "for_statement" | "for_range_loop" | "enhanced_for_statement" => Shape::For,
        "while_statement" => Shape::While,
        "do_statement" => Shape::DoWhile,
        "if_statement" | "conditional_expression" | "ternary_expression" => Shape::If,
        "switch_statement" | "switch_expression" => Shape::Switch,
        "break_statement" => Shape::Break,
        "continue_statement" => Shape::Continue,
        "goto_statement" => Shape::Goto,
        "return_statement" => Shape::Return,
        "try_statement" | "try_with_resources_statement" => Shape::Try,
        "throw_statement" => Shape::Raise,
        "assert_statement" => Shape::Assert,
        "yield_statement" | "co_yield_statement" => Shape::Yield,
        "lambda_expression" => Shape::Lambda,
        "function_definition" | "method_declaration" | "constructor_declaration" if has_body() => {
            Shape::Function
        }
        "class_specifier"
        | "struct_specifier"
        | "class_declaration"
        | "record_declaration"
        | "interface_declaration"
        | "enum_declaration"
            if has_body() =>
        {
            Shape::Class
        }
        _ => return None,
    })
}

impl<'t> Collector<'t> {
    /// Returns whether to look below the node.
    fn visit(&mut self, step: &Step<'t>, context: &mut Context<'t>) -> bool {
        let (node, shape) = (step.node, shape(step));
        if let Some(shape) = shape {
            self.note(*context, node, What::Shape(shape));
        }
        self.declare_variables(step, *context);
        match step.kind {
            _ if shape == Some(Shape::Function) => {
                context.owner = Some(self.function(step, *context))
            }
            _ if shape == Some(Shape::Class) || step.kind == "namespace_definition" => {
                context.class = node.child_by_field_name("name").map(|name| self.tree.text(name));
                let class = context.class.filter(|_| shape.is_some());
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

    fn note(&mut self, context: Context, node: Node, what: What) {
        self.outline.facts.push(Fact { owner: context.owner, line: self.tree.line(node), what });
    }

    fn add_function(&mut self, function: Function) -> usize {
        self.outline.functions.push(function);
        self.outline.functions.len() - 1
    }

    fn include(&mut self, node: Node, context: Context) {
        let what = match node.child_by_field_name("path") {
            Some(path) if matches!(path.kind(), "string_literal" | "system_lib_string") => {
                let module = self.tree.text(path).trim_matches(['<', '>', '"', ' ']).to_owned();
                What::Import(Import { module, members: Vec::new() })
            }
            _ => What::Doubt(Doubt::Import),
        };
        self.note(context, node, what);
    }

    /// Java's `import`, or a class written with its package, which needs none.
    fn import(&mut self, node: Node, context: Context) {
        let words = Walk::new(node).filter_map(|step| match step.kind {
            "identifier" | "type_identifier" | "asterisk" => Some(self.tree.text(step.node)),
            _ => None,
        });
        let module = words.collect::<Vec<_>>().join(".");
        if module.starts_with(char::is_lowercase) {
            self.note(context, node, What::Import(Import { module, members: Vec::new() }));
        }
    }

    fn finish(mut self) -> Outline {
        for (node, context) in std::mem::take(&mut self.mentions) {
            self.mention(node, context);
        }
        for fact in &mut self.outline.facts {
            if let What::Import(import) = &mut fact.what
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

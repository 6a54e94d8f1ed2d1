//! Splits a syntax tree into statements of tokens.

use tree_sitter::Node;

use super::Names;
use super::token::{Statement, Token};
use crate::syntax::measure::FUNCTIONS;
use crate::syntax::tree::{Step, Tree, Walk, parts};

const LAMBDAS: [&str; 3] = ["lambda", "arrow_function", "lambda_expression"];
const CLAUSES: [&str; 4] = ["else_clause", "elif_clause", "except_clause", "catch_clause"];
const JUMPS: [&str; 3] = ["return_statement", "break_statement", "continue_statement"];
const STRINGS: [&str; 4] = ["string", "string_literal", "raw_string_literal", "template_string"];
const INTERPOLATIONS: [&str; 2] = ["interpolation", "template_substitution"];
const DECLARATIONS: [&str; 5] = [
    "declaration",
    "field_declaration",
    "local_variable_declaration",
    "lexical_declaration",
    "variable_declaration",
];
const BLOCKS: [&str; 13] = [
    "module",
    "program",
    "translation_unit",
    "block",
    "compound_statement",
    "statement_block",
    "constructor_body",
    "class_body",
    "interface_body",
    "declaration_list",
    "field_declaration_list",
    "switch_block",
    "switch_body",
];

/// A statement with the facts that decide whether it is dead code.
#[derive(Default)]
pub struct Parsed {
    pub tokens: Statement,
    pub parent: Option<usize>,
    pub passage: usize,
    /// It has a body, and has an effect only through the statements in that body.
    pub has_body: bool,
    /// It contains a function that has no statements, such as a lambda.
    pub has_lambda: bool,
}

pub fn read(tree: &Tree, names: &Names) -> Vec<Parsed> {
    let mut statements = vec![Parsed::default()];
    let mut passages = 0;
    // For each ancestor: the statement that it is in, and whether a jump has ended its block.
    let mut open: Vec<(usize, bool)> = Vec::new();
    let mut walk = Walk::new(tree.root());
    while let Some(step) = walk.next() {
        open.truncate(step.depth);
        let (mut at, jumped) = open.last().copied().unwrap_or_default();
        let parent = walk.ancestors().next().map(|parent| parent.node);
        let unreachable = jumped && !is_entry_point(step.kind);
        if unreachable || is_ignored(&step) || is_never_run(tree, &step, parent) {
            walk.skip_children();
            continue;
        }
        if let Some((_, jumped)) = open.last_mut().filter(|_| BLOCKS.contains(&step.parent_kind)) {
            *jumped = JUMPS.contains(&step.kind) || *jumped && FUNCTIONS.contains(&step.kind);
        }
        if starts_statement(&step, &walk) {
            statements[at].has_body = true;
            let current =
                Parsed { parent: Some(at), passage: statements[at].passage, ..Parsed::default() };
            at = statements.len();
            statements.push(current);
        }
        let current = &mut statements[at];
        if starts_passage(&step) {
            passages += 1;
            current.passage = passages;
        }
        current.has_body |= BLOCKS.contains(&step.kind);
        current.has_lambda |= LAMBDAS.contains(&step.kind);
        open.push((at, false));
        let (text, line) = (tree.text(step.node), tree.line(step.node));
        if STRINGS.contains(&step.kind) && step.node.is_named() {
            current.tokens.push(Token::string(&fixed_text(tree, step.node), line));
        } else if STRINGS.contains(&step.parent_kind) && !INTERPOLATIONS.contains(&step.kind) {
            walk.skip_children();
        } else if step.node.child_count() == 0 && !is_punctuation(text, step.parent_kind) {
            let own = names.is_user_defined(&step, &walk, text);
            let token = if own { Token::name(text, line) } else { Token::word(text.trim(), line) };
            current.tokens.push(token);
        }
    }
    statements
}

fn starts_statement(step: &Step, walk: &Walk) -> bool {
    let in_heading = || {
        let mut above = [step].into_iter().chain(walk.ancestors()).take(2);
        above.any(|outer| matches!(outer.field, "init" | "initializer"))
    };
    let declares = step.field == "declarator" || step.kind == "variable_declarator";
    step.node.is_named()
        && !BLOCKS.contains(&step.kind)
        && (BLOCKS.contains(&step.parent_kind)
            || FUNCTIONS.contains(&step.kind)
            || CLAUSES.contains(&step.kind)
            || (step.kind.ends_with("_statement")
                || DECLARATIONS.contains(&step.parent_kind) && declares)
                && !in_heading())
}

fn starts_passage(step: &Step) -> bool {
    FUNCTIONS.contains(&step.kind)
        || matches!(step.kind, "class_definition" | "class_declaration" | "class_specifier")
        || matches!(step.kind, "arrow_function" | "function_expression")
            && step.parent_kind == "variable_declarator"
}

/// Whether a node can be added or removed without changing what the program does.
fn is_ignored(step: &Step) -> bool {
    let is_bare_string = || {
        step.kind == "expression_statement"
            && matches!(parts(step.node)[..], [only] if STRINGS.contains(&only.kind()))
    };
    step.kind.ends_with("comment")
        || step.node.is_missing()
        || matches!(
            step.kind,
            "import_statement"
                | "import_from_statement"
                | "future_import_statement"
                | "import_declaration"
                | "package_declaration"
                | "preproc_include"
                | "using_declaration"
                | "pass_statement"
                | "line_continuation"
                | "modifiers"
                | "type_qualifier"
                | "storage_class_specifier"
                | "type"
                | "->"
        ) && step.parent_kind != "field_expression"
        || is_bare_string()
}

/// Whether something that follows a jump is still reachable.
fn is_entry_point(kind: &str) -> bool {
    FUNCTIONS.contains(&kind) || matches!(kind, "labeled_statement" | "case_statement")
}

fn is_never_run(tree: &Tree, step: &Step, parent: Option<Node>) -> bool {
    let guarded = matches!(
        (step.parent_kind, step.field),
        ("if_statement", "consequence") | ("while_statement", "body")
    );
    let condition = parent.filter(|_| guarded).and_then(|p| p.child_by_field_name("condition"));
    condition.is_some_and(|condition| is_false(tree.text(condition)))
}

fn is_false(condition: &str) -> bool {
    let condition = condition.trim_matches(|c: char| c.is_whitespace() || "()".contains(c));
    let number = |text: &str| text.trim_matches([' ', '=']).parse::<i64>().ok();
    let fails = |sign| {
        let (left, right) = condition.split_once(sign)?;
        let order = number(left)?.cmp(&number(right)?);
        Some(match sign {
            "==" => order.is_ne(),
            "!=" => order.is_eq(),
            "<=" => order.is_gt(),
            ">=" => order.is_lt(),
            "<" => order.is_ge(),
            _ => order.is_le(),
        })
    };
    matches!(condition, "False" | "false" | "0" | "None" | "not True" | "!true")
        || ["==", "!=", "<=", ">=", "<", ">"].into_iter().find_map(fails) == Some(true)
}

/// A string without its quotes, and without its interpolated code.
fn fixed_text(tree: &Tree, string: Node) -> String {
    let is_quote = |kind| matches!(kind, "string_start" | "string_end");
    let pieces = parts(string).into_iter();
    let pieces =
        pieces.filter(|piece| !INTERPOLATIONS.contains(&piece.kind()) && !is_quote(piece.kind()));
    pieces.map(|piece| tree.text(piece)).collect()
}

/// Punctuation that is only layout, or that the tokens around it imply.
fn is_punctuation(text: &str, parent: &str) -> bool {
    match text.trim() {
        "" | "," | ";" | "." | "let" | "const" | "var" => true,
        "{" | "}" => BLOCKS.contains(&parent) || INTERPOLATIONS.contains(&parent),
        "(" | ")" => matches!(parent, "parenthesized_expression" | "tuple" | "tuple_pattern"),
        ":" => !matches!(parent, "slice" | "pair"),
        _ => false,
    }
}

//! Reads a file that has a syntax error.
//!
//! One unclosed bracket can break the rest of a file. So the file is split at its top-level
//! definitions, and each is parsed separately: a valid function is still read reliably. The
//! function with the error is read word by word.

use std::sync::LazyLock;

use regex::Regex;

use super::expression::ident;
use super::module::{Argument, Binding, GLOBAL, Mention, Module, Path, Place, Root, Value};
use crate::syntax::outline::{Function, Gap, Kind};
use crate::syntax::tree::{ParseError, Tree, parts};
use crate::syntax::{Construct, work};

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let string = r#"(?s:""".*?"""|'''.*?''')|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"#;
    let pattern = format!(r"(?<string>{string})|#.*|(?<dot>\.)?(?<word>\w+)[ \t]*(?<call>\()?");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Whether the tree may put a line in the wrong function. The grammar treats a line whose
/// indentation fits no block as top-level code, and reports no error.
pub(super) fn is_damaged(tree: &Tree) -> bool {
    let statements = parts(tree.root());
    let misplaced = |pair: &[tree_sitter::Node]| {
        pair[0].kind() == "function_definition" && pair[1].start_position().column > 0
    };
    tree.root().has_error() || statements.windows(2).any(misplaced)
}

pub(super) fn split(tree: &Tree) -> Result<Vec<Tree>, ParseError> {
    let mut texts: Vec<(usize, String)> = Vec::new();
    let mut open_quotes = None;
    for (index, line) in tree.source().split_inclusive('\n').enumerate() {
        let unindented = open_quotes.is_none()
            && line.starts_with(|c: char| !c.is_whitespace() && !"#)]}".contains(c));
        match texts.last_mut() {
            Some((_, text)) if !unindented || !is_definition(line) && !is_definition(text) => {
                text.push_str(line);
            }
            _ => texts.push((tree.lines_before + index, line.to_owned())),
        }
        open_quotes = quotes_after(line, open_quotes);
    }
    let parse = |(before, text)| Tree::part(tree.grammar(), text, before);
    texts.into_iter().map(parse).collect()
}

/// The name of the function that a block defines.
pub(super) fn function_name(block: &Tree) -> Option<String> {
    let heading = block.source().trim_start_matches("async ").strip_prefix("def ")?;
    heading.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().map(ident)
}

/// Adds a function by its keywords and calls, which can be recognised without a grammar.
pub(super) fn add_by_keywords(module: &mut Module, name: String, block: &Tree) {
    let (index, start) = (module.outline.functions.len(), block.line(block.root()));
    let (owner, source) = (Some(index), block.source());
    let (mut line, mut counted) = (start, 0);
    let (mut docstring, mut in_body) = (None, false);
    for found in WORD.captures_iter(source) {
        let at = found.get_match().start();
        line += source[counted..at].matches('\n').count();
        counted = at;
        if line > start && !in_body && !source[at..].starts_with('#') {
            in_body = true;
            docstring = found.name("string").map(|_| line);
        }
        let Some(word) = found.name("word").map(|word| ident(word.as_str())) else { continue };
        if let Some(construct) = Construct::of_keyword(&word) {
            module.outline.add_fact(owner, line, Kind::Construct(construct));
        } else if found.name("call").is_some() && (line > start || word != name) {
            let path = match found.name("dot") {
                Some(_) => Path { root: Root::Other, attributes: vec![word] },
                None => Path { root: Root::Name(word), attributes: Vec::new() },
            };
            let place = Place { scope: GLOBAL, at: (line, 0), in_loop: true };
            module.mentions.push(Mention { path, place, owner, argument: Some(Argument::Other) });
        }
    }
    let error_line = block.first_error().unwrap_or(start);
    module.outline.add_fact(owner, error_line, Kind::Gap(Gap::KeywordsOnly));
    module.outline.add_fact(None, start, Kind::Construct(Construct::Function));
    let function = Function { name: name.clone(), line: start, docstring, ..Function::default() };
    module.outline.functions.push(function);
    let value = Value::Function(index);
    module.bind(GLOBAL, name, Binding { from: (start, 0), unconditional: true, value });
}

fn is_definition(text: &str) -> bool {
    let text = text.trim_start_matches("async ");
    text.starts_with("def ") || text.starts_with("class ")
}

/// The triple quotes that are still open at the end of a line.
fn quotes_after(mut line: &str, mut open: Option<&'static str>) -> Option<&'static str> {
    loop {
        work::scan(line);
        let marks = ["\"\"\"", "'''"].into_iter().filter(|mark| open.is_none_or(|o| o == *mark));
        let Some((at, mark)) = marks.filter_map(|mark| Some((line.find(mark)?, mark))).min() else {
            return open;
        };
        if open.is_none() && line[..at].contains('#') {
            return None;
        }
        open = if open.is_some() { None } else { Some(mark) };
        line = &line[at + mark.len()..];
    }
}

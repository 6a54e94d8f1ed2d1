//! The text of a rule's result: its sentences, each without the full stop, and its quoted lines.

use std::collections::HashSet;

use super::config::{Condition, Query};
use super::search::{Hit, STDLIB};
use crate::model::text::{boundary, one_line, series};
use crate::model::{SourceLine, SourcePlace};
use crate::syntax::Construct;
use crate::syntax::outline::Gap;

/// The most names that one sentence lists.
const MAX_NAMES: usize = 6;
const MAX_CITED_BYTES: usize = 120;

pub fn citation(file: &str, place: SourcePlace, text: &str) -> SourceLine {
    let text = text.trim().as_bytes();
    let end = boundary(text, MAX_CITED_BYTES);
    let text = one_line(&text[..end]) + if end < text.len() { "…" } else { "" };
    SourceLine { file: file.to_owned(), cell: place.cell, line: place.line, text }
}

pub fn no_calls<'a>(title: &str, names: impl Iterator<Item = &'a str>) -> String {
    format!("{title} does not call {}", series(&Vec::from_iter(names.map(pattern)), "or"))
}

pub fn found(title: &str, condition: &Condition, hits: &[Hit]) -> String {
    let (Condition::Requires(query) | Condition::Forbids(query)) = condition;
    let problem = match query {
        _ if matches!(condition, Condition::Requires(_)) => String::new(),
        Query::ImportExcept(allowed) if allowed == &[STDLIB] => {
            ", from outside the standard library".to_owned()
        }
        Query::BuiltinExcept(allowed) | Query::ImportExcept(allowed) if !allowed.is_empty() => {
            format!(", and only {} may be used", list(allowed))
        }
        _ => ", which is not allowed".to_owned(),
    };
    format!("{title} {}{problem}", predicate(query, hits))
}

pub fn possible(title: &str, query: &Query, hits: &[Hit]) -> String {
    format!("It is unclear from the source whether {title} {}", predicate(query, hits))
}

pub fn uncertain(title: &str, query: &Query, gap: Gap, place: SourcePlace) -> String {
    let cause = match gap {
        Gap::SyntaxError | Gap::KeywordsOnly => format!("{place} does not parse"),
        Gap::UnreadableFile => "one of its files cannot be read".to_owned(),
        Gap::DynamicCode => format!("{place} runs text as code"),
        Gap::DynamicName => format!("{place} looks up a name at run time"),
        Gap::DynamicImport => format!("{place} chooses a module at run time"),
    };
    format!("{}, because {cause}", possible(title, query, &[]))
}

pub fn not_found(title: &str, query: &Query) -> String {
    let except = |allowed: &[String]| match allowed {
        [] => String::new(),
        _ => format!(" except {}", list(allowed)),
    };
    match query {
        Query::Construct(Construct::Docstring) => format!("{title} has no docstring"),
        Query::Construct(construct) => format!("{title} uses no {}", noun(*construct)),
        Query::Call(name) => no_calls(title, [name.as_str()].into_iter()),
        Query::Import(name) => format!("{title} does not import `{name}`"),
        Query::BuiltinExcept(allowed) => format!("{title} uses no built-ins{}", except(allowed)),
        Query::ImportExcept(allowed) => format!("{title} imports nothing{}", except(allowed)),
    }
}

fn predicate(query: &Query, hits: &[Hit]) -> String {
    let mut seen = HashSet::new();
    let names = hits.iter().filter_map(|hit| hit.name.as_ref()).filter(|&name| seen.insert(name));
    let names: Vec<String> = names.take(MAX_NAMES).cloned().collect();
    let named = |otherwise: &str| if names.is_empty() { otherwise.into() } else { quoted(&names) };
    match query {
        Query::Construct(Construct::Docstring) => "has a docstring".to_owned(),
        Query::Construct(Construct::Recursion) => "uses recursion".to_owned(),
        Query::Construct(construct @ (Construct::If | Construct::Assert)) => {
            format!("uses an {}", noun(*construct))
        }
        Query::Construct(construct) => format!("uses a {}", noun(*construct)),
        Query::Call(name) => format!("calls {}", named(&pattern(name))),
        Query::Import(name) => format!("imports `{name}`"),
        Query::BuiltinExcept(_) => format!("uses {}", named("a built-in that is not allowed")),
        Query::ImportExcept(_) => format!("imports {}", named("a module that is not allowed")),
    }
}

fn list(allowed: &[String]) -> String {
    quoted(allowed).replace(&format!("`{STDLIB}`"), "the standard library")
}

fn quoted(names: &[String]) -> String {
    series(&Vec::from_iter(names.iter().map(|name| pattern(name))), "and")
}

fn pattern(name: &str) -> String {
    match name.strip_suffix(".*") {
        Some(module) => format!("anything from `{}`", one_line(module)),
        None => format!("`{}`", one_line(name)),
    }
}

fn noun(construct: Construct) -> &'static str {
    match construct {
        Construct::For => "`for` loop",
        Construct::ForStatement => "`for` statement",
        Construct::Comprehension => "comprehension",
        Construct::While => "`while` loop",
        Construct::DoWhile => "`do` loop",
        Construct::Loop => "loop",
        Construct::Recursion => "recursion",
        Construct::Docstring => "docstring",
        Construct::If => "`if`",
        Construct::Switch => "`switch` or `match`",
        Construct::Break => "`break`",
        Construct::Continue => "`continue`",
        Construct::Goto => "`goto`",
        Construct::Return => "`return`",
        Construct::Try => "`try`",
        Construct::Raise => "`raise` or `throw`",
        Construct::Assert => "`assert`",
        Construct::With => "`with`",
        Construct::Yield => "`yield`",
        Construct::Lambda => "lambda",
        Construct::Function => "function of its own",
        Construct::Class => "class of its own",
        Construct::Global => "global variable",
        Construct::Slice => "slice",
    }
}

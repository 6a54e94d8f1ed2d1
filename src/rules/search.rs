//! Finds what a condition looks for in a scope, and the places that could hide it.

use std::collections::HashMap;

use super::config::Query;
use super::recursion;
use super::scope::{Item, ItemKind, Location, Scope};
use crate::syntax::Construct;
use crate::syntax::outline::{Gap, package};
use crate::syntax::patterns::{covers, display_name};
use crate::syntax::project::{Callee, FunctionId};

/// In `only_imports`, this means the language's standard library.
pub const STDLIB: &str = "stdlib";

pub struct Hit {
    pub at: Location,
    pub certain: bool,
    /// The function or module that was found.
    pub name: Option<String>,
}

pub fn find(scope: &Scope, query: &Query, required: bool) -> Vec<Hit> {
    let hits = |lines: Vec<Location>, certain| -> Vec<Hit> {
        lines.into_iter().map(|at| Hit { at, certain, name: None }).collect()
    };
    match query {
        Query::Construct(Construct::Docstring) => hits(docstrings(scope), true),
        Query::Construct(Construct::Recursion) => match recursion::cycle(scope, true) {
            lines if lines.is_empty() => hits(recursion::cycle(scope, false), false),
            lines => hits(lines, true),
        },
        _ => scope.items.iter().filter_map(|item| hit(scope, item, query, required)).collect(),
    }
}

fn hit(scope: &Scope, item: &Item, query: &Query, required: bool) -> Option<Hit> {
    let (project, grammar) = (scope.project, scope.project.grammar);
    // An import by the instructor counts against a student only in a function that uses it.
    if !required && scope.roots.is_none() && item.at.is_provided(project) {
        return None;
    }
    let (certain, name) = match (query, &item.kind) {
        (Query::Construct(construct), ItemKind::Construct(found)) if construct.includes(*found) => {
            (true, None)
        }
        (Query::Call(pattern), ItemKind::Use { callee, called }) => {
            let (certain, name) = match *callee {
                Callee::Own(id) => {
                    (matches_own(scope, pattern, id, required)?, project.function(id).name.clone())
                }
                Callee::Library { ref path, method } => {
                    (grammar.matches_call(pattern, path, method)?, display_name(path, method))
                }
            };
            // Passing a function as a value is a use, but it does not prove a required call.
            (certain && (*called || !required), Some(name))
        }
        (Query::BuiltinExcept(allowed), ItemKind::Use { callee, called }) => {
            let Callee::Library { path, method } = callee else { return None };
            let allows = |name: &String| grammar.matches_call(name, path, *method).is_some();
            let is_function = *called || grammar.is_function_value(path);
            (is_function && !allowed.iter().any(allows)).then_some(())?;
            (true, Some(display_name(path, *method)))
        }
        (Query::Import(pattern), ItemKind::Import(import)) => {
            (import.matches(pattern).then_some(true)?, Some(pattern.clone()))
        }
        // `import os` is enough to use `os.path`.
        (Query::Import(pattern), ItemKind::Use { callee: Callee::Library { path, .. }, .. }) => {
            let inner = grammar.imports_by_use() && pattern.contains('.') && covers(pattern, path);
            (inner.then_some(true)?, Some(pattern.clone()))
        }
        (Query::ImportExcept(allowed), ItemKind::Import(import)) => {
            let allows = |name: &str| {
                allowed.iter().any(|entry| match entry.as_str() {
                    STDLIB => grammar.is_standard(name),
                    _ => covers(entry, name),
                })
            };
            let valid = project.is_own(item.at.source, import) || import.is_allowed(allows);
            ((!valid).then_some(true)?, Some(import.module.clone()))
        }
        _ => return None,
    };
    Some(Hit { at: item.at, certain: certain && item.certain, name })
}

fn docstrings(scope: &Scope) -> Vec<Location> {
    let project = scope.project;
    let at = |source, line: Option<usize>| Some(Location { source, line: line? });
    match &scope.roots {
        None => Vec::from_iter(at(0, project.sources[0].outline.docstring)),
        Some(roots) => {
            roots.iter().filter_map(|&id| at(id.source, project.function(id).docstring)).collect()
        }
    }
}

/// `Some(certain)` if a pattern matches a function that the student wrote.
///
/// Forbidding the library's `max` or `strlen` does not forbid a student's own version.
fn matches_own(scope: &Scope, pattern: &str, id: FunctionId, required: bool) -> Option<bool> {
    let (project, function) = (scope.project, scope.project.function(id));
    let name = pattern.trim_start_matches('.');
    if !function.has_name(name) {
        return (required && is_misspelt(&function.name, name)).then_some(false);
    }
    let replaces_library = !name.contains('.') && project.grammar.may_be_library_name(name);
    (required || !replaces_library || scope.is_excepted(id)).then_some(true)
}

/// Whether two names differ at most in letter case and underscores.
pub fn is_misspelt(written: &str, expected: &str) -> bool {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    plain(written) == plain(expected)
}

pub fn is_about_imports(query: &Query) -> bool {
    matches!(query, Query::Import(_) | Query::ImportExcept(_))
}

/// The places in a scope where `query` could be hidden.
pub fn gaps(scope: &Scope, query: &Query) -> Vec<(Gap, Location)> {
    let imports = is_about_imports(query);
    let docstring = matches!(query, Query::Construct(Construct::Docstring));
    let calls = matches!(
        query,
        Query::Call(_) | Query::BuiltinExcept(_) | Query::Construct(Construct::Recursion)
    );
    let mut has_word = HashMap::new();
    let mut hides = |gap, at: Location| match gap {
        Gap::SyntaxError | Gap::KeywordsOnly => {
            let outline = &scope.project.sources[at.source].outline;
            let lines = outline.lines_parsed_with(at.line);
            *has_word.entry((at.source, lines.start)).or_insert_with(|| {
                let mut words = Vec::from_iter(required_word(query));
                words.extend(outline.cells.span(at.line).iter().flat_map(|_| cell_words(query)));
                words.is_empty() || words.iter().any(|word| outline.has_word(lines.clone(), word))
            })
        }
        Gap::UnreadableFile => !docstring,
        Gap::DynamicCode => !imports && !docstring,
        Gap::DynamicName => calls,
        Gap::DynamicImport => imports,
    };
    let found = scope.items.iter().filter_map(|item| match item.kind {
        ItemKind::Gap(gap) if hides(gap, item.at) => Some((gap, item.at)),
        _ => None,
    });
    found.collect()
}

/// A word that must be in a file for `query` to match. This holds even with syntax errors.
fn required_word(query: &Query) -> Option<&str> {
    match query {
        Query::Construct(Construct::For | Construct::ForStatement | Construct::Comprehension) => {
            Some("for")
        }
        Query::Construct(Construct::While | Construct::DoWhile) => Some("while"),
        Query::Construct(Construct::Goto) => Some("goto"),
        Query::Construct(Construct::Break) => Some("break"),
        Query::Construct(Construct::Continue) => Some("continue"),
        Query::Call(pattern) => pattern.rsplit('.').find(|word| *word != "*"),
        _ => None,
    }
}

/// For the other queries, the words of which a notebook's cell needs one to match. A cell that does
/// not parse is common, and does not stop the other cells, so it must decide as little as possible.
fn cell_words(query: &Query) -> Vec<&str> {
    match query {
        Query::Construct(construct) => match construct {
            Construct::Loop => vec!["for", "while"],
            Construct::Recursion => vec!["def", "lambda"],
            Construct::Function => vec!["def"],
            Construct::If => vec!["if", "elif"],
            Construct::Switch => vec!["match"],
            Construct::Return => vec!["return"],
            Construct::Try => vec!["try"],
            Construct::Raise => vec!["raise"],
            Construct::Assert => vec!["assert"],
            Construct::With => vec!["with"],
            Construct::Yield => vec!["yield"],
            Construct::Lambda => vec!["lambda"],
            Construct::Class => vec!["class"],
            Construct::Global => vec!["global"],
            _ => Vec::new(),
        },
        Query::Import(module) => vec![package(module)],
        Query::ImportExcept(_) => vec!["import", "__import__", "import_module"],
        Query::Call(_) | Query::BuiltinExcept(_) => Vec::new(),
    }
}

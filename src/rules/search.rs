//! Finds what a condition looks for in a scope, and the places that could hide it.

use super::config::Query;
use super::recursion;
use super::scope::{Item, ItemKind, Location, Scope};
use crate::syntax::Construct;
use crate::syntax::outline::Gap;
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
    let word = required_word(query);
    let mut has_word: Vec<Option<bool>> = vec![None; scope.project.sources.len()];
    let mut hides = |gap, source: usize| match gap {
        Gap::SyntaxError | Gap::KeywordsOnly => *has_word[source].get_or_insert_with(|| {
            word.is_none_or(|word| scope.project.sources[source].outline.has_word(word))
        }),
        Gap::UnreadableFile => !docstring,
        Gap::DynamicCode => !imports && !docstring,
        Gap::DynamicName => calls,
        Gap::DynamicImport => imports,
    };
    let found = scope.items.iter().filter_map(|item| match item.kind {
        ItemKind::Gap(gap) if hides(gap, item.at.source) => Some((gap, item.at)),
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

//! Finds what a test looks for in a scope, and the places that could hide it.

use super::config::{Construct, Thing};
use super::recursion;
use super::scope::{Scope, Seen, Sight, Spot};
use crate::syntax::outline::{Doubt, Shape};
use crate::syntax::patterns::{covers, display_name};
use crate::syntax::project::{Callee, FunctionId};

/// Stands in `only_imports` for the language's standard library.
pub const STDLIB: &str = "stdlib";

pub struct Hit {
    pub spot: Spot,
    pub certain: bool,
    /// The function or module that was found.
    pub name: Option<String>,
}

pub fn find(scope: &Scope, thing: &Thing, required: bool) -> Vec<Hit> {
    let hits = |spots: Vec<Spot>, certain| -> Vec<Hit> {
        spots.into_iter().map(|spot| Hit { spot, certain, name: None }).collect()
    };
    match thing {
        Thing::Construct(Construct::Docstring) => hits(docstrings(scope), true),
        Thing::Construct(Construct::Recursion) => match recursion::circle(scope, true) {
            spots if spots.is_empty() => hits(recursion::circle(scope, false), false),
            spots => hits(spots, true),
        },
        _ => scope.sights.iter().filter_map(|sight| hit(scope, sight, thing, required)).collect(),
    }
}

fn hit(scope: &Scope, sight: &Sight, thing: &Thing, required: bool) -> Option<Hit> {
    let project = scope.project;
    let (certain, name) = match (thing, &sight.seen) {
        (Thing::Construct(construct), Seen::Shape(shape)) => {
            (shapes(*construct).contains(shape).then_some(true)?, None)
        }
        (Thing::Call(pattern), Seen::Use { callee, called }) => {
            let (certain, name) = match callee {
                Callee::Own(id) => {
                    (names_own(scope, pattern, *id, required)?, project.function(*id).name.clone())
                }
                Callee::Ready { path, method } => (
                    project.grammar.matches_library_call(pattern, path, *method)?,
                    display_name(path, *method),
                ),
            };
            // To hand a function on is to use it, but whether it is then called is not seen.
            (certain && (*called || !required), Some(name))
        }
        (Thing::BuiltinBeyond(allowed), Seen::Use { callee, called }) => {
            let Callee::Ready { path, method } = callee else { return None };
            let allows =
                |name: &String| project.grammar.matches_library_call(name, path, *method).is_some();
            let is_function = *called || project.grammar.is_function_value(path);
            (is_function && !allowed.iter().any(allows)).then_some(())?;
            (true, Some(display_name(path, *method)))
        }
        (Thing::Import(pattern), Seen::Import(import)) => {
            (import.matches(pattern).then_some(true)?, Some(pattern.clone()))
        }
        // `import os` is enough to use `os.path`.
        (Thing::Import(pattern), Seen::Use { callee: Callee::Ready { path, .. }, .. }) => {
            let inner =
                project.grammar.imports_by_use() && pattern.contains('.') && covers(pattern, path);
            (inner.then_some(true)?, Some(pattern.clone()))
        }
        (Thing::ImportBeyond(allowed), Seen::Import(import)) => {
            let allows = |name: &str| {
                allowed.iter().any(|entry| match entry.as_str() {
                    STDLIB => project.grammar.is_standard(name),
                    _ => covers(entry, name),
                })
            };
            let sound = project.is_own(sight.spot.source, import) || import.is_allowed(allows);
            ((!sound).then_some(true)?, Some(import.module.clone()))
        }
        _ => return None,
    };
    Some(Hit { spot: sight.spot, certain: certain && sight.certain, name })
}

fn docstrings(scope: &Scope) -> Vec<Spot> {
    let project = scope.project;
    let spot = |source, line: Option<usize>| Some(Spot { source, line: line? });
    match &scope.roots {
        None => Vec::from_iter(spot(0, project.sources[0].outline.docstring)),
        Some(roots) => {
            roots.iter().filter_map(|&id| spot(id.source, project.function(id).docstring)).collect()
        }
    }
}

fn shapes(construct: Construct) -> &'static [Shape] {
    match construct {
        Construct::For => &[Shape::For, Shape::Comprehension],
        Construct::ForStatement => &[Shape::For],
        Construct::Comprehension => &[Shape::Comprehension],
        Construct::While => &[Shape::While, Shape::DoWhile],
        Construct::DoWhile => &[Shape::DoWhile],
        Construct::Loop => &[Shape::For, Shape::Comprehension, Shape::While, Shape::DoWhile],
        Construct::If => &[Shape::If],
        Construct::Switch => &[Shape::Switch],
        Construct::Break => &[Shape::Break],
        Construct::Continue => &[Shape::Continue],
        Construct::Goto => &[Shape::Goto],
        Construct::Return => &[Shape::Return],
        Construct::Try => &[Shape::Try],
        Construct::Raise => &[Shape::Raise],
        Construct::Assert => &[Shape::Assert],
        Construct::With => &[Shape::With],
        Construct::Yield => &[Shape::Yield],
        Construct::Lambda => &[Shape::Lambda],
        Construct::Function => &[Shape::Function],
        Construct::Class => &[Shape::Class],
        Construct::Global => &[Shape::Global],
        Construct::Slice => &[Shape::Slice],
        Construct::Recursion | Construct::Docstring => &[],
    }
}

/// Whether a pattern names a function of the student's, and then whether it surely does.
///
/// To write one's own `max` or `strlen` is what a ban on the ready-made one asks for.
fn names_own(scope: &Scope, pattern: &str, id: FunctionId, required: bool) -> Option<bool> {
    let (project, function) = (scope.project, scope.project.function(id));
    let name = pattern.trim_start_matches('.');
    if !function.answers_to(name) {
        return (required && is_misspelt(&function.name, name)).then_some(false);
    }
    let stands_in = !name.contains('.') && project.grammar.may_be_library_name(name);
    (required || !stands_in || scope.is_apart(id)).then_some(true)
}

/// Whether two names differ in no more than letter case and underscores.
pub fn is_misspelt(written: &str, wanted: &str) -> bool {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    plain(written) == plain(wanted)
}

pub fn is_about_imports(thing: &Thing) -> bool {
    matches!(thing, Thing::Import(_) | Thing::ImportBeyond(_))
}

/// The places in a scope where `thing` could be without being seen.
pub fn doubts(scope: &Scope, thing: &Thing) -> Vec<(Doubt, Spot)> {
    let imports = is_about_imports(thing);
    let docstring = matches!(thing, Thing::Construct(Construct::Docstring));
    let calls = matches!(
        thing,
        Thing::Call(_) | Thing::BuiltinBeyond(_) | Thing::Construct(Construct::Recursion)
    );
    let word = telltale(thing);
    let mut told: Vec<Option<bool>> = vec![None; scope.project.sources.len()];
    let mut hides = |doubt, source: usize| match doubt {
        Doubt::Broken | Doubt::Skimmed => *told[source].get_or_insert_with(|| {
            word.is_none_or(|word| scope.project.sources[source].outline.has_word(word))
        }),
        Doubt::Unread => !docstring,
        Doubt::Code => !imports && !docstring,
        Doubt::Name => calls,
        Doubt::Import => imports,
    };
    let found = scope.sights.iter().filter_map(|sight| match sight.seen {
        Seen::Doubt(doubt) if hides(doubt, sight.spot.source) => Some((doubt, sight.spot)),
        _ => None,
    });
    found.collect()
}

/// A word without which a file cannot hold `thing`, however badly it parses.
fn telltale(thing: &Thing) -> Option<&str> {
    match thing {
        Thing::Construct(Construct::For | Construct::ForStatement | Construct::Comprehension) => {
            Some("for")
        }
        Thing::Construct(Construct::While | Construct::DoWhile) => Some("while"),
        Thing::Construct(Construct::Goto) => Some("goto"),
        Thing::Construct(Construct::Break) => Some("break"),
        Thing::Construct(Construct::Continue) => Some("continue"),
        Thing::Call(pattern) => pattern.rsplit('.').find(|word| *word != "*"),
        _ => None,
    }
}

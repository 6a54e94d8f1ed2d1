//! The sentences of a rule's finding, each without its full stop.

use super::config::{Construct, Test, Thing};
use super::search::{Hit, STDLIB};
use crate::model::text::{one_line, series};
use crate::syntax::outline::Doubt;

/// The most names that one sentence lists.
const MAX_NAMES: usize = 6;

const NO_CALL: &str = " does not call ";

/// One text for all `sentences`, in which those about absent calls become one sentence.
pub fn together(sentences: &[&str]) -> String {
    fn subject(sentence: &str) -> Option<&str> {
        sentence.split_once(NO_CALL).map(|(subject, _)| subject)
    }
    let runs = sentences.chunk_by(|a, b| subject(a).is_some() && subject(a) == subject(b));
    let merged = runs.map(|run| match subject(run[0]) {
        Some(subject) => {
            let names = run.iter().filter_map(|it| Some(it.split_once(NO_CALL)?.1.to_owned()));
            format!("{subject}{NO_CALL}{}", series(&Vec::from_iter(names), "or"))
        }
        None => run[0].to_owned(),
    });
    Vec::from_iter(merged).join(". ")
}

pub fn found(title: &str, test: &Test, hits: &[Hit]) -> String {
    match test {
        Test::Requires(thing) => format!("{title} {}", does(thing, hits)),
        Test::Forbids(thing @ Thing::ImportBeyond(allowed)) if allowed == &[STDLIB] => {
            format!("{title} {}, from outside the standard library", does(thing, hits))
        }
        Test::Forbids(thing @ (Thing::BuiltinBeyond(allowed) | Thing::ImportBeyond(allowed)))
            if !allowed.is_empty() =>
        {
            format!("{title} {}, and only {} may be used", does(thing, hits), list(allowed))
        }
        Test::Forbids(thing) => format!("{title} {}, which is not allowed", does(thing, hits)),
    }
}

pub fn possible(title: &str, thing: &Thing, hits: &[Hit]) -> String {
    format!("The source does not show whether {title} {}", does(thing, hits))
}

pub fn doubtful(title: &str, thing: &Thing, doubt: Doubt, line: usize) -> String {
    let cause = match doubt {
        Doubt::Broken | Doubt::Skimmed => format!("line {line} does not parse"),
        Doubt::Unread => "one of its files cannot be read".to_owned(),
        Doubt::Code => format!("line {line} runs text as code"),
        Doubt::Name => format!("line {line} looks up a name as it runs"),
        Doubt::Import => format!("line {line} chooses a module as it runs"),
    };
    format!("{}, since {cause}", possible(title, thing, &[]))
}

pub fn lacking(title: &str, thing: &Thing) -> String {
    let but = |allowed: &[String]| match allowed {
        [] => String::new(),
        _ => format!(" but {}", list(allowed)),
    };
    match thing {
        Thing::Construct(Construct::Docstring) => format!("{title} has no docstring"),
        Thing::Construct(construct) => format!("{title} uses no {}", noun(*construct)),
        Thing::Call(name) => format!("{title}{NO_CALL}{}", pattern(name)),
        Thing::Import(name) => format!("{title} does not import `{name}`"),
        Thing::BuiltinBeyond(allowed) => format!("{title} uses nothing built in{}", but(allowed)),
        Thing::ImportBeyond(allowed) => format!("{title} imports nothing{}", but(allowed)),
    }
}

fn does(thing: &Thing, hits: &[Hit]) -> String {
    let mut names: Vec<String> = Vec::new();
    for name in hits.iter().filter_map(|hit| hit.name.as_ref()) {
        if names.len() < MAX_NAMES && !names.contains(name) {
            names.push(name.clone());
        }
    }
    let named = |otherwise: &str| if names.is_empty() { otherwise.into() } else { quoted(&names) };
    match thing {
        Thing::Construct(Construct::Docstring) => "has a docstring".to_owned(),
        Thing::Construct(Construct::Recursion) => "uses recursion".to_owned(),
        Thing::Construct(construct @ (Construct::If | Construct::Assert)) => {
            format!("uses an {}", noun(*construct))
        }
        Thing::Construct(construct) => format!("uses a {}", noun(*construct)),
        Thing::Call(name) => format!("calls {}", named(&pattern(name))),
        Thing::Import(name) => format!("imports `{name}`"),
        Thing::BuiltinBeyond(_) => format!("uses {}", named("a built-in that is not allowed")),
        Thing::ImportBeyond(_) => format!("imports {}", named("a module that is not allowed")),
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

//! Outlines Python 2 and 3.
//!
//! [`collect`] notes the scopes, the names that each binds and every mention of a
//! name. [`resolve`] then follows Python's rules of scope to what each mention means,
//! so that a variable called `max` is not the built-in, and an alias of it is.

mod bind;
mod blocks;
mod collect;
mod expression;
mod resolve;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::outline::{Fact, Outline, What};
use super::tree::{ParseError, Tree};

pub(super) fn outline(tree: &Tree) -> Result<Outline, ParseError> {
    let mut module = Module { scopes: vec![Scope::default()], ..Module::default() };
    if blocks::is_damaged(tree) {
        for block in blocks::split(tree)? {
            match blocks::function_name(&block).filter(|_| blocks::is_damaged(&block)) {
                Some(name) => blocks::skim(&mut module, name, &block),
                None => collect::add(&mut module, &block),
            }
        }
    } else {
        collect::add(&mut module, tree);
    }
    module.outline.docstring = collect::docstring(tree, tree.root());
    Ok(resolve::finish(module))
}

/// The index of the file's own scope.
const GLOBAL: usize = 0;

/// A file's outline while its names are not yet resolved.
#[derive(Default)]
struct Module {
    outline: Outline,
    scopes: Vec<Scope>,
    mentions: Vec<Mention>,
    lambdas: HashMap<Position, usize>,
    /// The attributes that the file assigns to, which are data and not methods.
    fields: HashSet<String>,
    /// Whether a string names a function that imports, and so could make `eval` import.
    quotes_import: bool,
}

#[derive(Default)]
struct Scope {
    kind: ScopeKind,
    parent: Option<usize>,
    bindings: HashMap<String, Vec<Binding>>,
    /// The names of its `global` and `nonlocal` statements, with the scope that each is in.
    borrowed: HashMap<String, usize>,
}

#[derive(Default, PartialEq)]
enum ScopeKind {
    #[default]
    Module,
    Function,
    /// With its name, and the names of its bases.
    Class(String, Vec<String>),
    Comprehension,
}

/// A line and a column.
type Position = (usize, usize);

struct Binding {
    /// Where the name starts to have this value.
    from: Position,
    /// It stands directly in its scope, under no `if`, `try` or loop.
    unconditional: bool,
    value: Value,
}

#[derive(Clone)]
enum Value {
    Function(usize),
    /// The index of the class's scope.
    Class(usize),
    Import(String),
    /// An expression that may be, or hold, what these paths lead to.
    Alias(Rc<[Carried]>),
    /// Typed input, or a literal with no word in it: neither can hide code of the student's.
    Inert,
    Data,
}

/// A path on the right of an assignment.
#[derive(Clone)]
struct Carried {
    path: Path,
    place: Place,
    /// It went into a call, as in `partial(max)`, and so may not be in the result.
    through_call: bool,
}

/// A name and the attributes taken from it, as in `os.path.join`.
#[derive(Clone)]
struct Path {
    root: Root,
    attributes: Vec<String>,
}

#[derive(Clone)]
enum Root {
    Name(String),
    /// `__import__("math")`.
    Module(String),
    /// A lambda, by its position.
    Lambda(Position),
    /// The result of calling this name.
    Result(String),
    /// A string, list or other value written out.
    Literal,
    Other,
}

#[derive(Clone, Copy)]
struct Place {
    scope: usize,
    at: Position,
    in_loop: bool,
}

struct Mention {
    path: Path,
    place: Place,
    owner: Option<usize>,
    /// `None` where the path is not called.
    argument: Option<Argument>,
}

/// What a call is given, as far as that matters to `eval` and its like.
enum Argument {
    /// A string literal.
    Text(String),
    /// Typed input, and the variables that are joined to it.
    Typed(Vec<String>),
    Other,
}

impl Module {
    fn note(&mut self, owner: Option<usize>, line: usize, what: What) {
        self.outline.facts.push(Fact { owner, line, what });
    }

    fn bind(&mut self, scope: usize, name: String, binding: Binding) {
        let scope = self.scopes[scope].borrowed.get(&name).copied().unwrap_or(scope);
        self.scopes[scope].bindings.entry(name).or_default().push(binding);
    }
}

//! The scopes, bindings and mentions of names in one Python file.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::syntax::outline::Outline;

/// The index of the module scope. A default context starts in it.
pub const GLOBAL: usize = 0;

/// A file's outline while its names are not yet resolved.
#[derive(Default)]
pub struct Module {
    pub outline: Outline,
    pub scopes: Vec<Scope>,
    pub mentions: Vec<Mention>,
    pub lambdas: HashMap<Position, usize>,
    /// The attributes that the file assigns to, which are data and not methods.
    pub fields: HashSet<String>,
    /// Whether a string names a function that imports, and so could make `eval` import.
    pub import_in_string: bool,
}

#[derive(Default)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<usize>,
    pub bindings: HashMap<String, Vec<Binding>>,
    /// The names of its `global` and `nonlocal` statements, with the scope that each is in.
    pub nonlocals: HashMap<String, usize>,
}

#[derive(Default, PartialEq)]
pub enum ScopeKind {
    #[default]
    Module,
    Function,
    /// With its name, and the names of its bases.
    Class(String, Vec<String>),
    Comprehension,
}

/// A line and a column.
pub type Position = (usize, usize);

pub struct Binding {
    /// Where the name starts to have this value.
    pub from: Position,
    /// It is directly in its scope, not inside an `if`, `try` or loop.
    pub unconditional: bool,
    pub value: Value,
}

#[derive(Clone)]
pub enum Value {
    Function(usize),
    /// The index of the class's scope.
    Class(usize),
    Import(String),
    /// An expression that may be, or contain, the values of these paths.
    Alias(Rc<[Alias]>),
    /// User input, or a literal with no letters. Passing it to `eval` hides no code of the student.
    Harmless,
    Data,
}

/// A path on the right of an assignment.
#[derive(Clone)]
pub struct Alias {
    pub path: Path,
    pub place: Place,
    /// It is an argument of a call, as in `partial(max)`, and so may not be in the result.
    pub through_call: bool,
}

/// A name and the attributes taken from it, as in `os.path.join`.
#[derive(Clone)]
pub struct Path {
    pub root: Root,
    pub attributes: Vec<String>,
}

#[derive(Clone)]
pub enum Root {
    Name(String),
    /// `__import__("math")`.
    Module(String),
    /// A lambda, by its position.
    Lambda(Position),
    /// The result of calling this name.
    Result(String),
    /// A string, list or other literal.
    Literal,
    Other,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub scope: usize,
    pub at: Position,
    pub in_loop: bool,
}

pub struct Mention {
    pub path: Path,
    pub place: Place,
    pub owner: Option<usize>,
    /// `None` where the path is not called.
    pub argument: Option<Argument>,
}

/// The argument of a call, as far as it matters for `eval` and similar functions.
pub enum Argument {
    /// A string literal.
    Text(String),
    /// User input, and the variables that are combined with it.
    Input(Vec<String>),
    Other,
}

impl Module {
    pub fn bind(&mut self, scope: usize, name: String, binding: Binding) {
        let scope = self.scopes[scope].nonlocals.get(&name).copied().unwrap_or(scope);
        self.scopes[scope].bindings.entry(name).or_default().push(binding);
    }
}

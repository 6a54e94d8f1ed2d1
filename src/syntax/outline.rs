//! What one file defines and does, in the same terms for every language.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Construct, work};
use crate::model::{CellMap, SourcePlace};

#[derive(Debug, Default)]
pub struct Outline {
    pub functions: Vec<Function>,
    pub facts: Vec<Fact>,
    /// What each name at the top level of a Python file refers to.
    pub exports: BTreeMap<String, Export>,
    /// The modules of Python's `from ... import *`.
    pub wildcards: Vec<String>,
    /// In C, C++ and Java: the types that it defines, and its variables outside any function.
    pub classes: BTreeSet<String>,
    pub variables: BTreeSet<String>,
    pub package: Option<String>,
    /// The line of the file's own docstring or opening comment.
    pub docstring: Option<usize>,
    pub lines: Vec<String>,
    /// In a notebook: where its cells are in `lines`, and the lines that the instructor provides.
    pub cells: CellMap,
    pub provided: Vec<Range<usize>>,
    /// In a notebook: the lines within a syntax error. Prose in a code cell can look like code.
    pub garbled: BTreeSet<usize>,
}

#[derive(Debug)]
pub struct Export {
    /// Where the name is last given a value.
    pub line: usize,
    pub targets: Vec<Target>,
}

/// A function, method, lambda or macro.
#[derive(Debug, Default)]
pub struct Function {
    /// Empty for a lambda that is given no name.
    pub name: String,
    /// The class or namespace that it is a member of.
    pub class: Option<String>,
    pub line: usize,
    /// The function that it is written inside.
    pub within: Option<usize>,
    pub docstring: Option<usize>,
    /// The minimum and maximum number of arguments, in languages that have overloading.
    pub arity: Option<(usize, usize)>,
}

#[derive(Debug)]
pub struct Fact {
    /// The innermost function that contains it.
    pub owner: Option<usize>,
    pub line: usize,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Construct(Construct),
    Use(Use),
    Import(Import),
    Gap(Gap),
}

/// A reference to something that can be called.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub target: Target,
    /// False where it is only passed on or stored, as in `key=max`.
    pub called: bool,
    /// False where the name could also refer to something else.
    pub certain: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A function of this file.
    Own(usize),
    /// One of Python's functions that need no import.
    Builtin(String),
    /// A method of an object whose class the student did not write.
    Method(String),
    /// A dotted Python name that starts with a module, which may be the student's.
    Imported(String),
    /// A name in C, C++ or Java, which any file of the submission may define.
    Named(Named),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Named {
    pub receiver: Receiver,
    pub name: String,
    /// How many arguments it is given, if it is called.
    pub arity: Option<usize>,
}

/// The qualifier before a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Receiver {
    /// Nothing, or `this`.
    None,
    /// A class or namespace, as a dotted path.
    Path(String),
    /// An object, with its type where that was declared.
    Object(Option<String>),
}

#[derive(Clone, Debug)]
pub struct Import {
    /// A dotted name, with leading dots if it is relative, or a header's path.
    pub module: String,
    /// The names taken from it.
    pub members: Vec<String>,
}

/// A reason why the outline may be incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    SyntaxError,
    /// A function has a syntax error, so only its keywords and calls were extracted.
    KeywordsOnly,
    UnreadableFile,
    /// Text is run as code.
    DynamicCode,
    /// A function is looked up by a name that is computed at run time.
    DynamicName,
    /// A module is imported by a name that is computed at run time.
    DynamicImport,
}

impl Outline {
    pub(super) fn add_fact(&mut self, owner: Option<usize>, line: usize, kind: Kind) {
        self.facts.push(Fact { owner, line, kind });
    }

    /// Returns the function's index.
    pub(super) fn add_function(&mut self, function: Function) -> usize {
        self.functions.push(function);
        self.functions.len() - 1
    }

    /// What a name may refer to through Python's `from ... import *`.
    pub fn wildcard_targets(&self, name: &str) -> Vec<Target> {
        work::spend(work::RESULT * self.wildcards.len());
        self.wildcards.iter().map(|module| Target::Imported(join(module, name))).collect()
    }

    /// The lines that a syntax error at `line` can affect: its cell, or else the whole file.
    pub fn lines_parsed_with(&self, line: usize) -> Range<usize> {
        self.cells.span(line).map_or(1..self.lines.len() + 1, |span| span.lines.clone())
    }

    /// Whether a word is anywhere in these lines, even in a comment.
    pub fn has_word(&self, lines: Range<usize>, word: &str) -> bool {
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        lines.map(|at| self.line(at)).any(|line| line.split(is_separator).any(|it| it == word))
    }

    pub fn is_provided(&self, line: usize) -> bool {
        self.provided.iter().any(|lines| lines.contains(&line))
    }

    pub fn place(&self, line: usize) -> SourcePlace {
        self.cells.place(line)
    }

    /// The lines that do not parse, in order.
    pub fn error_lines(&self) -> impl Iterator<Item = usize> {
        let broken = |kind: &Kind| matches!(kind, Kind::Gap(Gap::SyntaxError | Gap::KeywordsOnly));
        self.facts.iter().filter(move |fact| broken(&fact.kind)).map(|fact| fact.line)
    }

    /// The text of a line, counted from 1.
    pub fn line(&self, number: usize) -> &str {
        self.lines.get(number.wrapping_sub(1)).map_or("", String::as_str)
    }
}

impl Import {
    /// An import of a whole module.
    pub(super) fn of(module: String) -> Self {
        Self { module, members: Vec::new() }
    }
}

/// The first part of a dotted name.
pub fn package(path: &str) -> &str {
    path.split('.').next().unwrap_or_default()
}

/// A member of a module, whose name may be only the dots of a relative import.
pub fn join(module: &str, member: &str) -> String {
    work::scan(module);
    format!("{module}{}{member}", if module.ends_with('.') { "" } else { "." })
}

impl Function {
    /// Whether `name`, or `Class.name`, means this function.
    pub fn has_name(&self, name: &str) -> bool {
        match name.rsplit_once('.') {
            Some((class, name)) => self.name == name && self.class.as_deref() == Some(class),
            None => self.name == name,
        }
    }
}

//! What one file defines and does, in the same terms for every language.

use std::collections::{BTreeMap, BTreeSet};

use super::grammar::Grammar;
use super::tree::{ParseError, Tree};
use super::{braces, python, work};

#[derive(Debug, Default)]
pub struct Outline {
    pub functions: Vec<Function>,
    pub facts: Vec<Fact>,
    /// What each name at the top of a Python file stands for.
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
    /// The fewest and the most arguments, in the languages that tell overloads apart by them.
    pub arity: Option<(usize, usize)>,
}

#[derive(Debug)]
pub struct Fact {
    /// The innermost function that holds it.
    pub owner: Option<usize>,
    pub line: usize,
    pub what: What,
}

#[derive(Debug)]
pub enum What {
    Shape(Shape),
    Use(Use),
    Import(Import),
    Doubt(Doubt),
}

/// A statement or expression of some kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    For,
    Comprehension,
    While,
    DoWhile,
    If,
    Switch,
    Break,
    Continue,
    Goto,
    Return,
    Try,
    Raise,
    Assert,
    With,
    Yield,
    Lambda,
    Function,
    Class,
    Global,
    Slice,
}

/// A mention of something that can be called.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub target: Target,
    /// False where it is only passed on or stored, as in `key=max`.
    pub called: bool,
    /// False where the same words could mean something else.
    pub certain: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A function of this file.
    Own(usize),
    /// One of Python's functions that need no import.
    Builtin(String),
    /// A method of an object that is not of the student's making.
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

/// What stands before a name.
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

/// Something that the source does not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The grammar cannot read this line.
    Broken,
    /// Nor can it read this function, whose keywords and calls were picked out instead.
    Skimmed,
    /// The whole file could not be read.
    Unread,
    /// Text is run as code.
    Code,
    /// A function is looked up by a name that is worked out as the program runs.
    Name,
    /// So is a module.
    Import,
}

impl Outline {
    pub fn read(grammar: Grammar, bytes: &[u8]) -> Result<Self, ParseError> {
        let tree = Tree::new(grammar, bytes)?;
        let mut outline = match grammar {
            Grammar::Python | Grammar::Python2 => python::outline(&tree)?,
            Grammar::C | Grammar::Cpp | Grammar::Java => braces::outline(&tree),
            Grammar::JavaScript => return Err(ParseError::NoRules(grammar)),
        };
        outline.facts.sort_by_key(|fact| fact.line);
        outline.lines = tree.source().lines().map(str::to_owned).collect();
        Ok(outline)
    }

    /// Stands for a file that may hold anything.
    pub(super) fn unread() -> Self {
        let fact = Fact { owner: None, line: 1, what: What::Doubt(Doubt::Unread) };
        Self { facts: vec![fact], ..Self::default() }
    }

    /// What a Python name that the file does not bind may stand for.
    pub fn starred(&self, name: &str) -> Vec<Target> {
        work::spend(work::RESULT * self.wildcards.len());
        self.wildcards.iter().map(|module| Target::Imported(join(module, name))).collect()
    }

    /// Whether a word is anywhere in the file, if only in a comment.
    pub fn has_word(&self, word: &str) -> bool {
        let apart = |c: char| !c.is_alphanumeric() && c != '_';
        self.lines.iter().any(|line| line.split(apart).any(|found| found == word))
    }

    pub fn first_unreadable_line(&self) -> Option<usize> {
        let broken =
            |fact: &&Fact| matches!(fact.what, What::Doubt(Doubt::Broken | Doubt::Skimmed));
        self.facts.iter().find(broken).map(|fact| fact.line)
    }

    /// The text of a line, counted from 1.
    pub fn line(&self, number: usize) -> &str {
        self.lines.get(number.wrapping_sub(1)).map_or("", String::as_str)
    }
}

impl Fact {
    pub fn target(&self) -> Option<&Target> {
        match &self.what {
            What::Use(found) => Some(&found.target),
            _ => None,
        }
    }
}

impl Import {
    /// The outermost package of the module.
    pub fn package(&self) -> Option<&str> {
        self.module.split('.').next()
    }
}

impl Target {
    /// The outermost package that a Python name leads into.
    pub fn package(&self) -> Option<&str> {
        let Self::Imported(path) = self else { return None };
        path.split('.').next()
    }
}

impl Shape {
    /// What a keyword shows, where there is no tree to go by.
    pub(super) fn of_keyword(word: &str) -> Option<Self> {
        Some(match word {
            "for" => Self::For,
            "while" => Self::While,
            "if" => Self::If,
            "break" => Self::Break,
            "continue" => Self::Continue,
            "return" => Self::Return,
            "try" => Self::Try,
            _ => return None,
        })
    }
}

/// A member of a module, whose name may be nothing but the dots of a relative import.
pub fn join(module: &str, member: &str) -> String {
    work::scan(module);
    format!("{module}{}{member}", if module.ends_with('.') { "" } else { "." })
}

impl Function {
    /// Whether `name`, or `Class.name`, means this function.
    pub fn answers_to(&self, name: &str) -> bool {
        match name.rsplit_once('.') {
            Some((class, name)) => self.name == name && self.class.as_deref() == Some(class),
            None => self.name == name,
        }
    }
}

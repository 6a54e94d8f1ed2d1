//! The trait that every language implements.

use crate::model::{LanguageId, path};
use crate::syntax::{Grammar, ParseError, Tree};

/// The fixed facts about a language. Start from [`Info::DEFAULT`].
pub struct Info {
    /// Its key is the value of `language` in a suite.
    pub id: Option<LanguageId>,
    /// The name that messages use.
    pub name: &'static str,
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
    pub grammar: Option<Grammar>,
    /// Whether a compiler builds the program, which then starts at a `main` function.
    pub is_compiled: bool,
    /// Whether a file uses another by naming its class, without an import.
    pub finds_classes_by_name: bool,
    /// Whether a job's [`crate::model::Driver`] can run the program.
    pub runs_drivers: bool,
    /// Whether `call` cases work.
    pub has_call_harness: bool,
    /// The Debian and Ubuntu package that an evaluator installs.
    pub debian_package: &'static str,
    /// The usual command names, for reading the test commands of other platforms.
    pub compilers: &'static [&'static str],
    pub interpreters: &'static [&'static str],
    /// Files that the language's tools look for, and that are never the program.
    pub tool_files: &'static [&'static str],
    /// Text that shows a file to be a unit test.
    pub test_markers: &'static [&'static str],
}

impl Info {
    pub const DEFAULT: Self = Self {
        id: None,
        name: "",
        extensions: &[],
        grammar: None,
        is_compiled: false,
        finds_classes_by_name: false,
        runs_drivers: false,
        has_call_harness: false,
        debian_package: "",
        compilers: &[],
        interpreters: &[],
        tool_files: &[],
        test_markers: &[],
    };

    pub fn has_extension(&self, file: &str) -> bool {
        path::has_extension(file, self.extensions)
    }
}

pub trait Language: Sync {
    fn info(&self) -> &Info;

    fn parse(&self, source: &[u8]) -> Result<Tree, ParseError> {
        let Info { grammar, name, .. } = self.info();
        Tree::new(grammar.ok_or(ParseError::NoGrammar(name))?, source)
    }

    /// Whether a program in this language can be built together with `file`. `None` for a
    /// script, which may start a program in any language.
    fn links_with(&self, _file: &str) -> Option<bool> {
        None
    }

    /// The source file that one of [`Info::interpreters`] runs, if `target` is not a file name.
    fn source_of(&self, _target: &str) -> Option<String> {
        None
    }
}

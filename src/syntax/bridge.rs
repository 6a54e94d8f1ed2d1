//! Temporary: serves callers that still pass a `Language`.

use super::{Grammar, ParseError, Tree};
use crate::model::Language;

pub trait Bridge {
    fn grammar(self) -> Option<Grammar>;
    fn parse(self, bytes: &[u8]) -> Result<Tree, ParseError>;
}

impl Bridge for Language {
    fn grammar(self) -> Option<Grammar> {
        use Grammar::*;
        [Python, Python2, C, Cpp, Java, JavaScript].into_iter().find(|g| g.name() == self.name())
    }

    fn parse(self, bytes: &[u8]) -> Result<Tree, ParseError> {
        Tree::new(self.grammar().ok_or(ParseError::NoGrammar(self.name()))?, bytes)
    }
}

impl Tree {
    pub fn parse(language: Language, bytes: &[u8]) -> Result<Self, String> {
        language.parse(bytes).map_err(|error| error.to_string())
    }
}

pub fn is_standard(language: Language, import: &str) -> bool {
    language.grammar().is_some_and(|grammar| grammar.is_standard(import))
}

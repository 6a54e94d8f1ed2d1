//! Temporary: serves callers that still pass a language.

use super::Tree;
use crate::languages;
use crate::model::LanguageId;

impl Tree {
    pub fn parse(language: LanguageId, bytes: &[u8]) -> Result<Self, String> {
        languages::get(language).parse(bytes).map_err(|error| error.to_string())
    }
}

pub fn is_standard(language: LanguageId, import: &str) -> bool {
    languages::get(language).info().grammar.is_some_and(|grammar| grammar.is_standard(import))
}

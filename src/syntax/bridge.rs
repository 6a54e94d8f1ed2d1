//! Temporary: serves callers that still pass a language.

use super::Tree;
use crate::languages;
use crate::model::LanguageId;

impl Tree {
    pub fn parse(language: LanguageId, bytes: &[u8]) -> Result<Self, String> {
        languages::get(language).parse(bytes).map_err(|error| error.to_string())
    }
}

impl From<crate::document::DocumentError> for String {
    fn from(error: crate::document::DocumentError) -> Self {
        error.to_string()
    }
}

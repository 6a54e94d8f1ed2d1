//! Writes generated cases as TOML, and reads them back with their suite's defaults.
//!
//! A generated case goes through the same reader as a written one, so the text that an instructor
//! is offered is exactly the case that was run.

use toml::{Table, Value};
use toml_edit::{DocumentMut, Item};

use super::generate::Slot;
use super::{Assignment, Case, suite};
use crate::config::table::Document;
use crate::config::{emit, helpers};
use crate::diag::{Diagnostic, Result};

/// A case that is not saved in a suite file yet.
#[derive(Clone, Debug)]
pub struct Draft {
    pub slot: Slot,
    pub input: String,
    /// The output or the returned value, after the reference has run.
    pub expected: Option<String>,
}

impl Draft {
    /// The keys of the `[[case]]`.
    pub fn keys(&self, name: &str, hidden: bool) -> Table {
        let (key, input, answer_key) = self.slot.keys(&self.input);
        let keys: [(&str, Value); 3] =
            [("name", name.into()), ("hidden", hidden.into()), (key, input)];
        let expected = self.expected.as_deref().map(|text| (answer_key, text.into()));
        keys.into_iter().chain(expected).map(|(key, value)| (key.to_owned(), value)).collect()
    }

    pub fn toml(&self, name: &str, hidden: bool) -> String {
        format!("[[case]]\n{}", emit::document(&self.keys(name, hidden)))
    }
}

/// A suite's file without its cases.
pub struct CaseTemplate<'a> {
    assignment: &'a Assignment,
    suite: &'a str,
    head: Document,
}

impl<'a> CaseTemplate<'a> {
    pub fn new(assignment: &'a Assignment, suite: &'a str) -> Result<Self> {
        let mut head = document(assignment, suite)?;
        let mut tables = editable(&head)?;
        tables.remove("case");
        tables.remove("generate");
        head.text = tables.to_string();
        Ok(Self { assignment, suite, head })
    }

    pub fn case(&self, draft: &Draft) -> Result<Case> {
        let document = Document {
            name: format!("{} (a generated case)", self.head.name),
            text: format!("{}\n{}", self.head.text, draft.toml("generated", false)),
        };
        Ok(suite::read(self.suite, &document, &self.assignment.helpers)?.cases.remove(0))
    }
}

/// The file of a suite, named by its path in the course.
pub fn document(assignment: &Assignment, suite: &str) -> Result<Document> {
    let file = format!("{suite}.toml");
    let bytes = helpers::find(&assignment.helpers, &file).cloned().unwrap_or_default();
    Document::decode(format!("testcases/{}/{file}", assignment.id), &bytes)
}

/// Parses the file for editing, which keeps its comments and layout.
pub fn editable(document: &Document) -> Result<DocumentMut> {
    document.text.parse().map_err(|error: toml_edit::TomlError| {
        let diagnostic = Diagnostic::new(error.message(), "fix the TOML here");
        diagnostic.at(&document.name, &document.text, error.span().unwrap_or(0..0))
    })
}

/// Appends `cases`, from [`Draft::toml`], to the text of a suite's file.
pub fn append(suite: &Document, cases: &[String]) -> Result<String> {
    let mut tables = editable(suite)?;
    let mut text = suite.text.clone();
    // TOML does not allow `[[case]]` after an inline `case = [...]`.
    if tables.get("case").is_some_and(Item::is_array) {
        let list = tables.remove("case").and_then(|list| list.into_array_of_tables().ok());
        tables.extend(list.map(|list| ("case", Item::ArrayOfTables(list))));
        text = tables.to_string();
    }
    Ok(format!("{}\n\n{}", text.trim_end(), cases.join("\n")))
}

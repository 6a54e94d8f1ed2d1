//! Writing the reference's answer into a case.

use std::collections::BTreeMap;

use toml_edit::{Item, TableLike, Value};

use crate::config::emit;
use crate::model::Failure;

/// What a program gave for a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Its output, or the returned value as a literal.
    pub text: Vec<u8>,
    pub files: BTreeMap<String, Vec<u8>>,
}

/// An answer, or the reason why the program gave none.
pub type Recorded = Result<Answer, Failure>;

pub fn no_answer() -> Failure {
    Failure::new("fails a case that has no answer to record")
}

/// What recording changed in one case.
#[derive(Default)]
pub struct CaseEdit {
    /// New contents for helper files.
    pub files: BTreeMap<String, Vec<u8>>,
    /// A key to add, with the extension and the contents of the new helper file that it names.
    pub new_file: Option<(&'static str, &'static str, Vec<u8>)>,
    /// A key was added.
    pub fills: bool,
    /// An existing expectation was replaced.
    pub overwrites: bool,
}

impl CaseEdit {
    /// Sets `key`, and keeps any comment around its old value.
    pub fn set_text(
        &mut self,
        table: &mut dyn TableLike,
        key: &str,
        bytes: Vec<u8>,
    ) -> Result<(), Failure> {
        let text = String::from_utf8(bytes).map_err(|_| {
            Failure::new("wrote bytes that are not UTF-8, which TOML can't hold")
                .advise("Name an empty file in `stdout_file`, set `raw = true`, and record again.")
        })?;
        let mut value = emit::text(&text).parse().unwrap_or_else(|_| Value::from(&text));
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) if old.as_str() == Some(&text) => {}
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
                self.overwrites = true;
            }
            None => {
                table.insert(key, value.into());
                self.fills = true;
            }
        }
        Ok(())
    }

    /// Asks for a new helper file, which `key` will name.
    pub fn add_file(&mut self, key: &'static str, extension: &'static str, bytes: Vec<u8>) {
        (self.new_file, self.fills) = (Some((key, extension, bytes)), true);
    }

    /// Replaces the contents of the helper file that `key` names.
    pub fn set_file(&mut self, table: &dyn TableLike, key: &str, bytes: Vec<u8>) {
        let path = table.get(key).and_then(Item::as_str);
        self.files.extend(path.map(|path| (path.replace('\\', "/"), bytes)));
        self.overwrites = true;
    }
}

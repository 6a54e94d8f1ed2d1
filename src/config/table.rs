//! Reads a TOML file table by table, so that every error has a line, a column and a fix.
//!
//! Several structs may share one table, each taking the keys that it knows;
//! [`Table::only`] then rejects the keys that none of them knows.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::{self, DeserializeOwned};
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use crate::diag::{Diagnostic, Result, suggest};
use crate::encoding;

/// A TOML file: its name for error messages, and its text with LF line endings.
pub struct Document {
    pub name: String,
    pub text: String,
}

impl Document {
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self> {
        let name = name.into();
        // TOML allows no bare carriage return, so this changes no valid file's meaning.
        let text = decode_text(&name, bytes)?.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { name, text })
    }

    pub fn root(&self) -> Result<Table<'_>> {
        let table = DeTable::parse(&self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let before = &self.text[..self.text.floor_char_boundary(span.start)];
            let line = self.text[before.rfind('\n').map_or(0, |at| at + 1)..].lines().next();
            let help = syntax_help(error.message(), line.unwrap_or_default());
            self.error(span, error.message(), help)
        })?;
        Ok(Table { document: self, span: 0..0, entries: table.into_inner() })
    }

    fn error(&self, span: Range<usize>, message: &str, help: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message, help).at(&self.name, &self.text, span)
    }
}

/// Decodes the file `name` as UTF-8 or UTF-16. Guessing another encoding could change a mark.
pub fn decode_text<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    encoding::unicode(bytes).map_err(|offset| {
        let error = Diagnostic::new("the file is not UTF-8 or UTF-16", "save the file as UTF-8");
        error.at(name, &String::from_utf8_lossy(bytes), offset..offset + 3)
    })
}

/// One table of a [`Document`].
pub struct Table<'a> {
    document: &'a Document,
    span: Range<usize>,
    entries: DeTable<'a>,
}

impl<'a> Table<'a> {
    /// Reads the keys that `T` has. Structs nested in `T` should deny unknown fields.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        let known = keys::<T>();
        let entries = self.entries.iter().filter(|(key, _)| known.contains(&&**key.get_ref()));
        let entries = entries.map(|(key, value)| (key.clone(), value.clone())).collect();
        let deserializer = Deserializer::from(Spanned::new(self.span.clone(), entries));
        T::deserialize(deserializer).map_err(|error| {
            let (message, help) = explain(error.message());
            self.document.error(error.span().unwrap_or(self.span.clone()), &message, help)
        })
    }

    /// Rejects any key that is in none of the lists, which come from [`keys`].
    pub fn only(&self, known: &[&[&str]]) -> Result<()> {
        let known = || known.iter().flat_map(|list| list.iter().copied());
        let unknown = self.entries.keys().find(|key| !known().any(|name| name == key.get_ref()));
        let Some(key) = unknown else { return Ok(()) };
        let message = format!("unknown key `{}`", key.get_ref());
        Err(self.document.error(key.span(), &message, suggest(key.get_ref(), known())))
    }

    /// Like [`Self::read`], but rejects keys that `T` does not have.
    pub fn read_all<T: DeserializeOwned>(&self) -> Result<T> {
        self.only(&[keys::<T>()])?;
        self.read()
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// The name, for error messages, of a file that is at `path` beside this table's own.
    pub fn beside(&self, path: &str) -> String {
        format!("{}{path}", crate::model::path::folder(&self.document.name))
    }

    /// The table under `key`, if there is one.
    pub fn child(&self, key: &str) -> Result<Option<Self>> {
        let Some(value) = self.entries.get(key) else { return Ok(None) };
        let help = format!("write it as `[{key}]` or `{key} = {{ ... }}`");
        let error = || self.error(key, format!("`{key}` must be a table"), help);
        self.nested(value).map(Some).ok_or_else(error)
    }

    /// The tables of the list under `key`.
    pub fn children(&self, key: &str) -> Result<Vec<Self>> {
        let Some(value) = self.entries.get(key) else { return Ok(Vec::new()) };
        let help = format!("start each one with `[[{key}]]`, in double brackets");
        let list = value.get_ref().as_array();
        list.and_then(|list| list.iter().map(|value| self.nested(value)).collect())
            .ok_or_else(|| self.error(key, format!("`{key}` must be a list of tables"), help))
    }

    /// An error that points at the value of `key`, or at the table if it has no such key.
    pub fn error(
        &self,
        key: &str,
        message: impl AsRef<str>,
        help: impl Into<String>,
    ) -> Diagnostic {
        let span = self.entries.get(key).map_or(self.span.clone(), Spanned::span);
        self.document.error(span, message.as_ref(), help)
    }

    fn nested(&self, value: &Spanned<DeValue<'a>>) -> Option<Self> {
        let entries = value.get_ref().as_table()?.clone();
        Some(Self { document: self.document, span: value.span(), entries })
    }
}

/// The keys of a struct that derives `Deserialize` without `flatten`.
pub fn keys<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut found: &'static [&'static str] = &[];
    let _ = T::deserialize(KeyProbe(&mut found));
    found
}

/// A deserializer that records a struct's field names and then fails.
struct KeyProbe<'a>(&'a mut &'static [&'static str]);

impl<'de> de::Deserializer<'de> for KeyProbe<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: de::Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("only the field names are read"))
    }

    fn deserialize_struct<V: de::Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// Rewrites a serde error as a message and a fix for someone who does not know Rust.
fn explain(message: &str) -> (String, String) {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match quoted.split_first() {
        Some((word, known)) if message.starts_with("unknown ") => {
            let noun = if message.starts_with("unknown field") { "key" } else { "value" };
            (format!("unknown {noun} `{word}`"), suggest(word, known.iter().copied()))
        }
        Some((key, _)) if message.starts_with("missing field") => {
            (format!("missing key `{key}`"), format!("add `{key} = ...` here"))
        }
        _ => match message.rsplit_once(", expected ") {
            Some((found, expected)) => {
                let found = found.rsplit_once(": ").map_or(found, |(_, value)| value);
                let expected = match expected {
                    "a string" => "text in quotes",
                    "a boolean" => "true or false, with no quotes",
                    "a sequence" => "a list in square brackets",
                    "a map" => "a table, as in { name = \"value\" }",
                    "f64" => "a number, with no quotes",
                    "u8" | "u32" | "u64" | "usize" => {
                        "a whole number that is not negative or too large"
                    }
                    other => other,
                };
                (format!("invalid value: {found}"), format!("write {expected}"))
            }
            None => (message.to_owned(), "change this value".to_owned()),
        },
    }
}

fn syntax_help(message: &str, line: &str) -> &'static str {
    if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "replace the no-break space in this line with a normal space; web pages often have them"
    } else if message.contains("duplicate") {
        "remove one of them; a list of tables needs double brackets, as in `[[case]]`"
    } else if message.contains("escape") {
        "double the backslash, or put the text in 'single quotes'"
    } else if message.contains("string") {
        "put text in straight \"quotes\", or \"\"\"three quotes\"\"\" if it has several lines"
    } else {
        "each line must be `key = value`, a `[table]`, a `[[list]]` entry or a `# comment`"
    }
}

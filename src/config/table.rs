//! Reads a TOML file table by table, so that every error has a line, a column and a mend.
//!
//! Several structs may share one table, each taking the keys that it knows;
//! [`Table::only`] then refuses the keys that none of them has.

use std::ops::Range;

use serde::de::{self, DeserializeOwned};
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use crate::diag::{Diagnostic, suggest};
use crate::encoding;

/// A TOML file's name, as errors give it, and its text with every line end a line feed.
pub struct Document {
    pub name: String,
    pub text: String,
}

impl Document {
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let name = name.into();
        match encoding::unicode(bytes) {
            // TOML allows no bare carriage return, so this changes no valid file's meaning.
            Ok(text) => Ok(Self { name, text: text.replace("\r\n", "\n").replace('\r', "\n") }),
            Err(offset) => {
                let text = String::from_utf8_lossy(bytes);
                let message = "this is neither UTF-8 nor UTF-16, so its letters are ambiguous";
                let error = Diagnostic::new(message, "save the file as UTF-8");
                Err(error.at(name, &text, offset..offset + 3))
            }
        }
    }

    pub fn root(&self) -> Result<Table<'_>, Diagnostic> {
        let table = DeTable::parse(&self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let before = &self.text[..self.text.floor_char_boundary(span.start)];
            let line = self.text[before.rfind('\n').map_or(0, |at| at + 1)..].lines().next();
            self.error(
                span,
                error.message(),
                syntax_mend(error.message(), line.unwrap_or_default()),
            )
        })?;
        Ok(Table { document: self, span: 0..0, entries: table.into_inner() })
    }

    fn error(&self, span: Range<usize>, message: &str, help: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message, help).at(&self.name, &self.text, span)
    }
}

/// One table of a [`Document`].
pub struct Table<'a> {
    document: &'a Document,
    span: Range<usize>,
    entries: DeTable<'a>,
}

impl<'a> Table<'a> {
    /// Takes the keys that `T` has. A struct nested in `T` should deny unknown fields.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        let known = keys::<T>();
        let entries = self.entries.iter().filter(|(key, _)| known.contains(&&**key.get_ref()));
        let entries = entries.map(|(key, value)| (key.clone(), value.clone())).collect();
        T::deserialize(Deserializer::from(Spanned::new(self.span.clone(), entries))).map_err(
            |error| {
                let (message, help) = explain(error.message());
                self.document.error(error.span().unwrap_or(self.span.clone()), &message, help)
            },
        )
    }

    /// Refuses any key that is in none of the lists, which come from [`keys`].
    pub fn only(&self, known: &[&[&str]]) -> Result<(), Diagnostic> {
        let known = || known.iter().flat_map(|list| list.iter().copied());
        match self.entries.keys().find(|key| !known().any(|name| name == key.get_ref())) {
            None => Ok(()),
            Some(key) => {
                let message = format!("unknown key `{}`", key.get_ref());
                Err(self.document.error(key.span(), &message, suggest(key.get_ref(), known())))
            }
        }
    }

    /// [`Self::read`] for a table that belongs to `T` alone.
    pub fn read_all<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        self.only(&[keys::<T>()])?;
        self.read()
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// The table under `key`, if there is one.
    pub fn child(&self, key: &str) -> Result<Option<Self>, Diagnostic> {
        let Some(value) = self.entries.get(key) else { return Ok(None) };
        let help = format!("write it as `[{key}]` or `{key} = {{ ... }}`");
        let refuse = || self.error(key, format!("`{key}` must be a table"), help);
        self.nested(value).map(Some).ok_or_else(refuse)
    }

    /// The tables of the list under `key`.
    pub fn children(&self, key: &str) -> Result<Vec<Self>, Diagnostic> {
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

/// Notes the field names that serde offers, and reads nothing.
struct KeyProbe<'a>(&'a mut &'static [&'static str]);

impl<'de> de::Deserializer<'de> for KeyProbe<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: de::Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("only the keys are wanted"))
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

/// Puts one of serde's messages into an instructor's words, with a mend.
fn explain(message: &str) -> (String, String) {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match quoted.split_first() {
        Some((word, known)) if message.starts_with("unknown ") => {
            let noun = if message.starts_with("unknown field") { "key" } else { "value" };
            (format!("unknown {noun} `{word}`"), suggest(word, known.iter().copied()))
        }
        Some((key, _)) if message.starts_with("missing field") => {
            (format!("the key `{key}` is missing"), format!("add `{key} = ...` here"))
        }
        _ => match message.rsplit_once(", expected ") {
            Some((found, wanted)) => {
                let found = found.rsplit_once(": ").map_or(found, |(_, value)| value);
                let wanted = match wanted {
                    "a string" => "text in quotes",
                    "a boolean" => "true or false, with no quotes",
                    "a sequence" => "a list in square brackets",
                    "a map" => "a table, as in { name = \"value\" }",
                    "f64" => "a number, with no quotes",
                    "u8" | "u32" | "u64" | "usize" => "a whole number from 0 up, and not too large",
                    other => other,
                };
                (format!("the wrong kind of value: {found}"), format!("write {wanted}"))
            }
            None => (message.to_owned(), "change this value".to_owned()),
        },
    }
}

fn syntax_mend(message: &str, line: &str) -> &'static str {
    if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "this line has a no-break space, as text from a web page often does: type a plain one"
    } else if message.contains("duplicate") {
        "keep one of the two; a list of tables takes double brackets, as in `[[case]]`"
    } else if message.contains("escape") {
        "double the backslash, or put the text in 'single quotes'"
    } else if message.contains("string") {
        "put text in straight \"quotes\", or \"\"\"three quotes\"\"\" if it has several lines"
    } else {
        "each line is `key = value`, a `[table]`, a `[[list]]` entry or a `# comment`"
    }
}

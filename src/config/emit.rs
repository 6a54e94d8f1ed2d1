//! Writes course files with `toml_edit`, in a form that is safe to open in a text editor.
//!
//! Editors strip trailing spaces and change invisible characters, which would change an expected
//! output. So those are written as escapes.

use toml::{Table, Value};
use toml_edit::{DocumentMut, InlineTable, Item, Key};
use toml_writer::{ToTomlValue, TomlStringBuilder};

use crate::model::Points;

/// Writes plain keys first, then a section for each table and each entry of a list of tables.
pub fn document(table: &Table) -> String {
    let item = |entry: &Value| match entry {
        Value::Table(inner) => Item::Table(section(inner)),
        Value::Array(list) if !list.is_empty() && list.iter().all(Value::is_table) => {
            Item::ArrayOfTables(list.iter().filter_map(Value::as_table).map(section).collect())
        }
        _ => Item::Value(value(entry)),
    };
    let root = table.iter().map(|(name, entry)| (key(name), item(entry)));
    DocumentMut::from(toml_edit::Table::from_iter(root)).to_string()
}

/// A number if that is exact, and otherwise a fraction in quotes.
pub fn points(points: &Points) -> Value {
    let float = points.to_f64();
    match points.to_json().as_i64() {
        Some(whole) => whole.into(),
        None if float.to_string().parse().as_ref() == Ok(points) => float.into(),
        None => Value::try_from(points).expect("a fraction is stored as text"),
    }
}

/// `text` as a TOML string. Text with more than two line breaks becomes a multi-line string, and
/// so does a doctest or a docstring with any.
pub fn text(text: &str) -> String {
    let is_code = text.starts_with(">>> ") || text.starts_with("\"\"\"");
    if text.matches('\n').count() <= if is_code { 0 } else { 2 } {
        return single_line(text);
    }
    let builder = TomlStringBuilder::new(text);
    // Code is easier to read without escapes.
    let prefers_literal = (text.contains('\\') || text.contains("\"\"\""))
        && !text.contains(" \n")
        && !text.contains(|c| c != '\n' && is_invisible(c));
    let literal = builder.as_ml_literal().filter(|_| prefers_literal);
    let quoted = literal.unwrap_or(builder.as_ml_basic()).to_toml_value();
    escape_invisible(&quoted).replace(" \n", "\\u0020\n")
}

fn section(table: &Table) -> toml_edit::Table {
    table.iter().map(|(name, entry)| (key(name), value(entry))).collect()
}

fn value(entry: &Value) -> toml_edit::Value {
    entry.as_str().map_or_else(|| inline(entry), |string| parsed(&text(string)))
}

fn inline(entry: &Value) -> toml_edit::Value {
    match entry {
        Value::String(text) => parsed(&single_line(text)),
        Value::Array(list) => list.iter().map(inline).collect(),
        Value::Table(table) => {
            InlineTable::from_iter(table.iter().map(|(name, it)| (key(name), inline(it)))).into()
        }
        _ => parsed(&entry.to_string()),
    }
}

fn key(name: &str) -> Key {
    if name.contains(is_invisible) { parsed(&single_line(name)) } else { Key::new(name) }
}

/// Parsing is the only way to give `toml_edit` the exact spelling of a key or a value.
fn parsed<T: std::str::FromStr<Err = toml_edit::TomlError>>(source: &str) -> T {
    source.parse().expect("the TOML writer's output is valid")
}

fn single_line(text: &str) -> String {
    let builder = TomlStringBuilder::new(text);
    let prefers_literal = text.contains(['\\', '"']) && !text.contains(is_invisible);
    let literal = builder.as_literal().filter(|_| prefers_literal);
    escape_invisible(&literal.unwrap_or(builder.as_basic()).to_toml_value())
}

/// The string writer escapes only ASCII control characters.
fn escape_invisible(quoted: &str) -> String {
    let mut out = String::with_capacity(quoted.len());
    for c in quoted.chars() {
        match c != '\n' && is_invisible(c) {
            true => out += &format!("\\u{:04X}", u32::from(c)),
            false => out.push(c),
        }
    }
    out
}

fn is_invisible(c: char) -> bool {
    c.is_control() || c == '\u{feff}' || c.is_whitespace() && c != ' '
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn text_survives_an_editor_that_strips_trailing_space(text in "[a \n\r\t\"'\\\\\0\u{7f}\u{a0}é#]{0,24}") {
            let inner = Table::from_iter([(text.clone(), Value::from(text.as_str()))]);
            let mut table = inner.clone();
            table.insert("list".into(), vec![Value::from(inner.clone())].into());
            table.insert("table".into(), Table::from_iter([("in".into(), inner.into())]).into());
            let written = document(&table);
            prop_assert!(!written.contains(|c| c != '\n' && is_invisible(c)));
            let saved: Vec<String> = written.lines().map(|line| line.trim_end().into()).collect();
            prop_assert_eq!(saved.join("\n").parse::<Table>().unwrap(), table);
        }
    }

    #[test]
    fn points_stay_exact() {
        let written = |text: &str| inline(&points(&text.parse().unwrap())).to_string();
        assert_eq!([written("4"), written("2.5"), written("10/3")], ["4", "2.5", "\"10/3\""]);
    }
}

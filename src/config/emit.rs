//! Writes a table as a course file that people can read and editors cannot spoil.

use std::fmt::Write;

use toml::{Table, Value};

use crate::model::Points;

/// The plain keys first, then a section for each table and for each entry of a list of tables.
pub fn document(table: &Table) -> String {
    let mut head = String::new();
    let mut sections = String::new();
    for (name, entry) in table {
        match entry {
            Value::Table(inner) => {
                let _ = write!(sections, "\n[{}]\n{}", key(name), lines(inner));
            }
            Value::Array(list) if !list.is_empty() && list.iter().all(Value::is_table) => {
                for inner in list.iter().filter_map(Value::as_table) {
                    let _ = write!(sections, "\n[[{}]]\n{}", key(name), lines(inner));
                }
            }
            _ => head += &line(name, entry),
        }
    }
    head + &sections
}

/// A number where one is exact, and otherwise a fraction in quotes.
pub fn points(points: &Points) -> Value {
    let float = points.to_f64();
    match points.to_json().as_i64() {
        Some(whole) => whole.into(),
        None if float.to_string().parse().as_ref() == Ok(points) => float.into(),
        None => Value::try_from(points).expect("a fraction is stored as text"),
    }
}

/// Text as the value of a key that has a line to itself.
pub fn text(text: &str) -> String {
    if text.matches('\n').count() > 2 { paragraph(text) } else { string(text) }
}

fn lines(table: &Table) -> String {
    table.iter().map(|(name, entry)| line(name, entry)).collect()
}

fn line(name: &str, entry: &Value) -> String {
    match entry {
        Value::String(words) => format!("{} = {}\n", key(name), text(words)),
        _ => format!("{} = {}\n", key(name), inline(entry)),
    }
}

fn inline(entry: &Value) -> String {
    match entry {
        Value::String(text) => string(text),
        Value::Array(list) => {
            format!("[{}]", list.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Table(table) => {
            let pairs =
                table.iter().map(|(name, entry)| format!("{} = {}", key(name), inline(entry)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
        _ => entry.to_string(),
    }
}

fn key(name: &str) -> String {
    let bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if bare && !name.is_empty() { name.to_owned() } else { string(name) }
}

fn string(text: &str) -> String {
    if text.contains(['\\', '"']) && !text.contains(|c: char| c == '\'' || is_unseen(c)) {
        format!("'{text}'")
    } else {
        format!("\"{}\"", escaped(text))
    }
}

/// Text on lines of its own. A space that ends a line is escaped, since editors strip those.
fn paragraph(text: &str) -> String {
    let lines = text.split('\n').map(|line| match line.strip_suffix(' ') {
        Some(start) => escaped(start) + "\\u0020",
        None => escaped(line),
    });
    format!("\"\"\"\n{}\"\"\"", lines.collect::<Vec<_>>().join("\n"))
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '\\' | '"' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            _ if is_unseen(c) => out += &format!("\\u{:04X}", u32::from(c)),
            _ => out.push(c),
        }
    }
    out
}

fn is_unseen(c: char) -> bool {
    c.is_control() || c == '\u{feff}' || c.is_whitespace() && c != ' '
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn any_text_survives_an_editor_that_strips_line_ends(text in "[a \n\r\t\"'\\\\\0\u{7f}\u{a0}é#]{0,24}") {
            let inner = Table::from_iter([(text.clone(), Value::from(text.as_str()))]);
            let mut table = inner.clone();
            table.insert("list".into(), vec![Value::from(inner.clone())].into());
            table.insert("table".into(), Table::from_iter([("in".into(), inner.into())]).into());
            let saved: Vec<String> = document(&table).lines().map(|line| line.trim_end().into()).collect();
            prop_assert_eq!(saved.join("\n").parse::<Table>().unwrap(), table);
        }
    }

    #[test]
    fn points_stay_exact() {
        let written = |text: &str| inline(&points(&text.parse().unwrap()));
        assert_eq!([written("4"), written("2.5"), written("10/3")], ["4", "2.5", "\"10/3\""]);
    }
}

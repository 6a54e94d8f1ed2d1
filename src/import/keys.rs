//! Sets the keys of a course file, and omits those that have their default value.

use toml::{Table, Value};

pub fn set(table: &mut Table, key: &str, value: Option<impl Into<Value>>) {
    table.extend(value.map(|value| (key.to_owned(), value.into())));
}

pub fn flag(on: bool) -> Option<bool> {
    on.then_some(true)
}

pub fn list(names: &[String]) -> Option<Vec<String>> {
    (!names.is_empty()).then(|| names.to_vec())
}

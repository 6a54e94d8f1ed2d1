//! How a kind declares and reads its keys in a suite file.

use std::ops::RangeInclusive;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;

use crate::config::table::{Table, keys};
use crate::diag::Result;
use crate::model::{Files, Points};

/// The valid values of a time limit.
pub const SECONDS: RangeInclusive<f64> = 0.001..=86_400.0;

/// Where a key may be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Suite,
    Case,
    /// In a case, or in the suite as the default for all its cases.
    Both,
}

/// The keys of one struct. The check for unknown keys and the JSON schema both use it.
#[derive(Clone, Copy)]
pub struct KeySet {
    pub level: Level,
    pub names: &'static [&'static str],
    pub schema: fn(SchemaGenerator) -> Schema,
    /// Those of `names` whose values name helper files, which are packed with the case.
    pub file_keys: &'static [&'static str],
    /// Those of `names` that give expected answers, or name a file or a program that has them.
    /// A pattern in `support` never matches such a file.
    pub answer_keys: &'static [&'static str],
    /// Those of `names` whose values are tables with keys that the instructor chooses.
    pub map_keys: &'static [&'static str],
}

impl KeySet {
    pub fn of<T: DeserializeOwned + JsonSchema>(level: Level) -> Self {
        let schema = SchemaGenerator::into_root_schema_for::<T>;
        let names = keys::<T>();
        Self { level, names, schema, file_keys: &[], answer_keys: &[], map_keys: &[] }
    }
}

/// One `[[case]]` that is being read.
pub struct CaseSource<'a> {
    pub table: &'a Table<'a>,
    pub suite: &'a Table<'a>,
    pub helpers: &'a Files,
    /// The values of the common keys `raw` and `withheld`.
    pub raw: bool,
    pub withheld: bool,
}

/// Rejects any of `keys` in `table`: a key that is silently ignored would mislead its author.
pub fn reject(table: &Table, keys: &[&str], place: &str, help: &str) -> Result<()> {
    keys.iter()
        .find(|key| table.has(key))
        .map_or(Ok(()), |key| Err(table.error(key, format!("`{key}` has no effect {place}"), help)))
}

/// Rejects a `value` of `key` that is outside `range`.
pub fn check_range(
    table: &Table,
    key: &str,
    value: Option<f64>,
    range: RangeInclusive<f64>,
    unit: &str,
) -> Result<()> {
    if value.is_some_and(|value| !range.contains(&value)) {
        let help = format!("write a number of {unit} from {} to {}", range.start(), range.end());
        return Err(table.error(key, format!("`{key}` is out of range"), help));
    }
    Ok(())
}

pub fn check_weight(table: &Table, weight: Option<&Points>) -> Result<()> {
    if weight.is_some_and(Points::is_negative) {
        return Err(table.error("weight", "a weight can't be negative", "write 0 or more"));
    }
    Ok(())
}

/// The value that was given, with its key. Two values are an error.
pub fn one_of<T, const N: usize>(
    table: &Table,
    values: [(&'static str, Option<T>); N],
) -> Result<Option<(&'static str, T)>> {
    let mut given = values.into_iter().filter_map(|(key, value)| Some((key, value?)));
    match (given.next(), given.next()) {
        (Some((first, _)), Some((second, _))) => {
            let message = format!("this case has both `{first}` and `{second}`");
            Err(table.error(second, message, "keep one of them"))
        }
        (first, _) => Ok(first),
    }
}

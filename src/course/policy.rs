//! Reads a rubric's due time and its letter grades.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{self, TimeZone};
use schemars::JsonSchema;
use serde::Deserialize;

use super::table::Table;
use crate::diag::{Diagnostic, suggest};
use crate::model::{Deadline, Letter, Points};

#[derive(Deserialize, JsonSchema)]
pub struct LateKeys {
    /// When the work is due, as in "2026-10-31 23:59". The whole of that minute is on time.
    #[schemars(with = "String")]
    due: toml::Value,
    /// The percentage of the earned mark that each started day costs.
    per_day: Points,
    /// Minutes by which the due time is quietly put off.
    #[serde(default)]
    grace: u32,
}

pub fn zone(table: &Table, name: &str) -> Result<TimeZone, Diagnostic> {
    TimeZone::get(name).map_err(|_| {
        let names: Vec<String> = tz::db().available().map(|name| name.to_string()).collect();
        let mend = suggest(name, names.iter().map(String::as_str));
        let mend = if mend.ends_with('?') { &mend } else { "name one such as \"Europe/Paris\"" };
        table.error("zone", format!("`{name}` is no time zone"), mend)
    })
}

pub fn deadline(table: &Table, zone: Option<&TimeZone>) -> Result<Deadline, Diagnostic> {
    let keys: LateKeys = table.read_all()?;
    let text = keys.due.as_str().map_or_else(|| keys.due.to_string(), |text| text.trim().into());
    let due = match (text.parse::<Timestamp>(), civil(&text), zone) {
        (Ok(instant), ..) => Ok(instant),
        (_, Some(time), Some(zone)) => zone.to_timestamp(time).map_err(drop),
        (_, Some(_), None) => {
            let mend = "add a line such as `zone = \"Europe/Paris\"` at the top of the rubric";
            return Err(table.error("due", "this time is in no zone", mend));
        }
        (_, None, _) => Err(()),
    };
    let mend = "write it year first, as in \"2026-10-31 23:59\"";
    let due = due.map_err(|()| table.error("due", format!("`{text}` is no time"), mend))?;
    let per_day = percentage(table, "per_day", keys.per_day)?;
    Ok(Deadline { due, grace_minutes: keys.grace, per_day })
}

/// A day with no time is due at its last minute.
fn civil(text: &str) -> Option<DateTime> {
    if text.contains(':') {
        text.parse().ok()
    } else {
        text.parse::<Date>().ok().map(|day| day.at(23, 59, 0, 0))
    }
}

pub fn percentage(table: &Table, key: &str, value: Points) -> Result<Points, Diagnostic> {
    if value.is_negative() || value > 100.into() {
        let message = format!("`{key}` is a percentage");
        return Err(table.error(key, message, "write a number from 0 to 100"));
    }
    Ok(value)
}

/// The letters, highest first.
pub fn letters(root: &Table, scale: BTreeMap<String, Points>) -> Result<Vec<Letter>, Diagnostic> {
    let Some(table) = root.child("letters")? else { return Ok(Vec::new()) };
    let mut letters: Vec<Letter> = Vec::new();
    for (letter, from) in scale {
        let from = percentage(&table, &letter, from)?;
        if let Some(other) = letters.iter().find(|other| other.from == from) {
            let message = format!("`{}` and `{letter}` both start at {from}%", other.letter);
            return Err(table.error(
                &letter,
                message,
                "give each letter its own lowest percentage",
            ));
        }
        letters.push(Letter { letter, from });
    }
    letters.sort_by(|a, b| b.from.cmp(&a.from));
    if letters.last().is_some_and(|lowest| !lowest.from.is_zero()) {
        let mend = "add one that starts at 0, as in `F = 0`";
        return Err(root.error("letters", "the lowest marks have no letter", mend));
    }
    Ok(letters)
}

//! Reads a rubric's due time and its letter grades.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{self, TimeZone};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::table::Table;
use crate::diag::{Diagnostic, suggest};
use crate::model::{Deadline, Letter, Points};

#[derive(Deserialize, JsonSchema)]
pub struct LateKeys {
    /// When the work is due, as in "2026-10-31 23:59". The whole of that minute is on time.
    /// The default is the `cutoff`.
    #[schemars(with = "Option<String>")]
    due: Option<toml::Value>,
    /// The percentage of the earned mark that each started day costs. It may be left out where
    /// there is a `cutoff`.
    per_day: Option<Points>,
    /// The time after which work earns 0, written as `due` is.
    #[schemars(with = "Option<String>")]
    cutoff: Option<toml::Value>,
    /// Minutes by which the due time is quietly put off.
    #[serde(default)]
    grace: u32,
}

pub fn zone(table: &Table, name: &str) -> Result<TimeZone, Diagnostic> {
    TimeZone::get(name).map_err(|_| {
        let names: Vec<String> = tz::db().available().map(|name| name.to_string()).collect();
        let help = suggest(name, names.iter().map(String::as_str));
        let help = if help.ends_with('?') { &help } else { "name one such as \"Europe/Paris\"" };
        table.error("zone", format!("`{name}` is no time zone"), help)
    })
}

pub fn deadline(table: &Table, zone: Option<&TimeZone>) -> Result<Deadline, Diagnostic> {
    let keys: LateKeys = table.read_all()?;
    let read =
        |key, value: Option<toml::Value>| value.map(|it| time(table, key, &it, zone)).transpose();
    let cutoff = read("cutoff", keys.cutoff)?;
    let Some(due) = read("due", keys.due)?.or(cutoff) else {
        let help = "add it, as in `due = \"2026-10-31 23:59\"`";
        return Err(table.error("due", "`[late]` has no `due`", help));
    };
    if cutoff.is_some_and(|cutoff| cutoff < due) {
        let message = "the cutoff is before the due time";
        return Err(table.error("cutoff", message, "make it the same as `due`, or later"));
    }
    let Some(per_day) = keys.per_day.or(cutoff.map(|_| Points::zero())) else {
        let help = "add the percentage that each day costs, as in `per_day = 10`, or a `cutoff`";
        return Err(table.error("per_day", "`[late]` has no `per_day`", help));
    };
    let per_day = percentage(table, "per_day", per_day)?;
    Ok(Deadline { due, grace_minutes: keys.grace, per_day, cutoff })
}

fn time(
    table: &Table,
    key: &str,
    value: &toml::Value,
    zone: Option<&TimeZone>,
) -> Result<Timestamp, Diagnostic> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
    let time = match (text.parse::<Timestamp>(), civil(&text), zone) {
        (Ok(instant), ..) => Ok(instant),
        (_, Some(time), Some(zone)) => zone.to_timestamp(time).map_err(drop),
        (_, Some(_), None) => {
            let help = "add a line such as `zone = \"Europe/Paris\"` at the top of the rubric";
            return Err(table.error(key, "this time is in no zone", help));
        }
        (_, None, _) => Err(()),
    };
    let help = "write it year first, as in \"2026-10-31 23:59\"";
    time.map_err(|()| table.error(key, format!("`{text}` is no time"), help))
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
        let help = "add one that starts at 0, as in `F = 0`";
        return Err(root.error("letters", "the lowest marks have no letter", help));
    }
    Ok(letters)
}

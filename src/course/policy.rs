//! Reads a rubric's time zone, late policy and letter grades.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::{self, TimeZone};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Value;

use crate::config::table::Table;
use crate::diag::{Result, suggest};
use crate::model::{Deadline, Letter, Points};

#[derive(Deserialize, JsonSchema)]
pub struct LateKeys {
    /// When the work is due, as in "2026-10-31 23:59". All of that minute counts as on time.
    /// The default is the `cutoff`.
    #[schemars(with = "Option<String>")]
    due: Option<Value>,
    /// The percentage of the earned mark lost for each started day. Optional with a `cutoff`.
    per_day: Option<Points>,
    /// The time after which work earns 0, in the same format as `due`.
    #[schemars(with = "Option<String>")]
    cutoff: Option<Value>,
    /// Extra minutes after the due time that still count as on time.
    #[serde(default)]
    grace: u32,
}

pub fn zone(table: &Table, name: &str) -> Result<TimeZone> {
    TimeZone::get(name).map_err(|_| {
        let names: Vec<String> = tz::db().available().map(|name| name.to_string()).collect();
        let help = suggest(name, names.iter().map(String::as_str));
        let help = if help.ends_with('?') { &help } else { "use one such as \"Europe/Paris\"" };
        table.error("zone", format!("unknown time zone `{name}`"), help)
    })
}

pub fn deadline(table: &Table, zone: Option<&TimeZone>) -> Result<Deadline> {
    let keys: LateKeys = table.read_all()?;
    let read = |key, value: Option<Value>| value.map(|it| time(table, key, &it, zone)).transpose();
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
        let help = "add the percentage lost per day, as in `per_day = 10`, or a `cutoff`";
        return Err(table.error("per_day", "`[late]` has no `per_day`", help));
    };
    let per_day = percentage(table, "per_day", per_day)?;
    Ok(Deadline { due, grace_minutes: keys.grace, per_day, cutoff })
}

fn time(table: &Table, key: &str, value: &Value, zone: Option<&TimeZone>) -> Result<Timestamp> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
    let invalid = || {
        let help = "write the year first, as in \"2026-10-31 23:59\"";
        table.error(key, format!("invalid time `{text}`"), help)
    };
    if let Ok(instant) = text.parse() {
        return Ok(instant);
    }
    // A date without a time means 23:59.
    let end_of_day = || text.parse::<Date>().map(|day| day.at(23, 59, 0, 0));
    let time = if text.contains(':') { text.parse() } else { end_of_day() };
    let time = time.map_err(|_| invalid())?;
    let help = "add a line such as `zone = \"Europe/Paris\"` at the top of the rubric";
    let zone = zone.ok_or_else(|| table.error(key, "this time has no time zone", help))?;
    zone.to_timestamp(time).map_err(|_| invalid())
}

pub fn percentage(table: &Table, key: &str, value: Points) -> Result<Points> {
    if value.is_negative() || value > 100.into() {
        return Err(table.error(key, "invalid percentage", "write a number from 0 to 100"));
    }
    Ok(value)
}

/// The letters, highest first.
pub fn letters(root: &Table, scale: BTreeMap<String, Points>) -> Result<Vec<Letter>> {
    let Some(table) = root.child("letters")? else { return Ok(Vec::new()) };
    let mut letters: Vec<Letter> = Vec::new();
    for (letter, from) in scale {
        let from = percentage(&table, &letter, from)?;
        if let Some(other) = letters.iter().find(|other| other.from == from) {
            let message = format!("`{}` and `{letter}` both start at {from}%", other.letter);
            return Err(table.error(&letter, message, "give each letter a different percentage"));
        }
        letters.push(Letter { letter, from });
    }
    letters.sort_by(|a, b| b.from.cmp(&a.from));
    if letters.last().is_some_and(|lowest| !lowest.from.is_zero()) {
        let help = "add a letter that starts at 0, as in `F = 0`";
        return Err(root.error("letters", "the lowest marks have no letter", help));
    }
    Ok(letters)
}

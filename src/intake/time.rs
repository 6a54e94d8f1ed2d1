//! Parses times as LMSs and spreadsheets write them, and rejects ambiguous ones.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use super::name::{quote, to_nfc};
use crate::model::Rubric;

/// English, German, French, Spanish, Portuguese, Italian and Dutch.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
];

static TIME_OF_DAY: LazyLock<Regex> = LazyLock::new(|| {
    let clock =
        r"([0-9]{1,2})[:h]([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?\s*(?:([ap])\.?\s?m\b\.?)?";
    Regex::new(&format!("(?i){clock}")).expect("the pattern is valid")
});

/// Which comes first in a date such as 05/06/2020.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TimeError {
    #[error("is not a valid time")]
    Invalid,
    #[error("is ambiguous: the day or the month could come first")]
    Ambiguous,
    /// Abbreviations are not unique, so only those of the rubric's zone are accepted.
    #[error("is ambiguous: {} is not the rubric's time zone", quote(.0))]
    UnknownZone(String),
    /// Lateness counts, and neither the time nor the rubric names a zone.
    #[error("has no time zone")]
    NoZone,
}

impl TimeError {
    pub fn message(&self, text: &str) -> String {
        format!("{} {self}", quote(text.trim()))
    }

    pub fn help(&self) -> &'static str {
        match self {
            Self::Invalid | Self::Ambiguous => "write the year first, as in 2026-10-31 23:59",
            Self::UnknownZone(_) => "add an offset, as in 2026-10-31 23:59 -04:00",
            Self::NoZone => "add a line such as `zone = \"Europe/Paris\"` at the top of the rubric",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParsedTime {
    /// For a date without a time, the last minute of that day.
    pub at: Timestamp,
    pub has_time: bool,
}

/// The rubric's zone, in which times without one are read and all times are shown.
#[derive(Clone)]
pub struct Clock {
    pub zone: TimeZone,
    lacks_zone: bool,
}

impl Clock {
    pub fn of(rubric: &Rubric) -> Self {
        let zone = rubric.zone.as_deref().and_then(|name| TimeZone::get(name).ok());
        Self {
            lacks_zone: zone.is_none() && rubric.deadline.is_some(),
            zone: zone.unwrap_or(TimeZone::UTC),
        }
    }

    pub fn show(&self, at: Timestamp) -> String {
        at.to_zoned_datetime(self.zone.clone()).strftime("%Y-%m-%d %H:%M").to_string()
    }

    /// Reads `2020-05-06-23-41-09`, as in the names of downloaded files.
    pub fn read_stamp(&self, stamp: &str) -> Result<Timestamp, TimeError> {
        self.local(DateTime::strptime("%Y-%m-%d-%H-%M-%S", stamp).map_err(|_| TimeError::Invalid)?)
    }

    /// Reads a time in any format, where nothing else shows the order of day and month.
    pub fn read_single(&self, text: &str) -> Result<Timestamp, TimeError> {
        Ok(self.read(text, None)?.at)
    }

    pub fn read(&self, text: &str, order: Option<DateOrder>) -> Result<ParsedTime, TimeError> {
        let text = text.trim();
        if let Some(time) = serial(text) {
            return Ok(ParsedTime { at: self.local(time)?, has_time: text.contains(['.', ',']) });
        }
        let Some(clock) = TIME_OF_DAY.captures(text) else {
            let at = self.local(date(text, order)?.at(23, 59, 0, 0))?;
            return Ok(ParsedTime { at, has_time: false });
        };
        let (before, after) =
            (&text[..clock.get_match().start()], &text[clock.get_match().end()..]);
        let (day, zone) = if before.is_empty() { (after, "") } else { (before, after) };
        let number = |group| clock.get(group).map_or(Ok(0), |digits| digits.as_str().parse::<i8>());
        let (Ok(hour), Ok(minute), Ok(second)) = (number(1), number(2), number(3)) else {
            return Err(TimeError::Invalid);
        };
        let half = clock.get(4).map(|half| half.as_str().eq_ignore_ascii_case("p"));
        let has_any = |words: [&str; 3]| words.iter().any(|word| day.contains(word));
        let hour = match half.or(has_any(["下午", "午後", "오후"]).then_some(true)) {
            Some(afternoon) if hour <= 12 => hour % 12 + if afternoon { 12 } else { 0 },
            None if hour == 12 && has_any(["上午", "午前", "오전"]) => 0,
            _ => hour,
        };
        let time = Time::new(hour, minute, second, 0).map_err(|_| TimeError::Invalid)?;
        let at = self.zoned(date(day, order)?.to_datetime(time), zone.trim())?;
        Ok(ParsedTime { at, has_time: true })
    }

    fn local(&self, time: DateTime) -> Result<Timestamp, TimeError> {
        if self.lacks_zone {
            return Err(TimeError::NoZone);
        }
        self.zone.to_timestamp(time).map_err(|_| TimeError::Invalid)
    }

    fn zoned(&self, time: DateTime, zone: &str) -> Result<Timestamp, TimeError> {
        let zone = zone.trim_start_matches("o'clock").trim_start_matches("Uhr").trim();
        let named =
            || TimeZone::get(zone.trim_matches(['[', ']'])).ok().filter(|_| zone.contains('/'));
        if let Some(fixed) = offset(zone).map(TimeZone::fixed).or_else(named) {
            return fixed.to_timestamp(time).map_err(|_| TimeError::Invalid);
        }
        let at = self.local(time)?;
        // In the hour that repeats when clocks go back, the abbreviation shows which time is meant.
        let later = self.zone.to_ambiguous_timestamp(time).later().unwrap_or(at);
        let matches = |at: &Timestamp| {
            zone.is_empty() || self.zone.to_offset_info(*at).abbreviation() == zone
        };
        [at, later].into_iter().find(matches).ok_or_else(|| TimeError::UnknownZone(zone.to_owned()))
    }
}

/// The order of day and month, if the date is unambiguous, like 31/01/2020.
pub fn date_order(text: &str) -> Option<DateOrder> {
    let day = TIME_OF_DAY.replace(text, " ");
    match numbers(&day)[..] {
        _ if !day.contains(['/', '-']) || named_month(&day).is_some() => None,
        [(13..=31, _), (..=12, _), _, ..] => Some(DateOrder::DayFirst),
        [(..=12, _), (13..=31, _), _, ..] => Some(DateOrder::MonthFirst),
        _ => None,
    }
}

/// `Z`, `UTC`, `+08:00`, `-0700` or `GMT+8`.
fn offset(zone: &str) -> Option<Offset> {
    let zone = zone.split('[').next()?;
    let rest = ["UTC", "GMT", "Z", "z"].iter().find_map(|name| zone.strip_prefix(name));
    if rest == Some("") {
        return Some(Offset::UTC);
    }
    let signed = rest.unwrap_or(zone).trim().replace(':', "");
    let number: i32 =
        signed.parse().ok().filter(|_| signed.starts_with(['+', '-']) && signed.len() <= 5)?;
    let minutes = if signed.len() <= 3 { number * 60 } else { number / 100 * 60 + number % 100 };
    Offset::from_seconds(minutes * 60).ok()
}

/// Parses a spreadsheet's serial date, which appears when a cell loses its format.
fn serial(text: &str) -> Option<DateTime> {
    let days: f64 = text.replace(',', ".").parse().ok()?;
    let days = Some(days).filter(|days| (36_526.0..73_051.0).contains(days))?;
    let seconds = if days.fract() == 0.0 && !text.contains(['.', ',']) { 86_340.0 } else { 0.0 };
    let since = SignedDuration::from_secs((days * 86_400.0 + seconds).round() as i64);
    jiff::civil::date(1899, 12, 30).at(0, 0, 0, 0).checked_add(since).ok()
}

fn date(text: &str, order: Option<DateOrder>) -> Result<Date, TimeError> {
    let (year, month, day) = match (named_month(text), &numbers(text)[..]) {
        (Some(month), &[(year, 4), (day, _)] | &[(day, _), (year, 2 | 4)]) => (year, month, day),
        (_, &[(year, 4), (month, _), (day, _)]) => (year, month, day),
        (_, &[(_, ..=2), _, (_, 2)]) if text.contains('-') => return Err(TimeError::Ambiguous),
        (_, &[(first, _), (second, _), (year, 2 | 4)]) => {
            let dotted = !text.contains(['/', '-']) && text.contains('.');
            let evident = (dotted || first == second).then_some(DateOrder::DayFirst);
            match evident.or(order).or_else(|| date_order(text)) {
                Some(DateOrder::DayFirst) => (year, second, first),
                Some(DateOrder::MonthFirst) => (year, first, second),
                None if first.max(second) <= 12 => return Err(TimeError::Ambiguous),
                None => return Err(TimeError::Invalid),
            }
        }
        _ => return Err(TimeError::Invalid),
    };
    let small = |number: i16| i8::try_from(number).unwrap_or(0);
    let year = if year < 100 { year + 2000 } else { year };
    let date = Date::new(year, small(month), small(day)).ok();
    date.filter(|_| year >= 1970).ok_or(TimeError::Invalid)
}

/// Each run of digits: its value and its width.
fn numbers(text: &str) -> Vec<(i16, usize)> {
    let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(|run| (run.parse().unwrap_or(i16::MAX), run.len())).collect()
}

/// The last word that names a month. An earlier weekday, such as `mar.`, may look like one.
fn named_month(text: &str) -> Option<i16> {
    let text = to_nfc(text).to_lowercase();
    let words = text.rsplit(|c: char| !c.is_alphabetic()).filter(|word| word.chars().count() >= 3);
    words.into_iter().find_map(|word| {
        let starts = |names: &&str| names.split(' ').any(|name| name.starts_with(word));
        let mut months = (1..).zip(MONTHS).filter(|(_, names)| starts(names));
        months.next().filter(|_| months.next().is_none()).map(|(month, _)| month)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn clock(zone: &str) -> Clock {
        Clock { zone: TimeZone::get(zone).unwrap(), lacks_zone: false }
    }

    #[test]
    fn many_formats_give_the_same_time() {
        let clock = clock("Asia/Hong_Kong");
        for text in [
            "2020-05-16 23:41",
            "2020-05-16T15:41:09Z",
            "2020-05-16 15:41:09.000000000 Z",
            "2020-05-16 08:41:09 -0700",
            "2020-05-16T21:11+05:30",
            "2020-05-16T11:41-04:00[America/New_York]",
            "2020/5/16 11:41 pm",
            "16/05/2020 23:41",
            "5/16/20 11:41 PM",
            "16.05.2020 23:41",
            "16-May-20 23:41",
            "Saturday, 16 May 2020, 11:41 PM",
            "Saturday, May 16, 2020 11:41:09\u{202f}PM HKT",
            "Samstag, 16. Mai 2020, 23:41",
            "sábado, 16 de mayo de 2020, 23:41",
            "2020年05月16日 星期六 下午11:41",
            "23:41 16 May 2020",
            "43967.98681",
        ] {
            let read = clock.read(text, None).map(|parsed| clock.show(parsed.at));
            assert_eq!(read.as_deref(), Ok("2020-05-16 23:41"), "{text}");
        }
    }

    #[test]
    fn ambiguous_times_are_rejected() {
        let clock = clock("America/New_York");
        let read = |text, order| clock.read(text, order).map(|parsed| parsed.at.to_string());
        assert_eq!(read("05/06/2020 10:00", None), Err(TimeError::Ambiguous));
        assert_eq!(read("20-05-06 10:00", None), Err(TimeError::Ambiguous));
        assert_eq!(
            read("05/06/2020 12:00 AM", Some(DateOrder::DayFirst)).unwrap(),
            "2020-06-05T04:00:00Z"
        );
        assert_eq!(read("2020-05-06 10:00 CST", None), Err(TimeError::UnknownZone("CST".into())));
        assert_eq!(read("2026-11-01 01:30 EST", None).unwrap(), "2026-11-01T06:30:00Z");
        assert_eq!(read("2020-02-30 10:00", None), Err(TimeError::Invalid));
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn parsing_never_panics(text in "([0-9]{1,5}|[-/.:, +TZ]|May|pm|\\PC){0,14}") {
            let _ = (clock("UTC").read(&text, date_order(&text)), clock("UTC").read_stamp(&text));
        }
    }
}

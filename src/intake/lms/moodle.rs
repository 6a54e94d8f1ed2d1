//! Moodle's Assignment: `<name>_<participant id>_assignsubmission_<plugin>`, as a folder or
//! as the start of each file's name. Only the grading worksheet has the times.
//!
//! Where students submit in groups, the name and the id are the group's, and the default group
//! has no id.

use super::{Context, Download, ParseResult, TopLevelEntry};
use crate::intake::identity::{GROUP, ID_KIND};
use crate::intake::name::is_number;

pub fn parse(tops: &[TopLevelEntry], _: &Context) -> ParseResult {
    let mut parsed = Download::default();
    for (top, (name, id, file)) in parsed.split_names(tops, split) {
        let file = if matches!(file, "" | "." | "..") { &top.name } else { file };
        parsed.attempt(id.unwrap_or(name), Some(name), "").entries.extend(top.entries(file));
    }
    if parsed.attempts.keys().any(|(id, _)| !is_number(id)) {
        parsed.attempts.values_mut().for_each(|attempt| attempt.who.set_detail(ID_KIND, GROUP));
    }
    Ok(parsed)
}

/// Splits into the name, the id and the file. Moodle removes every `_` from a student's name.
fn split(name: &str) -> Option<(&str, Option<&str>, &str)> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (name, id) = match who.rsplit_once('_') {
        Some((name, id)) if is_number(id) => (name, Some(id)),
        None if !who.trim().is_empty() => (who, None),
        _ => return None,
    };
    Some((name, id, rest.split_once('_').map_or("", |(_plugin, file)| file)))
}

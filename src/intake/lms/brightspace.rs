//! Brightspace: `<user id>-<assignment id> - <name> - <time>`, as a folder or followed by
//! ` - <file>`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{Context, Download, ParseResult, TopLevelEntry};
use crate::intake::identity::LOGIN;
use crate::intake::time::Clock;

/// The time is the first part with a year in it, so the name before it may contain ` - ` too.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"[^ ]+ [^ ]+ (?:[^ ]+ ){0,2}?[0-9]{4},?";
    let clock = r"([0-9]{1,2})[:_h]?([0-9]{2})(\s?[AaPp]\.?[Mm]\.?)?";
    let name = format!(r"(?s)^([0-9]+)-([0-9]+) - (.+?) ?- ({date})\s{clock}(?: - (.*[^.].*))?$");
    Regex::new(&name).expect("the pattern is valid")
});

pub fn parse(tops: &[TopLevelEntry], context: &Context) -> ParseResult {
    let mut parsed = Download::default();
    let may_match = |name: &str| name.starts_with(char::is_numeric) && name.contains(" - ");
    let named = parsed.split_names(tops, |name| may_match(name).then(|| NAME.captures(name))?);
    // This is Brightspace's own list of the students' comments.
    parsed.unmatched.retain(|name| name != "index.html");
    // The two numbers may come in either order. The assignment's is the one that all files share.
    let distinct =
        |group| named.iter().map(|(_, parts)| &parts[group]).collect::<BTreeSet<&str>>().len();
    let user = if distinct(1) == 1 && distinct(3) > 1 && distinct(2) > 1 { 2 } else { 1 };

    for (top, parts) in &named {
        let part = |group| parts.get(group).map_or("", |found| found.as_str());
        let time = format!("{} {}:{}{}", part(4), part(5), part(6), part(7));
        let (login, name) =
            part(3).split_once(" - ").map_or((None, part(3)), |(login, name)| (Some(login), name));
        let attempt = parsed.attempt(part(user), Some(name), &time);
        if attempt.entries.is_empty() {
            attempt.who.extra.extend(login.map(|login| (LOGIN.to_owned(), login.to_owned())));
            attempt.set_time(&time, Clock::read_single, context)?;
        }
        attempt.entries.extend(top.entries(if part(8).is_empty() { &top.name } else { part(8) }));
    }
    Ok(parsed)
}

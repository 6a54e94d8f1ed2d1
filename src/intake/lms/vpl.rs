//! Moodle VPL: a folder `<last> <first> <user id> <login>` with a folder for each attempt,
//! named for its time. Releases before 4.2 give the name alone.

use jiff::fmt::temporal::Pieces;

use super::{Context, Download, ParseResult, TopLevelEntry, is_stamp};
use crate::diag::Result;
use crate::intake::identity::{GROUP, ID_KIND, LOGIN};
use crate::intake::name::{is_number, quote};
use crate::intake::time::Clock;

pub fn parse(tops: &[TopLevelEntry], context: &Context) -> ParseResult {
    let mut parsed = Download::default();
    // A student's own folders may be named after times too, so other folders count as unmatched.
    let has_attempts =
        |top: &TopLevelEntry| top.inside.iter().any(|entry| is_stamp(entry.split_first().0));
    if !tops.iter().any(has_attempts) {
        return Ok(parsed);
    }
    for top in tops {
        match (&top.file, &*top.name) {
            (Some(file), "Report.txt") => {
                parsed.warnings.extend(zone_warning(&file.text(), context))
            }
            (Some(_), "Errors.txt") => parsed
                .warnings
                .push("VPL reported errors in the download's `Errors.txt`".to_owned()),
            (None, _) if has_attempts(top) || top.inside.is_empty() => {
                parse_student(top, &mut parsed, context)?
            }
            _ => parsed.unmatched.push(top.name.clone()),
        }
    }
    Ok(parsed)
}

fn parse_student(top: &TopLevelEntry, parsed: &mut Download, context: &Context) -> Result<()> {
    let (name, id, login) = match top.name.rsplitn(3, ' ').collect::<Vec<_>>()[..] {
        [id, "Group", name] if is_number(id) => (name, id, None),
        [login, id, name] if is_number(id) => (name, id, Some(login)),
        _ => (&*top.name, &*top.name, None),
    };
    let kind = (login.is_none() && id != name).then(|| (ID_KIND.to_owned(), GROUP.to_owned()));
    if top.inside.is_empty() {
        parsed.attempt(id, Some(name), "").who.extra.extend(kind.clone());
    }
    for entry in &top.inside {
        let (stamp, path) = entry.split_first();
        if is_stamp(stamp) {
            let attempt = parsed.attempt(id, Some(name), stamp);
            if attempt.entries.is_empty() {
                attempt.who.extra.extend(login.map(|login| (LOGIN.to_owned(), login.to_owned())));
                attempt.who.extra.extend(kind.clone());
                attempt.set_time(stamp, Clock::read_stamp, context)?;
            }
            attempt.entries.extend((!path.is_empty()).then(|| entry.with_path(path)));
        // A `.ceg` folder contains VPL's own compilation, execution and grade.
        } else if entry.is_file() && !stamp.strip_suffix(".ceg").is_some_and(is_stamp) {
            let path = quote(format!("{}/{}", top.name, entry.path));
            parsed.warnings.push(format!("{path} belongs to no attempt, and was not graded"));
        }
    }
    Ok(())
}

/// Warns if VPL's zone is not the rubric's. Unlike the folder names, the report's date has an
/// offset.
fn zone_warning(report: &str, context: &Context) -> Option<String> {
    context.rubric.deadline.as_ref()?;
    let (at, offset) = report.split_whitespace().find_map(|word| {
        Some((word.parse().ok()?, Pieces::parse(word).ok()?.to_numeric_offset()?))
    })?;
    let own = context.clock.zone.to_offset(at);
    (own != offset).then(|| {
        format!("VPL uses UTC{offset}, but its times were read in the rubric's zone, UTC{own}")
    })
}

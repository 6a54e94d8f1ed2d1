//! Moodle VPL: a folder `<last> <first> <user id> <login>` with a folder for each attempt,
//! named for its time. Releases before 4.2 give the name alone.

use jiff::fmt::temporal::Pieces;

use super::super::name::quote;
use super::super::pairing::ID_KIND;
use super::{Context, Sorted, Top, is_number, is_stamp};
use crate::diag::Diagnostic;

pub(super) fn sort(tops: &[Top], context: &Context) -> Result<Sorted, Diagnostic> {
    let mut sorted = Sorted::default();
    // A student's own folders may be named for times, so every folder must look the part.
    let has_attempts = |top: &Top| top.inside.iter().any(|entry| is_stamp(entry.top().0));
    if !tops.iter().any(has_attempts) {
        return Ok(sorted);
    }
    for top in tops {
        match (&top.file, &*top.name) {
            (Some(report), "Report.txt") => {
                sorted.warnings.extend(other_zone(&report.text(), context))
            }
            (Some(_), "Errors.txt") => sorted
                .warnings
                .push("VPL had trouble making the download: see its `Errors.txt`".to_owned()),
            (None, _) if has_attempts(top) || top.inside.is_empty() => {
                student(top, &mut sorted, context)?
            }
            _ => sorted.strays.push(top.name.clone()),
        }
    }
    Ok(sorted)
}

fn student(top: &Top, sorted: &mut Sorted, context: &Context) -> Result<(), Diagnostic> {
    let (name, id, login) = match top.name.rsplitn(3, ' ').collect::<Vec<_>>()[..] {
        [id, "Group", name] if is_number(id) => (name, id, None),
        [login, id, name] if is_number(id) => (name, id, Some(login)),
        _ => (&*top.name, &*top.name, None),
    };
    let kind = (login.is_none() && id != name).then(|| (ID_KIND.to_owned(), "group".to_owned()));
    if top.inside.is_empty() {
        sorted.attempt(id, Some(name), "").who.extra.extend(kind.clone());
    }
    for entry in &top.inside {
        let (stamp, path) = entry.top();
        if is_stamp(stamp) {
            let handed = sorted.attempt(id, Some(name), stamp);
            if handed.entries.is_empty() {
                handed.who.extra.extend(login.map(|login| ("login".to_owned(), login.to_owned())));
                handed.who.extra.extend(kind.clone());
                handed.time(stamp, context.clock.read_stamp(stamp), context)?;
            }
            handed.entries.extend((!path.is_empty()).then(|| entry.at(path)));
        // A `.ceg` folder holds VPL's own compilation, execution and grade.
        } else if entry.is_file() && !stamp.strip_suffix(".ceg").is_some_and(is_stamp) {
            let path = quote(format!("{}/{}", top.name, entry.path));
            sorted.warnings.push(format!("{path} belongs to no attempt, and was not graded"));
        }
    }
    Ok(())
}

/// The report's date is from the clock that named the folders, and it has an offset.
fn other_zone(report: &str, context: &Context) -> Option<String> {
    context.rubric.deadline.as_ref()?;
    let (at, offset) = report.split_whitespace().find_map(|word| {
        Some((word.parse().ok()?, Pieces::parse(word).ok()?.to_numeric_offset()?))
    })?;
    let own = context.clock.zone.to_offset(at);
    (own != offset).then(|| {
        format!("VPL's clock is at UTC{offset} and the rubric's zone at UTC{own}; its times were read in the rubric's zone")
    })
}

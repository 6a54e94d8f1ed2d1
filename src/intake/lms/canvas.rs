//! Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`, all at the top, with no times.

use std::collections::BTreeSet;

use super::{Context, Download, ParseResult, TopLevelEntry};
use crate::intake::identity::{ANONYMOUS, DOWNLOAD_NAME, ID_KIND};
use crate::intake::name::{is_number, quote};
use crate::intake::work::Work;
use crate::languages;
use crate::model::{FilePattern, Unit, When};

/// One way to split a file name into its fields.
struct NameFields {
    /// A student's or a group's; `None` where grading is anonymous.
    name: Option<String>,
    late: bool,
    user: String,
    attachment: String,
    file: String,
}

pub fn parse(tops: &[TopLevelEntry], context: &Context) -> ParseResult {
    let mut parsed = Download::default();
    let splits: Vec<Vec<NameFields>> = tops.iter().map(|top| splits(&top.name)).collect();
    // Unpacking students' archives leaves folders, but Canvas itself never produces only folders.
    if !tops.iter().zip(&splits).any(|(top, splits)| top.file.is_some() && !splits.is_empty()) {
        return Ok(parsed);
    }
    let unambiguous = || splits.iter().filter(|splits| splits.len() == 1).flatten();
    let users: BTreeSet<&str> =
        unambiguous().map(|split| &*split.user).chain(context.ids.iter().copied()).collect();
    let user_widths: BTreeSet<usize> = users.iter().map(|user| user.len()).collect();
    let attachment_widths: BTreeSet<usize> =
        unambiguous().map(|split| split.attachment.len()).collect();

    for (top, splits) in tops.iter().zip(&splits) {
        // Both the name and the file may contain numbers. The other files show which are the ids.
        let mut splits: Vec<&NameFields> = splits.iter().collect();
        let tests: [&dyn Fn(&NameFields) -> bool; 5] = [
            &|split| split.late,
            &|split| !split.user.starts_with('0') && !split.attachment.starts_with('0'),
            &|split| attachment_widths.contains(&split.attachment.len()),
            &|split| users.contains(&*split.user),
            &|split| user_widths.contains(&split.user.len()),
        ];
        for test in tests {
            if splits.iter().any(|split| test(split)) {
                splits.retain(|split| test(split));
            }
        }
        let Some(split) = splits.first() else {
            parsed.unmatched.push(top.name.clone());
            continue;
        };
        let label = if split.late && context.rubric.unit == Unit::File { "late" } else { "" };
        let attempt = parsed.attempt(&split.user, split.name.as_deref(), label);
        match &split.name {
            Some(name) => attempt.who.set_detail(DOWNLOAD_NAME, name),
            None => attempt.who.set_detail(ID_KIND, ANONYMOUS),
        }
        attempt.entries.extend(top.entries(&split.file));
        if split.late {
            attempt.when = When::Late;
        }
        if let Some(other) = splits.get(1) {
            let (name, a, b) = (quote(&top.name), &split.user, &other.user);
            attempt.ambiguity = Some(format!(
                "{name} could belong to user {a} or to user {b}. A roster would resolve this."
            ));
        }
    }
    Ok(parsed)
}

fn splits(name: &str) -> Vec<NameFields> {
    let fields: Vec<&str> = name.split('_').collect();
    let is_late = |field: &str| field.eq_ignore_ascii_case("late");
    let split = |name: &[&str], late, user: &str, rest: &[&str]| {
        let (attachment, file) = match rest {
            [page @ ("text.html" | "link.html")] => ("", (*page).to_owned()),
            [attachment, file @ ..] if is_number(attachment) => (*attachment, file.join("_")),
            _ => return None,
        };
        let name = (!name.is_empty()).then(|| name.join("_"));
        let (user, attachment) = (user.to_owned(), attachment.to_owned());
        let is_valid = !matches!(&*file, "" | "." | "..");
        is_valid.then_some(NameFields { name, late, user, attachment, file })
    };
    let anonymous = match &fields[..] {
        ["anon", user, rest @ ..] if !is_late(user) => split(&[], false, user, rest),
        [late, "anon", user, rest @ ..] if is_late(late) => split(&[], true, user, rest),
        _ => None,
    };
    let named = (1..fields.len()).filter(|&at| is_number(fields[at])).filter_map(|at| {
        let late = at > 1 && is_late(fields[at - 1]);
        split(&fields[..at - usize::from(late)], late, fields[at], &fields[at + 1..])
    });
    anonymous.map_or_else(|| named.collect(), |split| vec![split])
}

/// Removes the `-2` that Canvas adds to a repeated name, if the result is a required file, the
/// source of a class, or a file that the student's other files refer to.
pub fn restore_names(work: &mut Work, required: &[FilePattern]) {
    let choices = || required.iter().flat_map(FilePattern::choices);
    let is_required = |path: &str| choices().any(|choice| choice.eq_ignore_ascii_case(path));
    for path in work.files.keys().cloned().collect::<Vec<_>>() {
        let Some(plain) = without_suffix(&path).filter(|_| !is_required(&path)) else { continue };
        let is_referenced = |name: &str| {
            let mut others = work.files.keys().filter(|other| **other != path);
            others.any(|other| work.imports(other, name) || work.source(other).contains(name))
        };
        // A class name can't contain `-`.
        let is_class = languages::of_file(&path).is_some_and(|it| it.info().finds_classes_by_name);
        if is_required(&plain) || is_class || (is_referenced(&plain) && !is_referenced(&path)) {
            let blob = work.files[&path].clone();
            if work.clashes(&plain, &blob) {
                let ambiguity =
                    format!("{} and {} were both submitted.", quote(&plain), quote(&path));
                work.ambiguities.insert(plain, ambiguity);
            } else {
                let (old, new) = (quote(&path), quote(&plain));
                work.notes.push(format!("{old} was used as {new}: Canvas added the suffix."));
                work.files.remove(&path);
                work.files.insert(plain, blob);
            }
        }
    }
}

/// Turns `a-1.tar.gz` into `a.tar.gz`. After `-7`, Canvas adds a UUID instead of a number.
fn without_suffix(path: &str) -> Option<String> {
    let (stem, tail) = path.split_at(path.find('.').unwrap_or(path.len()));
    let is_uuid = |text: &str| text.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12]);
    let uuid = stem.len().checked_sub(37).and_then(|at| stem.split_at_checked(at));
    let uuid = uuid.filter(|(_, end)| is_uuid(end));
    let (plain, _) = uuid.or_else(|| stem.rsplit_once('-').filter(|(_, end)| is_number(end)))?;
    (!plain.is_empty() && !path.contains('/')).then(|| format!("{plain}{tail}"))
}

//! Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`, all at the top, with no times.

use std::collections::BTreeSet;

use super::super::name::{quote, split, stem_and_extension};
use super::super::pairing::{DOWNLOAD_NAME, ID_KIND};
use super::super::work::Work;
use super::{Context, Sorted, Top, is_number};
use crate::diag::Diagnostic;
use crate::model::{FilePattern, Unit, When};

/// One way to split a name.
#[derive(Clone)]
struct Split {
    /// A student's or a group's; `None` where grading is anonymous.
    name: Option<String>,
    late: bool,
    user: String,
    attachment: String,
    file: String,
}

pub(super) fn sort(tops: &[Top], context: &Context) -> Result<Sorted, Diagnostic> {
    let mut sorted = Sorted::default();
    let splits: Vec<Vec<Split>> = tops.iter().map(|top| splits(&top.name)).collect();
    // Folders come of unpacking students' archives, but folders alone are not from Canvas.
    if !tops.iter().zip(&splits).any(|(top, splits)| top.file.is_some() && !splits.is_empty()) {
        return Ok(sorted);
    }
    let sure = || splits.iter().filter(|splits| splits.len() == 1).flatten();
    let users: BTreeSet<&str> =
        sure().map(|split| &*split.user).chain(context.ids.iter().copied()).collect();
    let user_widths: BTreeSet<usize> = users.iter().map(|user| user.len()).collect();
    let attachment_widths: BTreeSet<usize> = sure().map(|split| split.attachment.len()).collect();

    for (top, splits) in tops.iter().zip(&splits) {
        // Both the name and the file may hold numbers. The rest of the class shows which are ids.
        let mut splits: Vec<&Split> = splits.iter().collect();
        let tests: [&dyn Fn(&Split) -> bool; 5] = [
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
            sorted.strays.push(top.name.clone());
            continue;
        };
        let apart = split.late && context.rubric.unit == Unit::File;
        let handed =
            sorted.attempt(&split.user, split.name.as_deref(), if apart { "late" } else { "" });
        let (key, value) = match &split.name {
            Some(name) => (DOWNLOAD_NAME, name.as_str()),
            None => (ID_KIND, "anonymous"),
        };
        handed.who.extra.insert(key.to_owned(), value.to_owned());
        handed.entries.extend(top.entries(&split.file));
        if split.late {
            handed.when = When::Late;
        }
        if let Some(other) = splits.get(1) {
            let (name, a, b) = (quote(&top.name), &split.user, &other.user);
            handed.doubt = Some(format!(
                "{name} could belong to user {a} or to user {b}; a roster would tell."
            ));
        }
    }
    Ok(sorted)
}

fn splits(name: &str) -> Vec<Split> {
    let steps: Vec<&str> = name.split('_').collect();
    let is_late = |step: &str| step.eq_ignore_ascii_case("late");
    let split = |name: &[&str], late, user: &str, rest: &[&str]| {
        let (attachment, file) = match rest {
            [page @ ("text.html" | "link.html")] => ("", (*page).to_owned()),
            [attachment, file @ ..] if is_number(attachment) => (*attachment, file.join("_")),
            _ => return None,
        };
        let name = (!name.is_empty()).then(|| name.join("_"));
        let (user, attachment) = (user.to_owned(), attachment.to_owned());
        (!matches!(&*file, "" | "." | "..")).then_some(Split { name, late, user, attachment, file })
    };
    let anonymous = match &steps[..] {
        ["anon", user, rest @ ..] if !is_late(user) => split(&[], false, user, rest),
        [late, "anon", user, rest @ ..] if is_late(late) => split(&[], true, user, rest),
        _ => None,
    };
    let named = (1..steps.len()).filter(|&at| is_number(steps[at])).filter_map(|at| {
        let late = at > 1 && is_late(steps[at - 1]);
        split(&steps[..at - usize::from(late)], late, steps[at], &steps[at + 1..])
    });
    anonymous.map_or_else(|| named.collect(), |split| vec![split])
}

/// Takes off the `-2` that Canvas adds to a name that it has seen before, where the result
/// is a wanted file, a Java class, or a file that the student's other files ask for.
pub fn restore_names(work: &mut Work, wanted: &[FilePattern]) {
    let is_wanted = |path: &str| {
        wanted.iter().flat_map(FilePattern::choices).any(|choice| choice.eq_ignore_ascii_case(path))
    };
    for path in work.files.keys().cloned().collect::<Vec<_>>() {
        let Some(plain) = without_suffix(&path).filter(|_| !is_wanted(&path)) else { continue };
        let asked_for = |name: &str| {
            let mut others = work.files.keys().filter(|other| **other != path);
            others.any(|other| work.imports(other, name) || work.source(other).contains(name))
        };
        // No Java class has a `-` in its name.
        let is_class = stem_and_extension(&path).1.eq_ignore_ascii_case("java");
        if is_wanted(&plain) || is_class || (asked_for(&plain) && !asked_for(&path)) {
            let blob = work.files[&path].clone();
            if work.clashes(&plain, &blob) {
                let doubt = format!("{} and {} were both handed in.", quote(&plain), quote(&path));
                work.doubts.insert(plain, doubt);
            } else {
                work.notes.push(format!(
                    "{} was used as {}: Canvas added the ending.",
                    quote(&path),
                    quote(&plain)
                ));
                work.files.remove(&path);
                work.files.insert(plain, blob);
            }
        }
    }
}

/// `a-1.tar.gz` as `a.tar.gz`. After `-7`, Canvas adds a UUID.
fn without_suffix(path: &str) -> Option<String> {
    let (stem, tail) = path.split_at(path.find('.').unwrap_or(path.len()));
    let is_uuid = |text: &str| text.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12]);
    let uuid = stem
        .len()
        .checked_sub(37)
        .and_then(|at| stem.split_at_checked(at))
        .filter(|(_, end)| is_uuid(end));
    let (plain, _) = uuid.or_else(|| stem.rsplit_once('-').filter(|(_, end)| is_number(end)))?;
    (!plain.is_empty() && split(path).0.is_empty()).then(|| format!("{plain}{tail}"))
}

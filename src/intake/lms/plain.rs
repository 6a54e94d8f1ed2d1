//! A class that no LMS named: a folder, an archive or a single file for each student.

use super::super::archive;
use super::super::entry::Body;
use super::super::name::{self, is_paperwork, quote, stem_and_extension};
use super::super::work::Unread;
use super::{Context, Sorted, Top, tops};
use crate::diag::Diagnostic;
use crate::model::FilePattern;

pub(super) fn sort(all: Vec<Top>, packed: bool, context: &Context) -> Result<Sorted, Diagnostic> {
    let choices: Vec<&str> = context.rubric.wanted.iter().map(FilePattern::preferred).collect();
    let is_wanted = |top: &Top| {
        top.file.is_some() && choices.iter().any(|choice| choice.eq_ignore_ascii_case(&top.name))
    };

    // One folder around everything is a student's, unless it plainly holds a class.
    if let [Top { name, inside, file: None }] = &all[..] {
        let inner = tops(inside.clone()).0;
        let students = inner.iter().filter(|top| holds_work(top, &choices)).count();
        if students >= if packed { 2 } else { 3 }
            && !inner.iter().any(is_wanted)
            && !context.ids.contains(&**name)
        {
            let mut sorted = sort(inner, packed, context)?;
            if !packed {
                sorted
                    .warnings
                    .push(format!("the folder {} was taken to hold the class", quote(name)));
            }
            return Ok(sorted);
        }
    }

    let mut sorted = Sorted::default();
    let only_files = all.iter().all(|top| top.file.is_some() && !is_bare_archive(top));
    for top in &all {
        let (stem, extension) = stem_and_extension(&top.name);
        let of_wanted_kind =
            choices.iter().map(|choice| stem_and_extension(choice).1).any(|wanted| {
                wanted.eq_ignore_ascii_case(extension)
                    || (only_files && wanted == "*" && !extension.eq_ignore_ascii_case("csv"))
            });
        let is_unlisted = top
            .file
            .as_ref()
            .is_some_and(|file| matches!(file.body, Body::Unread(Unread::GraderError(_))));
        if top.file.is_none() || is_unlisted {
            sorted.attempt(&top.name, None, "").entries.extend(top.entries(&top.name));
        } else if let Some(id) = archive::stem(&top.name) {
            sorted.attempt(id, None, &top.name).entries = top.entries(&top.name);
        } else if let Some((id, file)) =
            choices.iter().find_map(|choice| prefixed(&top.name, choice))
        {
            sorted.attempt(id, None, "files").entries.extend(top.entries(file));
        } else if context.ids.contains(stem)
            || (of_wanted_kind && !is_wanted(top) && !is_paperwork(&top.name))
        {
            let handed = sorted.attempt(stem, None, "files");
            handed.entries.extend(top.entries(&top.name));
            handed.lone = true;
        } else {
            sorted.strays.push(top.name.clone());
        }
    }
    if let Some(top) = all
        .iter()
        .find(|top| is_wanted(top))
        .filter(|_| !all.iter().any(|top| holds_work(top, &choices)))
    {
        let message =
            format!("this holds {}, so it is one submission and not a class", quote(&top.name));
        return Err(Diagnostic::new(
            message,
            "give the folder that holds a folder for each student, or use `markwell check`",
        ));
    }
    Ok(sorted)
}

pub(super) fn is_bare_archive(top: &Top) -> bool {
    top.file.is_some() && archive::stem(&top.name).is_some()
}

/// Whether it is an archive, or a folder with a wanted file in it.
fn holds_work(top: &Top, choices: &[&str]) -> bool {
    let is_work = |path: &str| {
        let own = name::split(path).1;
        archive::stem(own).is_some()
            || choices.iter().any(|choice| name::fits(name::split(choice).1, own))
    };
    is_bare_archive(top) || top.inside.iter().any(|entry| is_work(&entry.path))
}

/// The student and the file, from a name such as `ann_level1.py`.
fn prefixed<'a>(name: &'a str, choice: &str) -> Option<(&'a str, &'a str)> {
    let mut splits =
        name.match_indices(['_', '-', ' ']).map(|(at, _)| (&name[..at], &name[at + 1..]));
    let (id, file) =
        splits.find(|(_, file)| !choice.starts_with('*') && name::fits(choice, file))?;
    Some((id.trim_end_matches(['_', '-', ' ']), file)).filter(|(id, _)| !id.is_empty())
}

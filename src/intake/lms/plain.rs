//! A class that does not come from an LMS: a folder, an archive or a single file for each student.

use super::{Context, Download, ParseResult, TopLevelEntry, nbgrader, top_level};
use crate::diag::Diagnostic;
use crate::intake::archive;
use crate::intake::entry::Body;
use crate::intake::name::{is_non_code, quote};
use crate::intake::work::ReadError;
use crate::model::path::{self, stem_and_extension};
use crate::model::{FilePattern, glob_matches};

pub fn parse(all: Vec<TopLevelEntry>, packed: bool, context: &Context) -> ParseResult {
    let choices: Vec<&str> =
        context.rubric.required_files.iter().map(FilePattern::preferred).collect();
    let is_required = |top: &TopLevelEntry| {
        top.file.is_some() && choices.iter().any(|choice| choice.eq_ignore_ascii_case(&top.name))
    };

    if let Some(parsed) = nbgrader::parse(&all, context)? {
        return Ok(parsed);
    }

    // A single top-level folder is one student's, unless it clearly contains a class.
    if let [TopLevelEntry { name, inside, file: None }] = &all[..] {
        let inner = top_level(inside.clone()).0;
        let students = inner.iter().filter(|top| contains_work(top, &choices)).count();
        if students >= if packed { 2 } else { 3 }
            && !inner.iter().any(is_required)
            && !context.ids.contains(&**name)
        {
            let mut parsed = parse(inner, packed, context)?;
            if !packed {
                parsed.warnings.push(format!("treated {} as the class folder", quote(name)));
            }
            return Ok(parsed);
        }
    }

    let mut parsed = Download::default();
    let only_files = all.iter().all(|top| top.file.is_some() && !top.is_archive());
    for top in &all {
        let (stem, extension) = stem_and_extension(&top.name);
        let accepts_any = only_files && !extension.eq_ignore_ascii_case("csv");
        let mut extensions = choices.iter().map(|choice| stem_and_extension(choice).1);
        let has_required_extension =
            extensions.any(|it| it.eq_ignore_ascii_case(extension) || it == "*" && accepts_any);
        let body = top.file.as_ref().map(|file| &file.body);
        let is_unlisted = matches!(body, Some(Body::Unreadable(ReadError::GraderError(_))));
        if top.file.is_none() || is_unlisted {
            parsed.attempt(&top.name, None, "").entries.extend(top.entries(&top.name));
        } else if let Some(id) = archive::stem(&top.name) {
            parsed.attempt(id, None, &top.name).entries = top.entries(&top.name);
        } else if let Some((id, file)) = choices.iter().find_map(|it| prefixed(&top.name, it)) {
            parsed.attempt(id, None, "files").entries.extend(top.entries(file));
        } else if context.ids.contains(stem)
            || (has_required_extension && !is_required(top) && !is_non_code(&top.name))
        {
            let attempt = parsed.attempt(stem, None, "files");
            attempt.entries.extend(top.entries(&top.name));
            attempt.is_single_file = true;
        } else {
            parsed.unmatched.push(top.name.clone());
        }
    }
    if let Some(top) = all.iter().find(|top| is_required(top))
        && !all.iter().any(|top| contains_work(top, &choices))
    {
        let message =
            format!("this contains {}, so it is one submission, not a class", quote(&top.name));
        let help = "pass the folder that has one folder for each student, or use `markwell check`";
        return Err(Diagnostic::new(message, help));
    }
    Ok(parsed)
}

/// Whether it is an archive, or a folder that contains an archive or a required file.
fn contains_work(top: &TopLevelEntry, choices: &[&str]) -> bool {
    let is_work = |path: &str| {
        let own = path::name(path);
        archive::stem(own).is_some()
            || choices.iter().any(|choice| glob_matches(path::name(choice), own))
    };
    top.is_archive() || top.inside.iter().any(|entry| is_work(&entry.path))
}

/// Splits a name such as `ann_level1.py` into the student and the file.
fn prefixed<'a>(name: &'a str, choice: &str) -> Option<(&'a str, &'a str)> {
    let mut splits =
        name.match_indices(['_', '-', ' ']).map(|(at, _)| (&name[..at], &name[at + 1..]));
    let (id, file) =
        splits.find(|(_, file)| !choice.starts_with('*') && glob_matches(choice, file))?;
    Some((id.trim_end_matches(['_', '-', ' ']), file)).filter(|(id, _)| !id.is_empty())
}

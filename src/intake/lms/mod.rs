//! Detects from the file names which LMS a download comes from, and splits it into attempts.

mod blackboard;
mod brightspace;
pub mod canvas;
mod download;
mod gradescope;
mod moodle;
mod nbgrader;
mod plain;
mod vpl;

use super::archive;
use super::entry::{Budget, DirEntry};
use super::identity::Lms;
use super::name::list;
use crate::diag::Result;
pub use download::{Context, Download, RawAttempt};
use download::{ParseResult, TopLevelEntry, is_stamp, top_level};

/// The most downloads that are looked for inside one folder.
const MAX_PARTS: usize = 20;

/// Parses the entries of a folder or an archive, which may contain several downloads.
pub fn parse(entries: Vec<DirEntry>, packed: bool, context: &Context) -> Result<Vec<Download>> {
    let (tops, hidden) = top_level(entries);
    let mut downloads = recognise(&tops, context)?;
    if downloads.is_empty() {
        downloads.push(plain::parse(tops, packed, context)?.finish(None, context));
    }
    if !hidden.is_empty() {
        downloads[0].warnings.push(ignored_warning(hidden));
    }
    Ok(downloads)
}

type Parser = fn(&[TopLevelEntry], &Context) -> ParseResult;

/// Finds LMS downloads here or one level down. The result is empty if other work is mixed in.
fn recognise(tops: &[TopLevelEntry], context: &Context) -> Result<Vec<Download>> {
    let parsers: [(Lms, Parser); 6] = [
        (Lms::Gradescope, gradescope::parse),
        (Lms::Moodle, moodle::parse),
        (Lms::Blackboard, blackboard::parse),
        (Lms::Brightspace, brightspace::parse),
        (Lms::Vpl, vpl::parse),
        (Lms::Canvas, canvas::parse),
    ];
    for (lms, parser) in parsers {
        let parsed = parser(tops, context)?;
        if !parsed.attempts.is_empty() && parsed.unmatched.len() * 2 <= tops.len() {
            return Ok(vec![parsed.finish(Some(lms), context)]);
        }
    }

    let (parts, loose): (Vec<_>, Vec<_>) =
        tops.iter().partition(|top| top.file.is_none() || top.is_archive());
    let mut downloads = Vec::new();
    for part in parts.iter().filter(|_| parts.len() <= MAX_PARTS) {
        let inside = match &part.file {
            None => part.inside.clone(),
            // Only a zip can be listed without unpacking it, and every LMS makes zips.
            Some(file) => (file.load(&mut Budget::download()).ok())
                .filter(|blob| blob.starts_with(b"PK"))
                .and_then(|blob| archive::list(&part.name, &blob, &Budget::download()).ok())
                .unwrap_or_default(),
        };
        let inner = top_level(inside).0;
        // Archives inside an archive are students' own. Recursing into them might never end.
        let packed_again = part.file.is_some() && inner.iter().all(TopLevelEntry::is_archive);
        let found = if packed_again { Vec::new() } else { recognise(&inner, context)? };
        if found.is_empty()
            || (parts.len() > 1 && found.iter().all(|download| download.attempts.len() < 2))
        {
            return Ok(Vec::new());
        }
        downloads.extend(found);
    }
    if let Some(first) = downloads.first_mut().filter(|_| !loose.is_empty()) {
        first.warnings.push(ignored_warning(loose.iter().map(|top| &top.name)));
    }
    Ok(downloads)
}

fn ignored_warning(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("ignored, because they belong to no student: {}", list(names))
}

#[cfg(test)]
mod tests;

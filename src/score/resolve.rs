//! Decides which manual marks apply.

use std::collections::BTreeMap;

use crate::model::{
    Digest, FileEntry, Found, LineComment, ManualMark, MarkTarget, Points, Rubric, Source,
    SourcePlace, SubmissionResult, Tally, joined_comments, unreplaced, unreplaced_with_value,
};

/// The unreplaced marks on one target.
#[derive(Default)]
pub struct ResolvedMarks {
    /// Its comment is the full text for the student: the deductions, and the comment of each
    /// marker who gave this value.
    pub applied: Option<(Points, ManualMark)>,
    /// Markers disagree, and neither saw the other's mark.
    pub conflict: bool,
    pub set_aside: Vec<ManualMark>,
    /// Why each of those is set aside.
    pub reasons: Vec<String>,
}

/// Why an unreplaced mark does not match the current results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("these results have no such student")]
    NoStudent,
    #[error("the rubric has no such item")]
    NoItem,
    #[error("it is out of the item's current range")]
    OutOfRange,
    #[error("it was given on other work")]
    Stale,
}

impl Mismatch {
    pub fn of(rubric: &Rubric, record: &SubmissionResult, mark: &ManualMark) -> Option<Self> {
        match (mark.target.range(rubric), &mark.marks) {
            (None, _) if !mark.target.is_line() => Some(Self::NoItem),
            (Some((min, max)), Some(value)) if *value < min || *value > max => {
                Some(Self::OutOfRange)
            }
            _ => (work(rubric, record, &mark.target) != mark.work).then_some(Self::Stale),
        }
    }
}

/// Whether `marks` have different values.
pub fn disagree(marks: &[&ManualMark]) -> bool {
    marks.iter().any(|mark| mark.marks != marks[0].marks)
}

/// The digest of the work that a mark on `target` is about.
///
/// Resubmitting one question does not affect the marks on the others. File names are ignored,
/// so the same work in another download has the same digest.
pub fn work(rubric: &Rubric, record: &SubmissionResult, target: &MarkTarget) -> Digest {
    if let MarkTarget::Line { digest, .. } = target {
        return file_with(record, digest).map(|file| file.digest).unwrap_or_default();
    }
    let is_at = |found: &Found, path: &str| matches!(found, Found::File(own) if own == path);
    let about =
        target.item(rubric).and_then(|item| Some((item, record.parts.get(item.file.as_ref()?)?)));
    let counts = |path: &str| match about {
        None => true,
        Some((_, part)) if is_at(&part.found, path) => true,
        Some((item, part)) => {
            let only_its_file =
                matches!((&item.source, &part.found), (Source::Manual { .. }, Found::File(_)));
            !only_its_file && !record.parts.values().any(|other| is_at(&other.found, path))
        }
    };
    let files = record.files.iter().filter(|file| counts(&file.path));
    let mut digests: Vec<Digest> = files.map(|file| file.digest).collect();
    digests.sort_unstable();
    let times =
        record.parts.values().filter(|_| *target == MarkTarget::LateDays).map(|part| part.when);
    Digest::of_value(&(digests, times.collect::<Vec<_>>()))
}

/// Resolves the marks on `target`, given all of one student's `marks`.
pub fn resolve(
    rubric: &Rubric,
    record: &SubmissionResult,
    marks: &[&ManualMark],
    target: &MarkTarget,
) -> ResolvedMarks {
    let mut marks = unreplaced_with_value(marks.iter().copied().filter(|it| it.target == *target));
    marks.sort_by_key(|mark| (mark.at, &mark.id));
    let (mut resolved, mut matching) = (ResolvedMarks::default(), Vec::new());
    for mark in marks {
        match Mismatch::of(rubric, record, mark) {
            Some(Mismatch::Stale) => resolved.reject(mark, "is stale: the work has changed since"),
            Some(_) => resolved.reject(mark, "is out of the item's current range"),
            None if mark.deductions().any(|it| it.disputed) => {
                resolved.conflict = true;
                resolved.reject(mark, "has a deduction that two markers edited differently");
            }
            None => matching.push(mark),
        }
    }
    resolved.conflict |= disagree(&matching);
    if resolved.conflict {
        matching.iter().for_each(|mark| resolved.reject(mark, "conflicts with another"));
    } else if let Some(mark @ ManualMark { marks: Some(value), .. }) = matching.last().copied() {
        let mark = ManualMark { comment: explanation(&matching), ..mark.clone() };
        resolved.applied = Some((value.clone(), mark));
    }
    resolved
}

/// Only the last marker's deductions add up to the mark, so the others' are shown without costs.
fn explanation(agreeing: &[&ManualMark]) -> Option<String> {
    let mut tallies = agreeing.iter().rev().filter_map(|mark| mark.tally.as_ref());
    let last = tallies.next();
    let mut lines = last.map(Tally::lines).unwrap_or_default();
    let mut keys: Vec<&String> =
        last.iter().flat_map(|it| &it.deductions).map(|it| &it.key).collect();
    for other in tallies.flat_map(|tally| &tally.deductions).filter(|it| it.cost.is_some()) {
        if !keys.contains(&&other.key) {
            keys.push(&other.key);
            lines.push(other.text.clone());
        }
    }
    lines.extend(joined_comments(agreeing));
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// The comments on lines of the current files, sorted by file and line.
pub fn line_comments(record: &SubmissionResult, marks: &[&ManualMark]) -> Vec<LineComment> {
    let on_lines = marks.iter().copied().filter(|mark| mark.target.is_line());
    let mut by_line: BTreeMap<(&str, SourcePlace), Vec<&ManualMark>> = BTreeMap::new();
    for mark in unreplaced(on_lines) {
        if let MarkTarget::Line { digest, place } = &mark.target {
            by_line.entry((digest, *place)).or_default().push(mark);
        }
    }
    let comment = |((digest, place), marks): ((&str, SourcePlace), Vec<&ManualMark>)| {
        let file = file_with(record, digest)?.clone();
        Some(LineComment { file, place, text: joined_comments(&marks)? })
    };
    let mut comments: Vec<LineComment> = by_line.into_iter().filter_map(comment).collect();
    comments.sort_by(|a, b| a.file.path.cmp(&b.file.path));
    comments
}

fn file_with<'a>(record: &'a SubmissionResult, digest: &str) -> Option<&'a FileEntry> {
    record.files.iter().find(|file| file.digest.to_string() == digest)
}

impl ResolvedMarks {
    pub fn reject(&mut self, mark: &ManualMark, why: &str) {
        let value = mark.marks.clone().unwrap_or_default();
        self.reasons.push(format!("The mark of {value} by {} {why}.", mark.by));
        self.set_aside.push(mark.clone());
    }
}

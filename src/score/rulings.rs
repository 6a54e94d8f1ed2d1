//! Which of people's marks are in force.

use std::collections::BTreeMap;

use crate::model::{
    Digest, FileEntry, Found, LATE_DAYS, LineComment, ManualMark, Points, Rubric, Source,
    SubmissionResult, Tally, commented_line, joined_comments, unreplaced,
};

/// The marks on one item that nothing has replaced.
#[derive(Default)]
pub struct ResolvedMarks {
    /// The mark's comment is all that the student reads: its deductions, and the comment
    /// of each marker who gave this mark.
    pub in_force: Option<(Points, ManualMark)>,
    /// Markers who did not see one another's marks disagree.
    pub conflict: bool,
    pub set_aside: Vec<ManualMark>,
    /// Why each of those is set aside.
    pub reasons: Vec<String>,
}

/// The digest of the work that a mark on `item` is about.
///
/// A new version of one question leaves the marks on the others standing. Names play
/// no part, so the same work in another download is the same work.
pub fn work(rubric: &Rubric, record: &SubmissionResult, item: &str) -> Digest {
    if let Some((digest, _)) = commented_line(item) {
        return file_with(record, digest).map(|file| file.digest).unwrap_or_default();
    }
    let is = |found: &Found, path: &str| matches!(found, Found::File(own) if own == path);
    let about =
        rubric.item(item).and_then(|item| Some((item, record.parts.get(item.file.as_ref()?)?)));
    let counts = |path: &str| match about {
        None => true,
        Some((_, part)) if is(&part.found, path) => true,
        Some((item, part)) => {
            let alone =
                matches!((&item.source, &part.found), (Source::Person { .. }, Found::File(_)));
            !alone && !record.parts.values().any(|other| is(&other.found, path))
        }
    };
    let files = record.files.iter().filter(|file| counts(&file.path));
    let mut digests: Vec<Digest> = files.map(|file| file.digest).collect();
    digests.sort_unstable();
    let times = record.parts.values().filter(|_| item == LATE_DAYS).map(|part| part.when);
    Digest::of_value(&(digests, times.collect::<Vec<_>>()))
}

/// Sorts out one student's `marks` on `item`, which must lie within `range`.
pub fn on(
    rubric: &Rubric,
    record: &SubmissionResult,
    marks: &[&ManualMark],
    item: &str,
    range: (Points, Points),
) -> ResolvedMarks {
    let mut marks: Vec<&ManualMark> =
        marks.iter().copied().filter(|mark| mark.item == item).collect();
    let mut rulings = ResolvedMarks::default();
    if marks.is_empty() {
        return rulings;
    }
    marks.sort_by_key(|mark| (mark.at, &mark.id));
    let work = work(rubric, record, item);
    let (mut current, mut disputed) = (Vec::new(), false);
    for mark in unreplaced(marks.iter().copied()) {
        match &mark.marks {
            None => {}
            Some(value) if mark.work != work => {
                rulings.put_aside(mark, value, "is stale: the work has changed since")
            }
            Some(value) if !(&range.0..=&range.1).contains(&value) => {
                rulings.put_aside(mark, value, "is out of the item's present range");
            }
            Some(value) if is_disputed(mark) => {
                disputed = true;
                let why = "has a deduction that two markers edited differently";
                rulings.put_aside(mark, value, why);
            }
            Some(value) => current.push((value, mark)),
        }
    }
    rulings.conflict = disputed || current.windows(2).any(|pair| pair[0].0 != pair[1].0);
    if rulings.conflict {
        for (value, mark) in current {
            rulings.put_aside(mark, value, "conflicts with another");
        }
    } else {
        let agreeing: Vec<&ManualMark> = current.iter().map(|(_, mark)| *mark).collect();
        rulings.in_force = current.pop().map(|(value, mark)| {
            (value.clone(), ManualMark { comment: explanation(&agreeing), ..mark.clone() })
        });
    }
    rulings
}

fn is_disputed(mark: &ManualMark) -> bool {
    mark.tally.iter().flat_map(|tally| &tally.deductions).any(|it| it.disputed)
}

/// The last marker's deductions add up to the mark, so other markers' are given as text only.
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

/// The comments on lines of the files as they are now, by file and line.
pub fn line_comments(record: &SubmissionResult, marks: &[&ManualMark]) -> Vec<LineComment> {
    let on_lines = marks.iter().copied().filter(|mark| commented_line(&mark.item).is_some());
    let mut by_line: BTreeMap<(&str, usize), Vec<&ManualMark>> = BTreeMap::new();
    for mark in unreplaced(on_lines) {
        if let Some(place) = commented_line(&mark.item) {
            by_line.entry(place).or_default().push(mark);
        }
    }
    let comment = |((digest, line), marks): ((&str, usize), Vec<&ManualMark>)| {
        let file = file_with(record, digest)?.clone();
        Some(LineComment { file, line, text: joined_comments(&marks)? })
    };
    let mut comments: Vec<LineComment> = by_line.into_iter().filter_map(comment).collect();
    comments.sort_by(|a, b| a.file.path.cmp(&b.file.path));
    comments
}

fn file_with<'a>(record: &'a SubmissionResult, digest: &str) -> Option<&'a FileEntry> {
    record.files.iter().find(|file| file.digest.to_string() == digest)
}

impl ResolvedMarks {
    fn put_aside(&mut self, mark: &ManualMark, value: &Points, why: &str) {
        self.reasons.push(format!("The mark of {value} by {} {why}.", mark.by));
        self.set_aside.push(mark.clone());
    }
}

//! Looks for one required thing in some lines.

use std::borrow::Cow;

use super::config::{Patterns, TextSearch};
use super::lines::Line;
use super::section::{self, Content};

/// From the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Absent,
    BareHeading,
    NearMiss,
    /// The heading or the pattern is there, but what it has may not be real.
    Doubtful,
    Found,
}

pub struct Finding {
    pub strength: Strength,
    /// The indices of the lines that show it.
    pub lines: Vec<usize>,
}

/// The first of the strongest findings.
pub fn find(search: &TextSearch, lines: &[Line]) -> Finding {
    let mut kept = Vec::from_iter(lines.iter().map(|line| without_ignored(search, line)));
    let mut best = Finding { strength: Strength::Absent, lines: Vec::new() };
    let mut offer = |strength, mut lines: Vec<usize>| {
        if strength > best.strength {
            lines.dedup();
            best = Finding { strength, lines };
        }
    };
    for found in matches(&search.pattern, &kept) {
        let is_doubtful = found.iter().any(|&at| section::has_placeholder(&kept[at].text));
        offer(if is_doubtful { Strength::Doubtful } else { Strength::Found }, found);
    }
    let searched = if search.heading.0.is_empty() { &[][..] } else { &kept };
    let headings = searched.iter().map(|line| section::heading(search, line)).enumerate();
    let headings = Vec::from_iter(headings.filter_map(|(at, rest)| Some((at, rest?))));
    let ends = headings.iter().skip(1).map(|next| next.0).chain([kept.len()]);
    let mut bare = Vec::new();
    for (&(at, rest), end) in headings.iter().zip(ends) {
        match section::content(search, &kept[at..end], rest) {
            Content::Real(below) => offer(Strength::Found, vec![at, at + below]),
            Content::Doubtful(below) => offer(Strength::Doubtful, vec![at, at + below]),
            Content::Missing(length) => {
                offer(Strength::BareHeading, vec![at]);
                bare.extend(at..at + length);
            }
        }
    }
    let has_sections = !searched.is_empty();
    // A bare heading and its placeholders are not near misses.
    bare.into_iter().for_each(|at| kept[at].text.clear());
    let similar = kept.iter().position(|it| has_sections && section::resembles_heading(search, it));
    for found in similar.map(|at| vec![at]).into_iter().chain(matches(&search.review, &kept)) {
        offer(Strength::NearMiss, found);
    }
    best
}

fn without_ignored(search: &TextSearch, line: &Line) -> Line {
    let mut text = if search.ignore.is_match(&line.text) { "" } else { &line.text }.to_owned();
    for part in &search.ignore_parts.0 {
        if let Cow::Owned(rest) = part.replace_all(&text, " ") {
            text = rest.trim().to_owned();
        }
    }
    Line { text, ..*line }
}

/// The first and the last line of each match. Only a pattern with `\n` in it can span lines, so
/// that `Author:\s*\w` does not take the next line for a name.
fn matches(patterns: &Patterns, lines: &[Line]) -> Vec<Vec<usize>> {
    let filled = Vec::from_iter((0..lines.len()).filter(|&at| !lines[at].text.is_empty()));
    let (mut joined, mut starts) = (String::new(), Vec::new());
    for &at in &filled {
        starts.push(joined.len());
        joined.extend([&lines[at].text, "\n"]);
    }
    let line_at = |offset| filled[starts.partition_point(|&start| start <= offset) - 1];
    let mut found = Vec::new();
    for regex in patterns.0.iter().filter(|_| !filled.is_empty()) {
        if regex.as_str().contains(r"\n") {
            let spans = regex.find_iter(&joined).filter(|it| !it.is_empty());
            found.extend(spans.map(|it| vec![line_at(it.start()), line_at(it.end() - 1)]));
        } else {
            let matching = filled.iter().filter(|&&at| regex.is_match(&lines[at].text));
            found.extend(matching.map(|&at| vec![at]));
        }
    }
    found
}

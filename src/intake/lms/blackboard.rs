//! Blackboard: `<assignment>_<login>_attempt_<time>_<file>`, with a receipt for each attempt.

use std::collections::{BTreeMap, BTreeSet};

use super::{Context, Download, ParseResult, RawAttempt, TopLevelEntry, is_stamp};
use crate::intake::entry::{Body, DirEntry};
use crate::intake::time::Clock;
use crate::model::Blob;
use crate::model::text::one_line;

const STAMP_LENGTH: usize = "2020-05-06-23-41-09".len();

struct NameFields<'a> {
    /// The assignment and the login, either of which may contain `_`.
    head: &'a str,
    stamp: &'a str,
    /// `None` for the receipt.
    file: Option<&'a str>,
}

pub fn parse(tops: &[TopLevelEntry], context: &Context) -> ParseResult {
    let mut parsed = Download::default();
    let named = parsed.split_names(tops, split);
    let receipts = named.iter().filter(|(_, split)| split.file.is_none());
    let receipts: BTreeMap<(&str, &str), String> = receipts
        .filter_map(|(top, split)| Some(((split.head, split.stamp), top.file.as_ref()?.text())))
        .collect();
    let from_receipt =
        receipts.iter().filter_map(|((head, _), receipt)| head.strip_suffix(student(receipt)?.1));
    let titles: BTreeSet<&str> = from_receipt.filter(|title| title.ends_with('_')).collect();
    let shared = shared_title(&named.iter().map(|(_, split)| split.head).collect());

    for (top, NameFields { head, stamp, file }) in named {
        let receipt = receipts.get(&(head, stamp)).map_or("", String::as_str);
        let (name, from_receipt) = student(receipt).unzip();
        let mut endings = head.match_indices('_').map(|(at, _)| &head[at + 1..]);
        let login = (from_receipt.filter(|login| head.ends_with(&format!("_{login}"))))
            .or_else(|| titles.iter().rev().find_map(|title| head.strip_prefix(title)))
            .or_else(|| endings.clone().find(|login| context.ids.contains(login)))
            .or_else(|| head.strip_prefix(shared?))
            .or_else(|| endings.next_back());
        let attempt = parsed.attempt(login.unwrap_or(head), name, stamp);
        if attempt.entries.is_empty() {
            attempt.set_time(stamp, Clock::read_stamp, context)?;
        }
        let original = original_name(receipt, &top.name);
        match file {
            Some(file) => attempt.entries.extend(top.entries(original.unwrap_or(file))),
            None => add_typed_text(receipt, attempt),
        }
    }
    Ok(parsed)
}

/// The word before the time (`attempt`) is translated, so any word is accepted.
fn split(name: &str) -> Option<NameFields<'_>> {
    name.match_indices('_').find_map(|(at, _)| {
        let (stamp, rest) =
            name[at + 1..].split_at_checked(STAMP_LENGTH).filter(|(stamp, _)| is_stamp(stamp))?;
        let (head, word) = name[..at].rsplit_once('_')?;
        let file = rest.strip_prefix('_').filter(|file| is_name(file));
        let is_valid = head.contains('_') && word.chars().all(char::is_alphabetic);
        (is_valid && (file.is_some() || rest == ".txt")).then_some(NameFields { head, stamp, file })
    })
}

fn is_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\\'])
}

/// The longest prefix, ending in `_`, that the names of several students share.
fn shared_title<'a>(heads: &BTreeSet<&'a str>) -> Option<&'a str> {
    let first = heads.first().filter(|_| heads.len() > 1)?;
    let mut titles = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    titles.find(|title| heads.iter().all(|head| head.starts_with(title)))
}

/// The name and the login, from a first line such as `Name: Student One (sone)`.
fn student(receipt: &str) -> Option<(&str, &str)> {
    value(receipt.lines().next()?)?.strip_suffix(')')?.rsplit_once('(')
}

/// The student's own name for a file. The receipt has it on the line before Blackboard's name.
fn original_name<'a>(receipt: &'a str, stored: &str) -> Option<&'a str> {
    let values: Vec<&str> = receipt.lines().filter_map(value).collect();
    let pair = values.windows(2).rfind(|pair| pair[1] == stored)?;
    is_name(pair[0]).then_some(pair[0])
}

fn value(line: &str) -> Option<&str> {
    line.split_once([':', '：']).map(|(_, value)| value.trim())
}

/// Keeps what the student typed into the form, which is only in the receipt.
fn add_typed_text(receipt: &str, attempt: &mut RawAttempt) {
    let receipt = receipt.replace("\r\n", "\n");
    let between = |start, end| {
        let text = receipt.split_once(start)?.1.rsplit_once(end)?.0.trim();
        let placeholders = ["There is no student", "There are no student"];
        (!text.is_empty() && !placeholders.iter().any(|it| text.starts_with(it))).then_some(text)
    };
    if let Some(text) = between("\nSubmission Field:\n", "\nComments:\n") {
        let body = Body::Loaded(Blob::new(text.to_owned()));
        attempt.entries.push(DirEntry { path: "text.html".to_owned(), body });
    }
    if let Some(text) = between("\nComments:\n", "\nFiles:\n") {
        let text = one_line(&text[..text.floor_char_boundary(1_000)]);
        attempt.notes.push(format!("The student's comment: {text}"));
    }
}

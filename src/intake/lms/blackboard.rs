//! Blackboard: `<assignment>_<login>_attempt_<time>_<file>`, with a receipt for each attempt.

use std::collections::{BTreeMap, BTreeSet};

use super::super::entry::{Body, Entry};
use super::{Context, Handed, Sorted, Top, is_stamp};
use crate::diag::Diagnostic;
use crate::model::Blob;
use crate::model::text::one_line;

const STAMP_LENGTH: usize = "2020-05-06-23-41-09".len();

struct Split<'a> {
    /// The assignment and the login, either of which may hold `_`.
    head: &'a str,
    stamp: &'a str,
    /// `None` for the receipt.
    file: Option<&'a str>,
}

pub(super) fn sort(tops: &[Top], context: &Context) -> Result<Sorted, Diagnostic> {
    let mut sorted = Sorted::default();
    let mut named = Vec::new();
    for top in tops {
        match split(&top.name) {
            Some(split) => named.push((top, split)),
            None => sorted.strays.push(top.name.clone()),
        }
    }
    let receipts = named.iter().filter(|(_, split)| split.file.is_none());
    let receipts: BTreeMap<(&str, &str), String> = receipts
        .filter_map(|(top, split)| Some(((split.head, split.stamp), top.file.as_ref()?.text())))
        .collect();
    let told =
        receipts.iter().filter_map(|((head, _), receipt)| head.strip_suffix(student(receipt)?.1));
    let titles: BTreeSet<&str> = told.filter(|title| title.ends_with('_')).collect();
    let shared = shared_title(&named.iter().map(|(_, split)| split.head).collect());

    for (top, Split { head, stamp, file }) in named {
        let receipt = receipts.get(&(head, stamp)).map_or("", String::as_str);
        let (name, told) = student(receipt).unzip();
        let mut endings = head.match_indices('_').map(|(at, _)| &head[at + 1..]);
        let login = (told.filter(|login| head.ends_with(&format!("_{login}"))))
            .or_else(|| titles.iter().rev().find_map(|title| head.strip_prefix(title)))
            .or_else(|| endings.clone().find(|login| context.ids.contains(login)))
            .or_else(|| head.strip_prefix(shared?))
            .or_else(|| endings.next_back());
        let handed = sorted.attempt(login.unwrap_or(head), name, stamp);
        if handed.entries.is_empty() {
            handed.time(stamp, context.clock.read_stamp(stamp), context)?;
        }
        match file {
            Some(file) => {
                handed.entries.extend(top.entries(original(receipt, &top.name).unwrap_or(file)))
            }
            None => typed(receipt, handed),
        }
    }
    Ok(sorted)
}

/// The word before the time is translated, so any will do.
fn split(name: &str) -> Option<Split<'_>> {
    name.match_indices('_').find_map(|(at, _)| {
        let (stamp, rest) =
            name[at + 1..].split_at_checked(STAMP_LENGTH).filter(|(stamp, _)| is_stamp(stamp))?;
        let (head, word) = name[..at].rsplit_once('_')?;
        let file = if rest == ".txt" {
            None
        } else {
            Some(rest.strip_prefix('_').filter(|file| is_name(file))?)
        };
        (head.contains('_') && word.chars().all(char::is_alphabetic)).then_some(Split {
            head,
            stamp,
            file,
        })
    })
}

fn is_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\\'])
}

/// What several students' names all start with, up to an `_`.
fn shared_title<'a>(heads: &BTreeSet<&'a str>) -> Option<&'a str> {
    let first = heads.first().filter(|_| heads.len() > 1)?;
    let mut titles = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    titles.find(|title| heads.iter().all(|head| head.starts_with(title)))
}

/// The name and the login, from a first line such as `Name: Student One (sone)`.
fn student(receipt: &str) -> Option<(&str, &str)> {
    value(receipt.lines().next()?)?.strip_suffix(')')?.rsplit_once('(')
}

/// The name that the student gave a file: the receipt has it on the line before Blackboard's.
fn original<'a>(receipt: &'a str, stored: &str) -> Option<&'a str> {
    let values: Vec<&str> = receipt.lines().filter_map(value).collect();
    values
        .windows(2)
        .rfind(|pair| pair[1] == stored)
        .map(|pair| pair[0])
        .filter(|name| is_name(name))
}

fn value(line: &str) -> Option<&str> {
    line.split_once([':', '：']).map(|(_, value)| value.trim())
}

/// Keeps what the student typed into the form, which only the receipt holds.
fn typed(receipt: &str, handed: &mut Handed) {
    let receipt = receipt.replace("\r\n", "\n");
    let between = |start, end| {
        let text = receipt.split_once(start)?.1.rsplit_once(end)?.0.trim();
        (!text.is_empty()
            && !text.starts_with("There is no student")
            && !text.starts_with("There are no student"))
        .then_some(text)
    };
    if let Some(text) = between("\nSubmission Field:\n", "\nComments:\n") {
        handed.entries.push(Entry {
            path: "text.html".to_owned(),
            body: Body::Loaded(Blob::new(text.to_owned())),
        });
    }
    if let Some(text) = between("\nComments:\n", "\nFiles:\n") {
        handed.notes.push(format!(
            "The student's comment: {}",
            one_line(&text[..text.floor_char_boundary(1_000)])
        ));
    }
}

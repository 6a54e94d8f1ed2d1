//! What a program printed in place of something that a case expects. Markers rule on it.

use std::sync::LazyLock;

use regex::Regex;

use super::expect::{Miss, Place};
use super::prompt::{Prompt, first_menu, lines, plain};
use crate::model::{Digest, Event, Evidence, Role, text};

/// The `rule` of an answer that gives the user's name.
pub const TYPED_NAME: &str = "stray: name";

/// Dates and times.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let (date, time) = (r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}", r"\d\d?:\d\d:\d\d(\.\d+)?");
    Regex::new(&format!("(?-u){date}|{time}")).expect("it is valid")
});

/// The lines in the gaps of `misses`, without those that say nothing about the case: the opening,
/// the menu, stray prompts and the farewell. The user's name and the time become `…`.
pub fn evidence(timeline: &[Event], misses: &[Miss]) -> Evidence {
    let is_answer = |event: &Event| matches!(event, Event::Answer { .. });
    let first_answer = timeline.iter().position(is_answer).unwrap_or(0);
    let menu = first_menu(timeline).map(|(at, _)| at + 1);
    let opening_end = menu.unwrap_or(first_answer);
    let opening = lines(&timeline[..opening_end]);
    let has_exited = !matches!(timeline.last(), Some(Event::Note { .. }));
    let farewell = timeline.iter().rposition(is_answer).filter(|_| has_exited && menu.is_some());

    let mut kept: Vec<String> = Vec::new();
    for (index, event) in timeline.iter().enumerate().skip(opening_end) {
        let (Event::Text { text } | Event::Prompt { text, .. }) = event else { continue };
        let is_farewell = farewell.is_some_and(|at| index > at) && !kept.is_empty();
        let mut start = 0;
        for line in plain(text).split_inclusive('\n') {
            let (from, to): (Place, Place) = ((index, start), (index, start + line.len()));
            start += line.len();
            let in_gap = misses.iter().any(|miss| {
                miss.gap.start <= from && to <= miss.gap.end || (from..to).contains(&miss.gap.start)
            });
            let line = line.trim();
            if in_gap
                && !opening.iter().any(|it| it == line)
                && (!is_farewell || line.contains(char::is_numeric))
            {
                kept.push(without_stray_question(line).to_owned());
            }
        }
    }
    kept.retain(|line| line.contains(|c: char| !c.is_ascii_punctuation() && c != ' '));
    let text = without_variables(timeline, &kept.join("\n"));
    let mut shown = text::excerpt(text.as_bytes());
    if shown.contains('…') && shown != text::printable(&text) {
        // Two texts that differ only in what is left out must not share a ruling.
        shown += &format!("\n(digest {})", Digest::of(text.as_bytes()));
    }
    let text = if shown.is_empty() { "(nothing)".to_owned() } else { shown };
    Evidence::Text { label: Role::Wording.into(), text }
}

/// Cuts "No funds. Press Enter" after its first sentence.
fn without_stray_question(line: &str) -> &str {
    let last = line.trim_end_matches(['.', '!', ' ']).rfind(['.', '!']).map_or(0, |at| at + 1);
    let asked = [Event::Prompt { text: line[last..].to_owned(), via: String::new() }];
    let is_stray = Prompt::read(&asked, None).stray().is_some_and(|it| it.has_obvious_answer());
    if is_stray { &line[..last] } else { line }
}

fn without_variables(timeline: &[Event], text: &str) -> String {
    let mut text = CLOCK.replace_all(text, "…").into_owned();
    for event in timeline {
        if let Event::Answer { text: name, rule: Some(rule) } = event
            && rule == TYPED_NAME
            && name.contains(char::is_alphabetic)
            && let Ok(name) = Regex::new(&format!(r"(?i)\b{}\b", regex::escape(name)))
        {
            text = name.replace_all(&text, "…").into_owned();
        }
    }
    text
}

//! Draws what shows a failure: input, both outputs, a traceback or a transcript.

use unicode_width::UnicodeWidthChar;

use super::{BAD, FAINT, GOOD, STRONG, indent, paint};
use crate::model::text::{one_line, printable};
use crate::model::{Counterexample, Difference, Event, Evidence, Failure, Row};
use crate::report::ABOUT_COUNTEREXAMPLE;

/// A long transcript is shown by its end, where the case was settled.
const TRANSCRIPT_LINES: usize = 40;

/// A failure's exhibits and advice. The caller prints the cause.
pub fn failure(failure: &Failure) -> String {
    let advice = failure.advice.iter().map(|advice| indent(&printable(advice), 0));
    failure.evidence.iter().map(exhibit).chain(advice).collect()
}

pub fn counterexample(example: &Counterexample) -> String {
    let (cause, input) = (one_line(&example.failure.cause), exhibit(&example.input.exhibit()));
    format!(
        "An input that fails: {cause}\n{ABOUT_COUNTEREXAMPLE}\n{input}{}",
        failure(&example.failure)
    )
}

pub fn exhibit(exhibit: &Evidence) -> String {
    match exhibit {
        Evidence::Text { label, text } => labelled(label, text),
        Evidence::Difference(difference) => both_sides(difference),
        Evidence::Transcript { label, timeline } => labelled(label, &transcript(timeline)),
    }
}

fn labelled(label: &str, body: &str) -> String {
    format!("{}\n{}", paint(FAINT, format!("{}:", one_line(label))), indent(body, 2))
}

fn both_sides(difference: &Difference) -> String {
    let Difference { subject, line, column, expected, actual } = difference;
    let last = expected.iter().chain(actual).filter_map(|row| row.number).max().unwrap_or(1);
    let digits = last.to_string().len();
    let draw = |row: &Row, style| {
        let number = row.number.map_or_else(String::new, |number| number.to_string());
        let text = if row.differs { paint(style, &row.text) } else { row.text.clone() };
        format!("{} {text}\n", paint(FAINT, format!("{number:>digits$} │")))
    };
    let pointed = |row: &Row| {
        let pointer = row.pointer.map(|pointer| {
            let offset: usize = row.text.chars().take(pointer).filter_map(char::width).sum();
            let words = format!("^ first difference: line {line}, column {column}");
            format!("{:1$}{2}\n", "", digits + 3 + offset, paint(STRONG, words))
        });
        draw(row, BAD) + &pointer.unwrap_or_default()
    };
    let expected: String = expected.iter().map(|row| draw(row, GOOD)).collect();
    let actual: String = actual.iter().map(pointed).collect();
    labelled(&format!("Expected {subject}"), &expected)
        + &labelled(&format!("Actual {subject}"), &actual)
}

fn transcript(timeline: &[Event]) -> String {
    let aside = |words: String| paint(FAINT, format!("[{}]", one_line(words)));
    let named = |file: &Option<String>, name: &Option<String>| {
        file.as_ref().or(name.as_ref()).map_or_else(String::new, |name| format!(" {name}"))
    };
    let told = timeline.iter().map(|event| match event {
        Event::Text { text } | Event::Prompt { text, .. } => printable(text),
        Event::Answer { text, .. } => paint(STRONG, format!("> {}", one_line(text))),
        Event::Picture { file, name, captions, .. } => {
            let captions: String = captions.iter().map(|text| format!(" \"{text}\"")).collect();
            aside(format!("picture{}{captions}", named(file, name)))
        }
        Event::Sound { file, name, .. } => aside(format!("sound{}", named(file, name))),
        Event::Missing { name } => aside(format!("{name} was not handed in")),
        Event::Note { text } => aside(text.clone()),
    });
    let told: Vec<String> = told.collect();
    let lines: Vec<&str> = told.iter().flat_map(|text| text.lines()).collect();
    let (earlier, shown) = lines.split_at(lines.len().saturating_sub(TRANSCRIPT_LINES));
    let cut = (!earlier.is_empty()).then(|| format!("… ({} earlier lines)\n", earlier.len()));
    cut.unwrap_or_default() + &shown.join("\n")
}

//! The grammar of GIOTES, VPL's newer evaluator.
//!
//! Any key ends a value of several lines, and keys before the first case are defaults.

use super::parsed::{Lines, ParsedFile, VplCase};
use super::values::{leading_integer, leading_number};

/// The keys that the classic grammar has too.
const SHARED_TEXTS: &[&str] = &["case", "input", "output", "fail message"];
const SHARED_SETTINGS: &[&str] =
    &["grade reduction", "program to run", "program arguments", "expected exit code", "variation"];
const OWN: &[&str] = &["multiline end", "fail output message", "time limit"];
/// These keys, and the labels, only change the wording of VPL's report.
const MESSAGES: &[&str] =
    &["pass message", "timeout message", "fail exit code message", "final report message"];
const LABELS: &[&str] =
    &["case title format", "fail mark", "pass mark", "error mark", "timeout mark"];

const ONLY_WORDING: &str = "Markwell uses its own wording in reports";

/// The limit on the total size of the defaults that are copied into cases.
const MAX_INHERITED_BYTES: usize = 64 << 20;

pub fn is_key(line: &str) -> bool {
    has_key(line, &[SHARED_TEXTS, SHARED_SETTINGS, OWN, MESSAGES, LABELS])
}

/// Whether `text` uses a feature that only this grammar has.
pub fn has_own_features(text: &str) -> bool {
    text.lines().any(|line| match split(line) {
        Some((key, value)) if key == "expected exit code" => leading_integer(value) < 0,
        Some((key, value)) if key == "fail message" => value.contains("<<<"),
        _ => has_key(line, &[OWN, MESSAGES, LABELS]),
    })
}

pub fn read(text: &str) -> ParsedFile {
    let mut parsed = ParsedFile::default();
    let mut lines = (1..).zip(text.lines()).peekable();
    let mut marker = "";
    let (mut entry, mut defaults) = (VplCase::default(), None);
    while let Some((number, line)) = lines.next().filter(|_| !parsed.is_full()) {
        let Some((key, value)) = split(line).filter(|_| is_key(line)) else {
            parsed.skip_text(number, line);
            continue;
        };
        let trimmed = value.trim_ascii();
        match key.as_str() {
            "case" => {
                if let Some(defaults) = &defaults {
                    if !parsed.end_case(&mut entry, defaults) {
                        parsed.skip(number, line, "the defaults are too large; stopped here");
                        return parsed;
                    }
                    marker = "";
                } else {
                    defaults = Some(entry.clone());
                }
                (entry.line, entry.title) = (number, trimmed.to_owned());
            }
            "input" => entry.input = block(value, &mut lines, &mut marker),
            "output" => entry.outputs.push(block(value, &mut lines, &mut marker)),
            "fail message" | "fail output message" => {
                entry.fail_message = block(value, &mut lines, &mut marker);
            }
            "multiline end" => marker = trimmed,
            key if MESSAGES.contains(&key) => {
                block(value, &mut lines, &mut marker);
                parsed.skip(number, line, ONLY_WORDING);
            }
            key if LABELS.contains(&key) => parsed.skip(number, line, ONLY_WORDING),
            key => set(&mut entry, key, trimmed),
        }
    }
    if defaults.is_some() {
        parsed.end_case(&mut entry, &VplCase::default());
    }
    parsed
}

impl ParsedFile {
    /// Stores `entry` and resets it to `defaults`. Returns false if the defaults are too large.
    fn end_case(&mut self, entry: &mut VplCase, defaults: &VplCase) -> bool {
        let mut ended = std::mem::replace(entry, defaults.clone());
        if ended.outputs.is_empty() {
            ended.outputs.push(String::new());
        }
        self.entries.push(ended);
        let texts = [&defaults.input, &defaults.fail_message, &defaults.arguments];
        let size: usize =
            texts.into_iter().chain(&defaults.outputs).map(|text| text.len() + 24).sum();
        size.saturating_mul(self.entries.len()) <= MAX_INHERITED_BYTES
    }
}

/// Sets a key whose value is one line.
fn set(entry: &mut VplCase, key: &str, value: &str) {
    match key {
        "grade reduction" => entry.reduction = Some(value.to_owned()),
        "program to run" => entry.program = value.to_owned(),
        "program arguments" => entry.arguments = value.to_owned(),
        "variation" => entry.variation = value.to_owned(),
        "time limit" => {
            let seconds = leading_number(value).0.to_f64();
            entry.time_limit = Some(seconds).filter(|&seconds| seconds > 0.0).or(entry.time_limit);
        }
        _ => {
            // The sign says how the code combines with the output; 0 has none, and changes nothing.
            let code = leading_integer(value);
            entry.needs_both = code < 0 || code == 0 && entry.needs_both;
            entry.exit_code = Some(code.saturating_abs());
        }
    }
}

fn split(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once('=')?;
    let words: Vec<&str> = key.split_ascii_whitespace().collect();
    Some((words.join(" ").to_ascii_lowercase(), value))
}

fn has_key(line: &str, lists: &[&[&str]]) -> bool {
    split(line).is_some_and(|(key, _)| lists.iter().any(|list| list.contains(&key.as_str())))
}

/// The value that starts with `first`. It runs to a line that ends with `marker`, which is
/// then cleared, and otherwise to the next key.
fn block(first: &str, lines: &mut Lines, marker: &mut &str) -> String {
    if let Some((before, _)) = first.rsplit_once(*marker).filter(|_| !marker.is_empty()) {
        return before.to_owned();
    }
    let mut value = format!("{}\n", first.strip_prefix(' ').unwrap_or(first));
    while let Some((_, line)) = lines.next_if(|(_, line)| !marker.is_empty() || !is_key(line)) {
        let last = line.trim_ascii_end().strip_suffix(*marker).filter(|_| !marker.is_empty());
        value.extend([last.unwrap_or(line), "\n"]);
        if last.is_some() {
            *marker = "";
            break;
        }
    }
    value
}

//! The grammar of VPL's classic evaluator.
//!
//! A key is the letters before a line's first `=`. Few keys end an input or an output:
//! the others, and blank lines, become part of the value.

use super::parsed::{Lines, ParsedFile, VplCase};
use super::values::leading_integer;

const ENDS_INPUT: &[&str] = &["output", "gradereduction", "case"];
const ENDS_OUTPUT: &[&str] = &["input", "output", "gradereduction", "case"];

pub fn sets_marker(line: &str) -> bool {
    split(line).is_some_and(|(key, _)| key == "inputend" || key == "outputend")
}

pub fn read(text: &str) -> ParsedFile {
    let mut parsed = ParsedFile::default();
    let mut lines = (1..).zip(text.lines()).peekable();
    let (mut input_end, mut output_end) = ("", "");
    let mut entry = VplCase::default();
    while let Some((number, line)) = lines.next().filter(|_| !parsed.is_full()) {
        let Some((key, value)) = split(line) else {
            parsed.skip_text(number, line);
            continue;
        };
        if key == "case" && entry.line > 0 {
            parsed.entries.push(std::mem::take(&mut entry));
        }
        if entry.line == 0 && ENDS_OUTPUT.contains(&key.as_str()) {
            entry.line = number;
        }
        let trimmed = value.trim_ascii();
        match key.as_str() {
            "case" => entry.title = trimmed.to_owned(),
            "input" => entry.input += &block(value, &mut lines, input_end, ENDS_INPUT),
            "output" => entry.outputs.push(block(value, &mut lines, output_end, ENDS_OUTPUT)),
            "gradereduction" => entry.reduction = Some(trimmed.to_owned()),
            "failmessage" => entry.fail_message = trimmed.to_owned(),
            "programtorun" => entry.program = trimmed.to_owned(),
            "programarguments" => entry.arguments = trimmed.to_owned(),
            "expectedexitcode" => entry.exit_code = Some(leading_integer(trimmed)),
            "variation" => entry.variation = trimmed.to_owned(),
            "inputend" => input_end = trimmed,
            "outputend" => output_end = trimmed,
            _ => parsed.skip(number, line, "unknown key"),
        }
    }
    parsed.entries.extend((entry.line > 0).then_some(entry));
    parsed
}

fn split(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once('=')?;
    let letters = key.chars().filter(char::is_ascii_alphabetic);
    Some((letters.map(|letter| letter.to_ascii_lowercase()).collect(), value))
}

/// The value that starts with `first`. It runs to `marker` if one is set, and
/// otherwise to the next line with one of the `keys`.
fn block(first: &str, lines: &mut Lines, marker: &str, keys: &[&str]) -> String {
    let continues = |(_, line): &(usize, &str)| {
        !marker.is_empty() || !split(line).is_some_and(|(key, _)| keys.contains(&key.as_str()))
    };
    let mut value = String::new();
    let mut next = Some(first);
    while let Some(line) = next {
        if let Some((before, _)) = line.split_once(marker).filter(|_| !marker.is_empty()) {
            return value + before;
        }
        value.extend([line, "\n"]);
        next = lines.next_if(continues).map(|(_, line)| line);
    }
    value
}

//! Makes any bytes safe to display, so that two different texts never look the same.

use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use super::has_wildcards;

const MAX_LINES: usize = 24;
const MAX_LINE_BYTES: usize = 240;

/// Draws a space as `·`, a tab as `→` and a line feed as `↵`, and escapes unprintable bytes.
pub fn visible(bytes: &[u8]) -> String {
    render(bytes, |c, out| match c {
        ' ' => out.push('·'),
        '\t' => out.push('→'),
        '\n' => out.push('↵'),
        '\\' => out.push_str("\\\\"),
        '·' | '→' | '↵' | '…' => escape(c, out),
        _ if c.is_whitespace() || c.width() == Some(0) => escape(c, out),
        _ => keep(c, out),
    })
}

/// Keeps spaces, tabs and line feeds, and escapes terminal controls and invisible characters.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    render(bytes.as_ref(), |c, out| match c {
        '\n' | '\t' => out.push(c),
        _ => keep(c, out),
    })
}

/// Like [`printable`], with line feeds and tabs escaped too: for names.
pub fn one_line(bytes: impl AsRef<[u8]>) -> String {
    render(bytes.as_ref(), keep)
}

/// [`printable`] text whose middle is left out if it is long.
pub fn excerpt(bytes: &[u8]) -> String {
    shorten(bytes.trim_ascii_end(), MAX_LINES / 2, |line| {
        printable(line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line))
    })
}

/// The first lines, drawn by [`visible`].
pub fn visible_excerpt(bytes: &[u8]) -> String {
    if bytes.is_empty() { "(nothing)".to_owned() } else { shorten(bytes, 0, visible) }
}

/// The runs of letters and of digits in a text, in lower case. `MainTest2` has three.
pub fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut last: Option<char> = None;
    for c in text.nfkc() {
        if c.is_alphanumeric() {
            let joins = last.is_some_and(|last| {
                last.is_alphanumeric()
                    && last.is_numeric() == c.is_numeric()
                    && !(last.is_lowercase() && c.is_uppercase())
            });
            match words.last_mut() {
                Some(word) if joins => word.extend(c.to_lowercase()),
                _ => words.push(c.to_lowercase().collect()),
            }
        }
        last = Some(c);
    }
    words
}

/// How alike two identifiers are, from 0 to 1. Letter case and underscores are ignored.
pub fn name_similarity(one: &str, other: &str) -> f64 {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    strsim::normalized_damerau_levenshtein(&plain(one), &plain(other))
}

/// `word` as one word of a shell command.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` with a capital letter and a full stop.
pub fn sentence(text: &str) -> String {
    let text = text.trim();
    // A file name or an identifier keeps its spelling.
    let first_word = text.split([' ', ',', ':']).next().unwrap_or_default().trim_end_matches('.');
    let is_plain = first_word.chars().all(|c| c.is_lowercase() || c == '\'');
    let mut chars = text.chars();
    let start: String = match chars.next() {
        Some(first) if is_plain => first.to_uppercase().collect(),
        first => first.into_iter().collect(),
    };
    let stop = if text.is_empty() || text.ends_with(['.', '?', '!']) { "" } else { "." };
    format!("{start}{}{stop}", chars.as_str())
}

/// "a", "a or b", "a, b or c", where `word` is "or".
pub fn series(parts: &[String], word: &str) -> String {
    match parts {
        [others @ .., last] if !others.is_empty() => format!("{} {word} {last}", others.join(", ")),
        _ => parts.concat(),
    }
}

/// Lists up to `limit` names: "a, b, c and 4 more".
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>, limit: usize) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(limit).map(one_line).collect();
    match names.count() {
        0 => first.join(", "),
        rest => format!("{} and {rest} more", first.join(", ")),
    }
}

/// Describes a required file in words. A plain name is unchanged, and
/// `q2.*` is "a file named q2 (with any extension)".
pub fn describe_pattern(entry: &str) -> String {
    let (mut phrases, mut extensions) = (Vec::new(), Vec::new());
    for choice in entry.split('|') {
        match choice.strip_prefix("*.") {
            Some(extension) if !has_wildcards(extension) => {
                extensions.push(format!(".{extension}"))
            }
            _ => phrases.push(describe_choice(choice)),
        }
    }
    if !extensions.is_empty() {
        phrases.push(format!("a file ending in {}", series(&extensions, "or")));
    }
    let plain = !has_wildcards(entry);
    one_line(if plain { series(&phrases, "or") } else { phrases.join(", or ") })
}

fn describe_choice(choice: &str) -> String {
    if !has_wildcards(choice) {
        return choice.to_owned();
    }
    if let Some((folder, name)) = choice.rsplit_once('/') {
        let place = if has_wildcards(folder) { String::new() } else { format!(" in {folder}/") };
        return describe_choice(name) + &place;
    }
    let (stem, extension) = choice.rsplit_once('.').unwrap_or((choice, "*"));
    if !has_wildcards(stem) {
        return format!("a file named {stem} (with any extension)");
    }
    let pieces = stem.split(['*', '?']).filter(|piece| !piece.is_empty());
    let pieces: Vec<String> = pieces.map(|piece| format!("“{piece}”")).collect();
    let mut phrase = "a file".to_owned();
    if !has_wildcards(extension) {
        phrase += &format!(" ending in .{extension}");
    }
    if !pieces.is_empty() {
        phrase += &format!(" with {} in its name", series(&pieces, "and"));
    }
    phrase
}

/// The largest offset up to `at` that does not split a UTF-8 sequence.
pub fn boundary(bytes: &[u8], at: usize) -> usize {
    let at = at.min(bytes.len());
    let starts = |offset: &usize| bytes.get(*offset).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts).unwrap_or(at)
}

fn shorten(bytes: &[u8], tail: usize, draw: impl Fn(&[u8]) -> String) -> String {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let row = |line: &[u8]| match boundary(line, MAX_LINE_BYTES) {
        end if end < line.len() => draw(&line[..end]) + "…",
        _ => draw(line),
    };
    let count = lines.clone().count();
    if count <= MAX_LINES + 1 {
        return lines.map(row).collect::<Vec<_>>().join("\n");
    }
    let mut rows: Vec<String> = lines.clone().take(MAX_LINES - tail).map(row).collect();
    rows.push(format!("… ({} more lines)", count - MAX_LINES));
    rows.extend(Vec::from_iter(lines.rev().take(tail)).into_iter().rev().map(row));
    rows.join("\n")
}

fn render(bytes: &[u8], draw: impl Fn(char, &mut String)) -> String {
    let mut out = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        chunk.valid().chars().for_each(|c| draw(c, &mut out));
        for byte in chunk.invalid() {
            let _ = write!(out, "\\x{byte:02x}");
        }
    }
    out
}

fn keep(c: char, out: &mut String) {
    let hides = matches!(c, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if c.is_control() || hides || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}') {
        escape(c, out);
    } else {
        out.push(c);
    }
}

fn escape(c: char, out: &mut String) {
    let _ = match c {
        '\n' | '\r' | '\t' => write!(out, "{}", c.escape_default()),
        _ if c.is_ascii() => write!(out, "\\x{:02x}", u32::from(c)),
        _ => write!(out, "{}", c.escape_unicode()),
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn similar_characters_are_shown_differently() {
        assert_eq!(visible(b"a \t\r\n\xff\x1b"), "a·→\\r↵\\xff\\x1b");
        assert_eq!(visible("·\u{a0}\\r".as_bytes()), "\\u{b7}\\u{a0}\\\\r");
    }

    #[test]
    fn a_pattern_is_described_in_words() {
        for (entry, words) in [
            ("main.py", "main.py"),
            ("a.c|a.cpp", "a.c or a.cpp"),
            ("q2.*", "a file named q2 (with any extension)"),
            ("*.py|*.jy", "a file ending in .py or .jy"),
            ("src/*.c", "a file ending in .c in src/"),
            ("lab?_*.py", "a file ending in .py with “lab” and “_” in its name"),
            ("*read*me*|*.md", "a file with “read” and “me” in its name, or a file ending in .md"),
            ("*", "a file"),
        ] {
            assert_eq!(describe_pattern(entry), words);
        }
    }

    #[test]
    fn a_sentence_keeps_the_spelling_of_a_name() {
        assert_eq!(sentence("the file is empty"), "The file is empty.");
        assert_eq!(sentence("q3.py has no loop."), "q3.py has no loop.");
        assert_eq!(sentence("toText is missing"), "toText is missing.");
        assert_eq!(sentence("is it there?"), "Is it there?");
        assert_eq!(sentence(""), "");
    }

    #[test]
    fn a_long_traceback_keeps_its_last_line() {
        let text = excerpt(format!("{}KeyError\n", "frame\n".repeat(100)).as_bytes());
        assert!(text.contains("(77 more lines)") && text.ends_with("KeyError"));
    }
}

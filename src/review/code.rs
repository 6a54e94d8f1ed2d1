//! Renders text as numbered lines, with the syntax coloured where the language is known.

use maud::{Markup, html};
use tree_sitter::Node;

use crate::languages;
use crate::model::text::printable;
use crate::report::html::feedback::with_line_feeds;
use crate::syntax::{Tree, cells};

/// The most of a file's text that is shown; the download has the rest.
const MAX_TEXT_BYTES: usize = 256 << 10;
const MAX_LINES: usize = 3000;
/// A longer file stays plain, so that the page always loads quickly.
const MAX_COLOURED_BYTES: usize = 32 << 10;

/// The class that colours a byte of the text.
type Colour = Option<&'static str>;

/// Keeps more of `text` than [`lines`] shows, but little enough to anonymize quickly.
pub fn truncate(text: &str) -> &str {
    &text[..text.floor_char_boundary(2 * MAX_TEXT_BYTES)]
}

/// `part` maps a line number to the highlighted part that it is in, if any.
pub fn lines(path: &str, text: &str, part: impl Fn(usize) -> Option<usize>) -> Markup {
    numbered(text, None, |code| languages::of_file(path)?.parse(code.as_bytes()).ok(), part)
}

/// Like [`lines`], for the cell of a notebook with this number.
pub fn cell_lines(
    cell: usize,
    is_code: bool,
    text: &str,
    part: impl Fn(usize) -> Option<usize>,
) -> Markup {
    numbered(text, Some(cell), |code| is_code.then(|| cells::tree(code).ok())?, part)
}

fn numbered(
    text: &str,
    cell: Option<usize>,
    parse: impl Fn(&str) -> Option<Tree>,
    part: impl Fn(usize) -> Option<usize>,
) -> Markup {
    let start = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    let shown = with_line_feeds(start);
    let truncated = start.len() < text.len() || shown.lines().nth(MAX_LINES).is_some();
    let colours = colours(&shown, parse).unwrap_or_default();
    let rows = shown.lines().scan(0, |offset, line| {
        let own = colours.get(*offset..*offset + line.len());
        *offset += line.len() + 1;
        Some(own.map_or_else(|| html! { (printable(line)) }, |own| coloured(line, own)))
    });
    html! {
        pre data-cell=[cell] {
            @for (row, number) in rows.zip(1..=MAX_LINES) {
                span data-line=(number) data-part=[part(number)] { (row) }
            }
        }
        @if truncated { p.notice { "This is only the start of a long file." } }
    }
}

fn coloured(line: &str, colours: &[Colour]) -> Markup {
    let mut rest = line.as_bytes();
    html! {
        @for run in colours.chunk_by(|a, b| a == b) {
            @let text = printable(rest.split_off(..run.len()).unwrap_or_default());
            @if let Some(class) = run[0] { span class=(class) { (text) } } @else { (text) }
        }
    }
}

fn colours(text: &str, parse: impl Fn(&str) -> Option<Tree>) -> Option<Vec<Colour>> {
    let tree = (text.len() <= MAX_COLOURED_BYTES).then(|| parse(text))?;
    let tree = tree.filter(|tree| tree.source() == text)?;
    let mut colours = vec![None; text.len()];
    for node in tree.nodes() {
        if let Some(colour) = colour(node) {
            colours.get_mut(node.byte_range())?.fill(Some(colour));
        }
    }
    Some(colours)
}

/// The grammars name their nodes similarly enough for one rule to cover them all.
fn colour(node: Node) -> Option<&'static str> {
    let kind = node.kind();
    let has = |words: &[&str]| words.iter().any(|word| kind.contains(word));
    match node.is_named() {
        false => kind.bytes().all(|byte| byte.is_ascii_alphabetic()).then_some("keyword"),
        true if has(&["comment"]) => Some("comment"),
        true if has(&["string", "char_literal", "character_literal"]) => Some("string"),
        true if has(&["_type"]) => (node.named_child_count() == 0).then_some("keyword"),
        true => has(&["number", "integer", "float", "true", "false", "none"]).then_some("literal"),
    }
}

#[cfg(test)]
mod tests {
    use super::lines;

    #[test]
    fn colour_follows_a_string_across_lines_and_leaves_markup_as_text() {
        let markup = lines("a.py", "if 1: '''é\r\n<b>''' # <i>", |line| (line == 2).then_some(0)).0;
        let expected = "<pre><span data-line=\"1\"><span class=\"keyword\">if</span> \
            <span class=\"literal\">1</span>: <span class=\"string\">'''é</span></span>\
            <span data-line=\"2\" data-part=\"0\"><span class=\"string\">&lt;b&gt;'''</span> \
            <span class=\"comment\"># &lt;i&gt;</span></span></pre>";
        assert_eq!(markup, expected);
    }

    #[test]
    fn a_long_file_says_that_it_is_truncated() {
        let markup = lines("a.txt", &"x\n".repeat(3001), |_| None).0;
        assert!(markup.contains("\"3000\"") && !markup.contains("\"3001\""));
        assert!(markup.contains("only the start"));
    }
}

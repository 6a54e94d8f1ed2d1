//! Shows two texts around their first difference. It is for display and decides no verdict.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::model::text::{self, boundary, visible};
use crate::model::{Difference, Row};

const LINES_BEFORE: usize = 2;
const LINES_SHOWN: usize = 9;
const BYTES_BEFORE: usize = 40;
const BYTES_SHOWN: usize = 76;

/// The offset of the first byte that differs, moved back to the start of its character.
pub fn first(expected: &[u8], actual: &[u8]) -> usize {
    let same = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
    boundary(expected, same).min(boundary(actual, same))
}

/// Shows both texts, pointing at the offsets `at` in the expected and the actual one.
pub fn between(subject: &str, expected: &[u8], actual: &[u8], at: (usize, usize)) -> Difference {
    let (expected, actual) = (Window::around(expected, at.0), Window::around(actual, at.1));
    let mut differs = (vec![false; LINES_SHOWN], vec![false; LINES_SHOWN]);
    for change in capture_diff_slices(Algorithm::Myers, &expected.lines, &actual.lines) {
        let (tag, old, new) = change.as_tag_tuple();
        if tag != DiffTag::Equal {
            differs.0[old].fill(true);
            differs.1[new].fill(true);
        }
    }
    Difference {
        subject: subject.to_owned(),
        line: actual.line + 1,
        column: String::from_utf8_lossy(actual.before).chars().count() + 1,
        expected: expected.rows(&differs.0),
        actual: actual.rows(&differs.1),
    }
}

/// The lines of a text near one offset. Lines count from 0.
struct Window<'a> {
    lines: Vec<&'a [u8]>,
    first: usize,
    following: usize,
    /// The line of the offset, and the part of it that comes before.
    line: usize,
    before: &'a [u8],
}

impl<'a> Window<'a> {
    fn around(text: &'a [u8], offset: usize) -> Self {
        let head = &text[..offset.min(text.len())];
        let line = head.iter().filter(|&&byte| byte == b'\n').count();
        let before = head.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let first = line.saturating_sub(LINES_BEFORE);
        let mut rest = text.split_inclusive(|&byte| byte == b'\n').skip(first);
        let lines = rest.by_ref().take(LINES_SHOWN).collect();
        Self { lines, first, following: rest.count(), line, before }
    }

    fn rows(&self, differs: &[bool]) -> Vec<Row> {
        let note = |text, pointer| Row { number: None, text, differs: false, pointer };
        let mut rows = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            let number = self.first + index;
            let offset = (number == self.line).then_some(self.before.len());
            let (text, pointer) = clip(line, offset);
            let differs = differs[index] || offset.is_some();
            rows.push(Row { number: Some(number + 1), text, differs, pointer });
        }
        if self.line >= self.first + self.lines.len() {
            let end = if rows.is_empty() { "(nothing)" } else { "(nothing more)" };
            rows.push(note(end.to_owned(), Some(0)));
        } else if self.following > 0 {
            rows.push(note(format!("({})", text::count(self.following, "more line")), None));
        }
        rows
    }
}

/// Renders the part of a line around `offset`, and returns the column of `offset` in it.
fn clip(line: &[u8], offset: Option<usize>) -> (String, Option<usize>) {
    let start = match offset {
        Some(offset) if offset > BYTES_SHOWN - 12 => boundary(line, offset - BYTES_BEFORE),
        _ => 0,
    };
    let end = boundary(line, start + BYTES_SHOWN);
    let lead = if start > 0 { "…" } else { "" };
    let trail = if end < line.len() { "…" } else { "" };
    let pointer = offset.map(|offset| {
        lead.chars().count() + visible(&line[start..offset.clamp(start, end)]).chars().count()
    });
    (format!("{lead}{}{trail}", visible(&line[start..end])), pointer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_texts_never_look_alike() {
        let mut random = fastrand::Rng::with_seed(1);
        let bytes = b"a \n\r\t\\\xff\xc3".chunks(1);
        let pieces = Vec::from_iter(bytes.chain(["é".as_bytes(), "·".as_bytes()]));
        for _ in 0..3000 {
            let mut text = |most| -> Vec<u8> {
                let length = random.usize(0..most);
                (0..length).flat_map(|_| pieces[random.usize(0..pieces.len())].to_vec()).collect()
            };
            let shared = text(200);
            let (a, b) = ([shared.clone(), text(4)].concat(), [shared, text(4)].concat());
            let at = first(&a, &b);
            let shown = between("output", &a, &b, (at, at));
            let pointed = |rows: &[Row]| rows.iter().find(|row| row.pointer.is_some()).cloned();
            let (expected, actual) = (pointed(&shown.expected), pointed(&shown.actual));
            assert_eq!(expected.unwrap().text == actual.unwrap().text, a == b, "{a:?} {b:?}");
        }
    }
}

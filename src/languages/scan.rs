//! A minimal scanner for C, C++ and Java source: enough to decide how to build it.

/// The source with its comments and literals blanked out. Every other byte keeps its offset.
pub fn without_comments(source: &[u8]) -> Vec<u8> {
    let mut code = source.to_vec();
    let mut at = 0;
    while at < source.len() {
        let rest = &source[at..];
        let in_number = at > 0 && source[at - 1].is_ascii_digit();
        let length = match rest {
            [b'/', b'/', ..] => rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => length_through(rest, 2, b"*/"),
            [b'"', b'"', b'"', ..] => length_through(rest, 3, b"\"\"\""),
            [b'\'', ..] if in_number => 0,
            [b'"' | b'\'', ..] => literal_length(rest),
            _ => 0,
        };
        code[at..at + length]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
        at += length.max(1);
    }
    code
}

/// The length up to the end of the first `closer` from `start` on.
fn length_through(text: &[u8], start: usize, closer: &[u8]) -> usize {
    let found = text[start..].windows(closer.len()).position(|window| window == closer);
    found.map_or(text.len(), |at| start + at + closer.len())
}

/// A literal that is not closed ends with its line.
fn literal_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\\' => at += 2,
            b'\n' => return at,
            _ if byte == text[0] => return at + 1,
            _ => at += 1,
        }
    }
    text.len()
}

/// The identifiers, keywords and numbers of a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !is_word_character(c)).filter(|word| !word.is_empty())
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::without_comments;

    #[test]
    fn comments_and_literals_are_blanked() {
        let code = without_comments(b"a/* b */ \"c\\\"//\" d '\"' 1'000 // e\nf");
        assert_eq!(code.split(u8::is_ascii_whitespace).collect::<Vec<_>>().concat(), b"ad1'000f");
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn offsets_and_lines_are_kept(source in "[a1/*\"'\\\\\n ]{0,30}") {
            let code = without_comments(source.as_bytes());
            prop_assert_eq!(code.len(), source.len());
            prop_assert!(code.iter().zip(source.bytes()).all(|(new, old)| *new == old || (*new == b' ' && old != b'\n')));
        }
    }
}

//! A minimal scanner for C, C++ and Java source: enough to decide how to build it.

/// The source with its comments and literals blanked out. Every other byte keeps its offset.
pub fn without_comments(source: &[u8]) -> Vec<u8> {
    let token = regex::bytes::regex!(
        r#"(?xs-u) //[^\n]* | /\*.*?(\*/|\z) | """.*?("""|\z)
        | "(\\.?|[^"\\\n])*"? | '(\\.?|[^'\\\n])*'?  # An unclosed literal ends with its line.
        | [0-9]'  # A separator of digits starts no literal."#
    );
    let mut code = source.to_vec();
    for found in token.find_iter(source).filter(|it| !it.as_bytes()[0].is_ascii_digit()) {
        code[found.range()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    code
}

/// One `#include` line.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Include {
    pub name: String,
    pub is_quoted: bool,
}

pub fn includes(source: &[u8]) -> impl Iterator<Item = Include> {
    let line = regex::bytes::regex!(r#"(?m-u)^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)"#);
    line.captures_iter(source).map(|found| Include {
        name: String::from_utf8_lossy(&found[2]).into_owned(),
        is_quoted: &found[1] == b"\"",
    })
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

//! Translates POSIX and JavaScript regular expressions to the syntax of the `regex` crate.

use std::iter::Peekable;
use std::str::Chars;

/// Why a regular expression can't be translated.
#[derive(Debug, thiserror::Error)]
pub enum PatternError {
    #[error("its regular expression is invalid: {0}")]
    Invalid(&'static str),
    #[error("its regular expression has {0}, which is not supported")]
    Unsupported(&'static str),
    #[error("its regular expression can't be used: {}", last_line(.0))]
    Rejected(#[from] regex::Error),
}

type Result<T> = std::result::Result<T, PatternError>;

const TRAILING_BACKSLASH: PatternError = PatternError::Invalid("it ends with a backslash");
const BACKREFERENCE: PatternError = PatternError::Unsupported("a backreference");

/// Translates a POSIX extended expression, as glibc reads it. Without `multiline`, `.` matches
/// a newline, and `^` and `$` match only at the ends of the whole text.
pub fn posix(pattern: &str, multiline: bool) -> Result<String> {
    let mut out = String::new();
    let mut chars = pattern.chars().peekable();
    let mut groups = Vec::new();
    // Where the last atom starts in `out`, and whether it already has a quantifier.
    let (mut atom, mut repeated) = (0, false);
    while let Some(c) = chars.next() {
        if "*+?{".contains(c) {
            // `a+?` is `(a+)?` here, not a lazy `a+`.
            if std::mem::replace(&mut repeated, true) {
                out.insert_str(atom, "(?:");
                out.push(')');
            }
            out.push(c);
            if c == '{' {
                out.extend(chars.peek().filter(|&&next| next == ',').map(|_| '0'));
                out.extend(std::iter::from_fn(|| chars.next_if(|&next| next != '}')));
                out.extend(chars.next());
            }
            continue;
        }
        (atom, repeated) = (out.len(), false);
        match c {
            '\\' => out += &posix_escape(chars.next())?,
            '[' => out += &posix_class(&mut chars, multiline)?,
            '(' => {
                groups.push(atom);
                out += if chars.peek() == Some(&'?') { "(?:*" } else { "(" };
            }
            ')' if !groups.is_empty() => {
                atom = groups.pop().unwrap_or_default();
                out.push(')');
            }
            '.' | '^' | '$' | '|' => out.push(c),
            _ => out += &literal(c),
        }
    }
    let flags = match multiline {
        true => "(?m)",
        false if pattern.contains('.') => "(?s)",
        false => "",
    };
    validated(flags.to_owned() + &out)
}

fn posix_escape(c: Option<char>) -> Result<String> {
    Ok(match c.ok_or(TRAILING_BACKSLASH)? {
        '1'..='9' => return Err(BACKREFERENCE),
        c @ ('w' | 'W' | 's' | 'S' | 'b' | 'B' | '<' | '>') => format!("(?-u:\\{c})"),
        '`' => "\\A".to_owned(),
        '\'' => "\\z".to_owned(),
        c => literal(c),
    })
}

/// In a POSIX class a backslash is literal, and `]` may come first.
fn posix_class(chars: &mut Peekable<Chars>, multiline: bool) -> Result<String> {
    let negated = chars.next_if_eq(&'^').is_some();
    let mut members = String::new();
    loop {
        match chars.next().ok_or(PatternError::Invalid("unclosed `[`"))? {
            ']' if !members.is_empty() => break,
            '[' if chars.peek() == Some(&':') => {
                let name: String = chars.by_ref().take_while(|&c| c != ']').collect();
                members += &format!("[{name}]");
            }
            '[' if matches!(chars.peek(), Some('.' | '=')) => {
                return Err(PatternError::Unsupported("a collating element"));
            }
            '-' if !members.is_empty() && chars.peek() != Some(&']') => members.push('-'),
            c => members += &regex::escape(c.encode_utf8(&mut [0; 4])),
        }
    }
    let start = if negated { "[^" } else { "[" };
    Ok(format!("{start}{members}{}]", if negated && multiline { "\\n" } else { "" }))
}

/// Translates a JavaScript expression that has no flags.
pub fn javascript(pattern: &str) -> Result<String> {
    let mut out = String::new();
    let mut chars = pattern.chars().peekable();
    let mut in_class = false;
    while let Some(c) = chars.next() {
        match c {
            '\\' => out += &javascript_escape(&mut chars, in_class)?,
            '[' if !in_class => {
                let negated = chars.next_if_eq(&'^').is_some();
                in_class = chars.next_if_eq(&']').is_none();
                out += match (in_class, negated) {
                    (true, false) => "[",
                    (true, true) => "[^",
                    (false, false) => "[^\\s\\S]",
                    (false, true) => "(?s:.)",
                };
            }
            ']' if in_class => {
                in_class = false;
                out.push(']');
            }
            // Beside a class such as `\w`, a hyphen is literal.
            '-' if in_class && ["\\d", "\\s", ":]"].iter().any(|end| out.ends_with(end)) => {
                out += "\\-";
            }
            '[' | '&' | '~' if in_class => out += &format!("\\{c}"),
            '{' if !in_class && !is_count(chars.clone()) => out += "\\{",
            _ => out.push(c),
        }
    }
    validated(out)
}

fn javascript_escape(chars: &mut Peekable<Chars>, in_class: bool) -> Result<String> {
    Ok(match chars.next().ok_or(TRAILING_BACKSLASH)? {
        '1'..='9' | 'k' => return Err(BACKREFERENCE),
        'c' => return Err(PatternError::Unsupported("a control escape")),
        'w' if in_class => "[:word:]".to_owned(),
        'w' => "[[:word:]]".to_owned(),
        'W' => "[[:^word:]]".to_owned(),
        'b' if in_class => "\\x08".to_owned(),
        c @ ('b' | 'B') => format!("(?-u:\\{c})"),
        '0' => "\\x00".to_owned(),
        c if "dDsSnrtfvxu".contains(c) => format!("\\{c}"),
        c => regex::escape(c.encode_utf8(&mut [0; 4])),
    })
}

/// Whether what follows a `{` makes it `{2}`, `{2,}` or `{2,5}`.
fn is_count(mut rest: Peekable<Chars>) -> bool {
    let has_digit = rest.peek().is_some_and(char::is_ascii_digit);
    has_digit && rest.find(|&c| !c.is_ascii_digit() && c != ',') == Some('}')
}

fn literal(c: char) -> String {
    if "\\.+*?()|[]{}^$".contains(c) { format!("\\{c}") } else { c.to_string() }
}

fn validated(pattern: String) -> Result<String> {
    regex::bytes::Regex::new(&pattern)?;
    Ok(pattern)
}

/// The reason alone. The full message quotes the translated pattern, which the user did not write.
fn last_line(error: &regex::Error) -> String {
    error.to_string().rsplit("error: ").next().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use super::{javascript, posix};

    fn finds(pattern: super::Result<String>, text: &str) -> bool {
        regex::bytes::Regex::new(&pattern.unwrap()).unwrap().is_match(text.as_bytes())
    }

    #[test]
    fn posix_patterns_keep_their_meaning() {
        for (pattern, multiline, yes, no) in [
            (r"^\d$", false, "d", "7"),
            (r"^[\d]+$", false, r"\d", "7"),
            ("^a.b$", false, "a\nb", "a\nb\n"),
            ("^a.?b$", true, "x\nab\n", "a\nb"),
            ("a[^x]b", true, "a-b", "a\nb"),
            ("^(ab)+?c", false, "c", "ac"),
            ("^a{,2}$", false, "aa", "aaa"),
            ("^[]a-c-]+$", false, "]b-", "d"),
            ("^[[:digit:]&&x]+$", false, "1&x", "y"),
            (r"1\) 2)", false, "1) 2)", "1 2"),
            (r"\<no\>", false, "a no b", "not"),
        ] {
            assert!(finds(posix(pattern, multiline), yes), "{pattern} on {yes:?}");
            assert!(!finds(posix(pattern, multiline), no), "{pattern} on {no:?}");
        }
        for bad in [r"(a)\1", "[a", "(a", "a\\", "(?i)a"] {
            assert!(posix(bad, false).is_err(), "{bad}");
        }
    }

    #[test]
    fn javascript_patterns_keep_their_meaning() {
        for (pattern, yes, no) in [
            (r"^\d+\/\d+$", "1/2", "1/2\n"),
            (r"^{a}\w{2}$", "{a}b_", "{a}é_"),
            (r"^[\w-.[]+$", "a-.[", "+"),
            (r"^a[^]b$", "a\nb", "ab"),
            (r"\<b\>\A", "<b>A", "b"),
        ] {
            assert!(finds(javascript(pattern), yes), "{pattern} on {yes:?}");
            assert!(!finds(javascript(pattern), no), "{pattern} on {no:?}");
        }
        assert!(javascript("a(?=b)").unwrap_err().to_string().contains("look-around"));
    }
}

//! Extracts the text of plain text files, PDFs and word processor documents.
//!
//! The format is detected from a file's first bytes, since extensions can be wrong. An unreadable
//! file is an error and never empty text, so that it gets manual review and is not marked as blank.

mod error;
mod office;
mod pdf;
mod rtf;

pub use error::DocumentError;
pub use pdf::helper;

use crate::encoding;
use error::{MAX_FILE_BYTES, MAX_TEXT_BYTES};

/// The text of a document, with a line feed after each line.
pub fn text(name: &str, bytes: &[u8]) -> Result<String, DocumentError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(DocumentError::TooLarge);
    }
    let named =
        |endings: &[&str]| endings.iter().any(|ending| name.to_lowercase().ends_with(ending));
    // A PDF may have other bytes before its signature.
    let is_pdf = bytes.starts_with(b"%PDF-")
        || (named(&[".pdf"]) && bytes.windows(5).take(1024).any(|mark| mark == b"%PDF-"));
    let text = match bytes {
        _ if is_pdf => normalize(&pdf::text(bytes)?),
        [b'P', b'K', 3, 4, ..] => normalize(&office::text(bytes)?),
        [b'{', b'\\', b'r', b't', b'f', ..] => normalize(&rtf::text(bytes)?),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => return Err(DocumentError::OldWordFormat),
        _ if named(&[".pdf", ".docx", ".odt"]) => return Err(DocumentError::WrongExtension),
        _ => encoding::guess(bytes).replace("\r\n", "\n").replace('\r', "\n"),
    };
    if text.len() > MAX_TEXT_BYTES {
        return Err(DocumentError::TooMuchText);
    }
    if is_gibberish(&text) { Err(DocumentError::NotText) } else { Ok(text) }
}

/// Removes ligatures and special spaces that would hide a word from a search.
fn normalize(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{fb00}'..='\u{fb06}' => {
                unicode_normalization::char::decompose_compatible(c, |c| plain.push(c))
            }
            '\u{a0}' | '\u{202f}' => plain.push(' '),
            '\u{ad}' | '\u{200b}' | '\r' => {}
            _ => plain.push(c),
        }
    }
    plain.trim_start_matches('\n').trim_end().to_owned() + "\n"
}

/// Binary data, or a PDF whose font has no map to letters.
fn is_gibberish(text: &str) -> bool {
    let is_odd =
        |c: &char| (c.is_control() && !c.is_whitespace() && *c != '\x1b') || *c == '\u{fffd}';
    let odd = text.chars().filter(is_odd).count();
    odd > 2 && odd * 20 > text.chars().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_is_read_in_any_common_encoding() {
        let western = "Auteur : Zoë Hébert, numéro étudiant 1234.\n";
        let chinese = "姓名：王小明。这个程序是一个石头剪刀布的游戏。\n";
        let russian = "Имя: Иван Петров, студент первого курса.\n";
        let crlf = western.replace('\n', "\r\n");
        let utf16: Vec<u8> =
            format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (bytes, expected) in [
            (format!("\u{feff}{crlf}").into_bytes(), western),
            (utf16[2..].to_vec(), western),
            (utf16, western),
            (encoding_rs::WINDOWS_1252.encode(western).0.into_owned(), western),
            (encoding_rs::GBK.encode(chinese).0.into_owned(), chinese),
            (encoding_rs::WINDOWS_1251.encode(russian).0.into_owned(), russian),
        ] {
            assert_eq!(text("README.md", &bytes).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn an_unreadable_file_is_an_error_and_never_blank() {
        let picture = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0";
        assert_eq!(text("README.txt", picture), Err(DocumentError::NotText));
        assert_eq!(text("README.doc", b"\xd0\xcf\x11\xe0\xa1"), Err(DocumentError::OldWordFormat));
        assert_eq!(text("README.docx", b"PK\x03\x04cut"), Err(DocumentError::Damaged));
        assert_eq!(text("README.pdf", b""), Err(DocumentError::WrongExtension));
    }
}

//! Reads RTF, as WordPad, TextEdit, Word and LibreOffice write it, in one pass.
//!
//! The `rtf-parser` crate is not used: it drops paragraph ends and ignores code pages.

use encoding_rs::Encoding;

use super::error::DocumentError;

const MAX_NESTING: usize = 1_000;

/// Groups whose text is not on the page. Those that start with `\*` are skipped too.
const INVISIBLE: &[&str] = &[
    "fonttbl",
    "colortbl",
    "stylesheet",
    "info",
    "pict",
    "object",
    "fldinst",
    "listtable",
    "revtbl",
    "deleted",
];

#[derive(Clone, Copy, Default)]
struct Group {
    visible: bool,
    /// How many fallback characters follow each `\u`, for readers that don't support it.
    fallbacks: usize,
}

#[derive(Default)]
struct RtfReader<'a> {
    rest: &'a [u8],
    group: Group,
    outer: Vec<Group>,
    code_page: Option<&'static Encoding>,
    /// Bytes in the code page, where one character may take two.
    pending: Vec<u8>,
    to_skip: usize,
    units: Vec<u16>,
    has_pictures: bool,
}

pub fn text(bytes: &[u8]) -> Result<String, DocumentError> {
    let group = Group { visible: true, fallbacks: 1 };
    let mut reader = RtfReader { rest: bytes, group, ..RtfReader::default() };
    reader.read().ok_or(DocumentError::Damaged)?;
    reader.append("");
    let text = String::from_utf16_lossy(&reader.units);
    if reader.has_pictures && text.trim().is_empty() {
        return Err(DocumentError::OnlyPictures);
    }
    Ok(text)
}

impl<'a> RtfReader<'a> {
    /// Reads to the brace that closes the document. `None` if there is none.
    fn read(&mut self) -> Option<()> {
        loop {
            match *self.rest.split_off_first()? {
                b'{' if self.outer.len() == MAX_NESTING => return None,
                b'{' => self.outer.push(self.group),
                b'}' if self.outer.len() == 1 => return Some(()),
                b'}' => (self.group, self.to_skip) = (self.outer.pop()?, 0),
                b'\\' => self.control()?,
                b'\r' | b'\n' => {}
                byte => self.byte(byte),
            }
        }
    }

    fn control(&mut self) -> Option<()> {
        let word = self.take_while(|_, byte| byte.is_ascii_alphabetic());
        if word.is_empty() {
            match *self.rest.split_off_first()? {
                b'\'' => {
                    let digits = str::from_utf8(self.rest.split_off(..2)?).ok()?;
                    self.byte(u8::from_str_radix(digits, 16).ok()?);
                }
                b'*' => self.group.visible = false,
                b'\n' | b'\r' => self.append("\n"),
                b'~' => self.append(" "),
                b'_' => self.append("-"),
                byte @ (b'\\' | b'{' | b'}') => self.byte(byte),
                _ => {}
            }
            return Some(());
        }
        let digits = self.take_while(|at, byte| byte.is_ascii_digit() || (at == 0 && byte == b'-'));
        let number = digits.parse::<i32>().ok();
        self.rest = self.rest.strip_prefix(b" ").unwrap_or(self.rest);
        self.has_pictures |= matches!(word, "pict" | "NeXTGraphic");
        match (word, number) {
            ("deleted", Some(0)) => self.group.visible = true,
            _ if INVISIBLE.contains(&word) => self.group.visible = false,
            ("par" | "line" | "row" | "sect" | "page", _) => self.append("\n"),
            ("tab" | "cell", _) => self.append("\t"),
            ("emdash" | "endash" | "bullet", _) => self.append("-"),
            ("lquote" | "rquote", _) => self.append("'"),
            ("ldblquote" | "rdblquote", _) => self.append("\""),
            ("ansicpg", Some(page)) => self.code_page = code_page(page).or(self.code_page),
            ("uc", Some(count)) => self.group.fallbacks = count.try_into().ok()?,
            ("bin", Some(length)) => self.rest = self.rest.get(length.try_into().ok()?..)?,
            ("u", Some(unit)) => {
                self.append("");
                // Units above 32767 are written as negative numbers.
                self.units.extend(self.group.visible.then_some(unit as u16));
                self.to_skip = self.group.fallbacks;
            }
            _ => {}
        }
        Some(())
    }

    /// Takes ASCII bytes while `accepts` is true for their index and value.
    fn take_while(&mut self, accepts: impl Fn(usize, u8) -> bool) -> &'a str {
        let length =
            self.rest.iter().enumerate().take_while(|(at, byte)| accepts(*at, **byte)).count();
        let taken = self.rest.split_off(..length).unwrap_or_default();
        str::from_utf8(taken).unwrap_or_default()
    }

    fn byte(&mut self, byte: u8) {
        if self.to_skip > 0 {
            self.to_skip -= 1;
        } else if self.group.visible {
            self.pending.push(byte);
        }
    }

    /// Decodes the pending bytes, and then appends `text`.
    fn append(&mut self, text: &str) {
        let encoding = self.code_page.unwrap_or(encoding_rs::WINDOWS_1252);
        let (decoded, _) = encoding.decode_without_bom_handling(&self.pending);
        self.units.extend(decoded.encode_utf16());
        self.pending.clear();
        self.units.extend(text.encode_utf16().filter(|_| self.group.visible));
    }
}

fn code_page(number: i32) -> Option<&'static Encoding> {
    match number {
        932 => Some(encoding_rs::SHIFT_JIS),
        936 => Some(encoding_rs::GBK),
        949 => Some(encoding_rs::EUC_KR),
        950 => Some(encoding_rs::BIG5),
        10_000 => Some(encoding_rs::MACINTOSH),
        65_001 => Some(encoding_rs::UTF_8),
        _ => Encoding::for_label(format!("windows-{number}").as_bytes()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn wordpad_and_textedit_styles_are_read() {
        let wordpad =
            br#"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fnil Calibri;}}{\*\generator Riched20}
\pard\f0\fs22 Zo\'eb \u29579?\u-10179?\u-8704?\par
{\field{\*\fldinst HYPERLINK "mailto:z@x.org"}{\fldrslt z@x.org}}\tab\{1\}\par}"#;
        assert_eq!(text(wordpad).unwrap(), "Zoë 王😀\nz@x.org\t{1}\n");
        let textedit = b"{\\rtf1\\ansi\\ansicpg936\\cocoartf2\n\\cf0 \\'cd\\'f5\\\n\\uc0\\u233 a}";
        assert_eq!(text(textedit).unwrap(), "王\néa");
        assert_eq!(text(br"{\rtf1 cut sho"), Err(DocumentError::Damaged));
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn no_input_causes_a_panic(body in r"(\\(u|uc|bin|par|ansicpg|'|\*)|-?[0-9]{1,11}|[{} \\]|\PC){0,20}") {
            let _ = text(format!("{{\\rtf1{body}}}").as_bytes());
        }
    }
}

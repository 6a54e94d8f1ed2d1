//! Reads .docx and .odt files: zip archives of XML, parsed as a stream of bounded size.

use std::io::{Cursor, Read};

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::error::{DocumentError, MAX_TEXT_BYTES};

const MAX_XML_BYTES: u64 = 64 << 20;
const PARAGRAPHS: [&str; 2] = ["p", "h"];

/// Elements whose text is not on the page: deletions, comments, field codes, pictures'
/// data and positions, and the second copy of a text box for older versions of Word.
const INVISIBLE: &[&str] = &[
    "del",
    "moveFrom",
    "instrText",
    "Fallback",
    "pPr",
    "posOffset",
    "align",
    "pctWidth",
    "pctHeight",
    "tracked-changes",
    "annotation",
    "binary-data",
    "automatic-styles",
    "styles",
];

pub fn text(bytes: &[u8]) -> Result<String, DocumentError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    // A name and a student number are often in the page's header.
    let prefixes: &[&str] = if names.iter().any(|name| name.starts_with("word/document")) {
        &["word/header", "word/document", "word/footnotes", "word/footer"]
    } else if names.iter().any(|name| name == "content.xml") {
        &["styles.xml", "content.xml"]
    } else {
        return Err(DocumentError::UnknownArchive);
    };

    let (mut text, mut left) = (String::new(), MAX_XML_BYTES);
    for prefix in prefixes {
        for name in names.iter().filter(|name| name.starts_with(prefix) && name.ends_with(".xml")) {
            let mut xml = Vec::new();
            let part = archive.by_name(name).map_err(damaged)?;
            part.take(left).read_to_end(&mut xml).map_err(damaged)?;
            left -= xml.len() as u64;
            if left == 0 {
                return Err(DocumentError::TooMuchText);
            }
            text += &paragraphs(&crate::encoding::guess(&xml))?;
        }
    }
    let has_pictures =
        names.iter().any(|name| name.contains("media/") || name.starts_with("Pictures/"));
    if has_pictures && text.trim().is_empty() {
        return Err(DocumentError::OnlyPictures);
    }
    Ok(text)
}

fn paragraphs(xml: &str) -> Result<String, DocumentError> {
    let mut reader = Reader::from_str(xml);
    let (mut text, mut depth) = (String::new(), 0_usize);
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) if INVISIBLE.contains(&tag.local_name().into_inner()) => {
                reader.read_to_end(tag.name()).map_err(damaged)?;
            }
            Event::Start(tag) if PARAGRAPHS.contains(&tag.local_name().into_inner()) => depth += 1,
            Event::End(tag) if PARAGRAPHS.contains(&tag.local_name().into_inner()) => {
                depth = depth.saturating_sub(1);
                text.push('\n');
            }
            Event::Start(tag) | Event::Empty(tag) => text += &spacing(&tag),
            // Line breaks in the XML itself are only its layout.
            Event::Text(run) if depth > 0 && !(run.contains('\n') && run.trim().is_empty()) => {
                text += &run
            }
            Event::GeneralRef(name) if depth > 0 => {
                match name.resolve_char_ref().map_err(damaged)? {
                    Some(c) => text.push(c),
                    None => text += resolve_predefined_entity(&name).unwrap_or_default(),
                }
            }
            Event::Eof => return Ok(text),
            _ => {}
        }
        if text.len() > MAX_TEXT_BYTES {
            return Err(DocumentError::TooMuchText);
        }
    }
}

/// The text that an empty element represents. Indentation matters in pseudocode.
fn spacing(tag: &BytesStart) -> String {
    match tag.local_name().into_inner() {
        "p" | "br" | "cr" | "line-break" => "\n".to_owned(),
        "tab" => "\t".to_owned(),
        "noBreakHyphen" => "-".to_owned(),
        "s" => {
            let attribute = tag.try_get_attribute("text:c").ok().flatten();
            let count = attribute.and_then(|count| count.value.parse::<u8>().ok());
            " ".repeat(count.unwrap_or(1).into())
        }
        _ => String::new(),
    }
}

fn damaged(error: impl std::error::Error) -> DocumentError {
    log::debug!("damaged document: {error}");
    DocumentError::Damaged
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in parts {
            zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(xml.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    #[test]
    fn word_runs_are_joined_with_headers_and_tables_and_without_deletions() {
        let body = "<w:body><w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>an</w:t></w:r>\
            <w:del><w:r><w:delText>gone</w:delText></w:r></w:del><w:r><w:t>n@x.org &amp; &#233;</w:t></w:r></w:p>\n\
            <w:tbl><w:tr><w:tc><w:p><w:r><w:tab/><w:t>cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl></w:body>";
        let header = "<w:hdr><w:p><w:r><w:t>Ann Lee</w:t></w:r></w:p></w:hdr>";
        let docx = zipped(&[("word/document.xml", body), ("word/header1.xml", header)]);
        assert_eq!(text(&docx).unwrap(), "Ann Lee\nann@x.org & é\n\tcell\n");
    }

    #[test]
    fn an_odt_keeps_its_indentation() {
        let body = "<office:text><text:tracked-changes><text:p>gone</text:p></text:tracked-changes>\
            <text:h>Q1</text:h><text:p><text:s text:c=\"4\"/>mo<text:span>ve</text:span></text:p></office:text>";
        assert_eq!(text(&zipped(&[("content.xml", body)])).unwrap(), "Q1\n    move\n");
    }

    #[test]
    fn a_pasted_picture_is_not_a_blank_page() {
        let docx = zipped(&[("word/document.xml", "<w:p/>"), ("word/media/image1.png", "")]);
        assert_eq!(text(&docx), Err(DocumentError::OnlyPictures));
    }
}

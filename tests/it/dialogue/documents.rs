//! The contact details of a README, in each kind of file that students save one as.

use serde_json::{Value, json};

use crate::support::{TestDir, item, student, zip};

const CONTACT: &str = "Ada Example, ada@example.org";

fn pdf(text: &str) -> Vec<u8> {
    let stream = format!("BT /F 12 Tf 72 700 Td ({text}) Tj ET");
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        &format!("<</Length {}>>\nstream\n{stream}\nendstream", stream.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ];
    let (mut file, mut index) =
        ("%PDF-1.4\n".to_owned(), "xref\n0 6\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{index}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len())
        .into()
}

#[test]
fn a_readme_is_read_in_any_form_and_an_unreadable_one_needs_review() {
    let word = format!(
        "<w:document><w:body><w:p><w:r><w:t>{CONTACT}</w:t></w:r></w:p></w:body></w:document>"
    );
    let open = format!(
        "<office:document-content><office:body><text:p>{CONTACT}</text:p></office:body></office:document-content>"
    );
    let utf16 =
        format!("\u{feff}{CONTACT}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let readmes: [(&str, Vec<u8>, Value); 10] = [
        ("README.md", format!("# Game\n**{CONTACT}**").into(), json!(2)),
        ("readme.txt", utf16, json!(2)),
        ("Read Me.docx", zip(&[("word/document.xml", word)]), json!(2)),
        ("README.odt", zip(&[("content.xml", open)]), json!(2)),
        ("README.rtf", format!("{{\\rtf1\\ansi {CONTACT}\\par}}").into(), json!(2)),
        ("README.pdf", pdf(CONTACT), json!(2)),
        ("README", "Student 7\nID 30012345".into(), json!(2)),
        ("README.txt", "Run main() to play.".into(), json!(0)),
        ("README.pdf", "%PDF-1.4 cut short".into(), Value::Null),
        ("README.doc", b"\xd0\xcf\x11\xe0\xa1\xb1".into(), Value::Null),
    ];
    let dir = TestDir::new();
    for (number, (name, bytes, _)) in readmes.iter().enumerate() {
        dir.write(&format!("class/{number}/{name}"), bytes);
    }
    dir.run(&["grade", "rps", "class", "--out", "out"]).exits(0);
    let results = dir.json("out/results.json");
    for (number, (name, _, score)) in readmes.iter().enumerate() {
        let contact = item(student(&results, &number.to_string()), "contact");
        assert_eq!(&contact["score"], score, "{name}: {contact}");
    }
}

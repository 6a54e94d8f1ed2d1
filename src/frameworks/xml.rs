//! Reads an XML report, which a crash may have cut off at any byte.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

/// Deeper elements are left out, so that a tree can be walked and dropped by recursion.
const MAX_DEPTH: usize = 64;

#[derive(Debug, Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    /// The text that is directly inside it.
    pub text: String,
    pub children: Vec<Element>,
    /// Whether its end was in the report.
    pub is_closed: bool,
}

impl Element {
    /// An element that holds the document's elements, as far as they can be read.
    pub fn parse(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        let mut reader = Reader::from_str(&text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        let (mut open, mut top) = (Vec::new(), Self::default());
        while open.len() < MAX_DEPTH {
            match reader.read_event() {
                Ok(Event::Start(tag)) => open.push(std::mem::replace(&mut top, Self::of(&tag))),
                Ok(Event::End(_)) => {
                    let Some(parent) = open.pop() else { break };
                    top = parent.with(Self { is_closed: true, ..top });
                }
                Ok(Event::Text(text)) => top.text += &text,
                Ok(Event::CData(text)) => top.text += &text,
                Ok(Event::GeneralRef(name)) => top.text += &plain(&format!("&{};", &*name)),
                Ok(Event::Eof) | Err(_) => break,
                Ok(_) => {}
            }
        }
        open.into_iter().rfold(top, |child, parent: Self| parent.with(child))
    }

    fn of(tag: &BytesStart) -> Self {
        let attributes = tag.attributes().flatten();
        let attributes = attributes.map(|it| (it.key.as_ref().to_owned(), plain(&it.value)));
        let name = tag.name().as_ref().to_owned();
        Self { name, attributes: attributes.collect(), ..Self::default() }
    }

    fn with(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    /// The value of an attribute, or an empty string.
    pub fn get(&self, name: &str) -> &str {
        self.attributes.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The outermost elements below this one that have one of `names`, in order.
    pub fn find(&self, names: &[&str]) -> Vec<&Self> {
        let children = self.children.iter();
        children
            .flat_map(|it| if names.contains(&&*it.name) { vec![it] } else { it.find(names) })
            .collect()
    }
}

fn plain(escaped: &str) -> String {
    unescape(escaped).map_or_else(|_| escaped.to_owned(), Into::into)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const REPORT: &str = "<a><b n='1 &lt; 2'>x &amp; <![CDATA[<y>]]></b><c><b/></c></a>";

    #[test]
    fn attributes_and_text_are_unescaped() {
        let document = Element::parse(REPORT.as_bytes());
        let found = document.find(&["b"]);
        assert_eq!((found.len(), found[0].get("n"), &*found[0].text), (2, "1 < 2", "x & <y>"));
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn an_element_is_closed_only_if_its_end_arrived(length in 0..=REPORT.len()) {
            let document = Element::parse(&REPORT.as_bytes()[..length]);
            let is_closed = document.find(&["b"]).first().is_some_and(|it| it.is_closed);
            prop_assert_eq!(is_closed, REPORT[..length].contains("</b>"));
        }

        #[test]
        fn any_text_can_be_read(text in "(<a>|</a>|<a b='|&|;|x|<|>){0,200}") {
            prop_assert!(Element::parse(text.as_bytes()).find(&["a"]).len() <= text.len());
        }
    }
}

//! Reads what the driver sent. It shares a process with the student's code, so the bytes are
//! untrusted.

use crate::runtime::{Value, wire};

/// The messages of one run, in order. Each is a label followed by values.
#[derive(Debug, Default)]
pub struct DriverReply {
    messages: Vec<Vec<Value>>,
    /// Invalid bytes follow the last message.
    pub garbled: bool,
}

impl DriverReply {
    pub fn read(mut bytes: &[u8]) -> Self {
        let mut reply = Self::default();
        while !bytes.is_empty() && !reply.garbled {
            match wire::decode(&mut bytes) {
                Some(Value::Tuple(parts)) if label_of(&parts).is_some() => {
                    reply.messages.push(parts)
                }
                _ => reply.garbled = true,
            }
        }
        reply
    }

    /// Each message, as its label and its values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[Value])> {
        self.messages.iter().filter_map(|it| Some((label_of(it)?, &it[1..])))
    }

    /// The values of each message with this label.
    pub fn all(&self, label: &str) -> impl Iterator<Item = &[Value]> {
        self.messages.iter().filter(move |it| label_of(it) == Some(label)).map(|it| &it[1..])
    }

    pub fn first(&self, label: &str) -> Option<&[Value]> {
        self.all(label).next()
    }

    pub fn has(&self, label: &str) -> bool {
        self.first(label).is_some()
    }

    /// The first value of the first message with this label, if it is a string.
    pub fn text(&self, label: &str) -> Option<&str> {
        self.first(label)?.first()?.text()
    }

    /// Whether `label` was sent before any of the student's code could send it.
    pub fn opens_with(&self, label: &str) -> bool {
        self.messages.get(1).is_some_and(|message| label_of(message) == Some(label))
    }
}

fn label_of(message: &[Value]) -> Option<&str> {
    message.first()?.text()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::kinds::call::tests::values;

    fn returned(value: &Value) -> Vec<u8> {
        wire::encode(&Value::Tuple(vec!["returned".into(), value.clone()]))
    }

    #[test]
    fn false_counts_and_deep_nesting_are_rejected() {
        let counts = b"[sul".map(|tag| [tag, 0xff, 0xff, 0xff, 0x7f, b'N'].to_vec());
        for bytes in counts.into_iter().chain([b"[\x01\0\0\0".repeat(300_000), vec![b'{'; 300_000]])
        {
            assert!(DriverReply::read(&bytes).garbled);
        }
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn a_value_arrives_as_it_was_sent(value in values()) {
            let reply = DriverReply::read(&returned(&value));
            prop_assert!(!reply.garbled);
            prop_assert_eq!(reply.first("returned").unwrap()[0].to_string(), value.to_string());
        }

        #[test]
        fn a_truncated_message_is_ignored(value in values(), at: prop::sample::Index) {
            let bytes = returned(&value);
            prop_assert!(!DriverReply::read(&bytes[..at.index(bytes.len())]).has("returned"));
        }

        #[test]
        fn messages_before_a_corrupt_one_are_kept(value in values(), at: prop::sample::Index, byte: u8) {
            let mut damaged = returned(&value);
            *at.get_mut(&mut damaged) = byte;
            let reply = DriverReply::read(&[b"(\x01\0\0\0u\x07\0\0\0started", &damaged[..]].concat());
            prop_assert!(reply.has("started"));
        }
    }
}

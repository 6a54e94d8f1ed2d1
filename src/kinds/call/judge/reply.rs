//! Reads what the driver sent. It shares a process with the student's code, so any
//! bytes at all may be here. The format is described in the driver's `wire.py`.

use num_bigint::BigInt;

use crate::kinds::call::config::{MAX_DEPTH, Value};

/// A fact wraps its values, and a list of arguments wraps them again.
const MAX_NESTING: usize = MAX_DEPTH + 5;

/// The facts of one run, in order: each a label and its values.
#[derive(Debug, Default)]
pub struct Reply {
    facts: Vec<(String, Vec<Value>)>,
    /// Bytes that are no fact follow the last one.
    pub garbled: bool,
}

impl Reply {
    pub fn read(mut bytes: &[u8]) -> Self {
        let mut reply = Self::default();
        while !bytes.is_empty() && !reply.garbled {
            match value(&mut bytes, 0).and_then(fact) {
                Some(fact) => reply.facts.push(fact),
                None => reply.garbled = true,
            }
        }
        reply
    }

    /// The values of each fact with this label.
    pub fn all<'a>(&'a self, label: &'a str) -> impl Iterator<Item = &'a [Value]> {
        self.facts.iter().filter(move |fact| fact.0 == label).map(|fact| fact.1.as_slice())
    }

    pub fn first(&self, label: &str) -> Option<&[Value]> {
        self.facts.iter().find(|fact| fact.0 == label).map(|fact| fact.1.as_slice())
    }

    pub fn has(&self, label: &str) -> bool {
        self.first(label).is_some()
    }

    /// The string with which the first such fact begins.
    pub fn text(&self, label: &str) -> Option<&str> {
        self.first(label)?.first()?.text()
    }

    /// Whether `label` was sent before any of the student's code could send it.
    pub fn opens_with(&self, label: &str) -> bool {
        self.facts.get(1).is_some_and(|fact| fact.0 == label)
    }
}

fn fact(value: Value) -> Option<(String, Vec<Value>)> {
    let Value::Tuple(parts) = value else { return None };
    let mut parts = parts.into_iter();
    let Value::Str(label) = parts.next()? else { return None };
    Some((label, parts.collect()))
}

fn value(rest: &mut &[u8], depth: usize) -> Option<Value> {
    let tag = *rest.split_off_first()?;
    let colon = rest.iter().take(12).position(|&byte| byte == b':')?;
    let count: usize = str::from_utf8(&rest.split_off(..=colon)?[..colon]).ok()?.parse().ok()?;
    if !b"LUEZMC".contains(&tag) {
        return atom(tag, rest.split_off(..count)?);
    }
    if depth > MAX_NESTING {
        return None;
    }
    // Collected one by one, so that a false count reserves no memory.
    let parts: Vec<Value> = (0..count).map(|_| value(rest, depth + 1)).collect::<Option<_>>()?;
    Some(match (tag, parts.as_slice()) {
        (b'L', _) => Value::List(parts),
        (b'U', _) => Value::Tuple(parts),
        (b'E' | b'Z', _) => Value::set(parts, tag == b'Z'),
        (b'C', &[Value::Float(real), Value::Float(imaginary)]) => Value::Complex(real, imaginary),
        (b'M', _) if count.is_multiple_of(2) => {
            let mut parts = parts.into_iter();
            Value::dict(std::iter::from_fn(|| parts.next().zip(parts.next())).collect())
        }
        _ => return None,
    })
}

fn atom(tag: u8, bytes: &[u8]) -> Option<Value> {
    let text = || str::from_utf8(bytes).ok();
    Some(match tag {
        b'N' => Value::None,
        b'T' | b'F' => Value::Bool(tag == b'T'),
        b'I' => Value::Int(BigInt::parse_bytes(bytes, 16)?),
        b'D' => Value::Float(text()?.parse().ok()?),
        b'S' => Value::Str(text()?.to_owned()),
        b'B' => Value::Bytes(bytes.to_vec()),
        b'O' => Value::Other(text()?.to_owned()),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::kinds::call::tests::values;

    fn encode(value: &Value) -> Vec<u8> {
        let head = |tag: char, count: usize| format!("{tag}{count}:").into_bytes();
        let atom = |tag, bytes: &[u8]| [head(tag, bytes.len()), bytes.to_vec()].concat();
        let group = |tag, parts: &[Value]| {
            head(tag, parts.len()).into_iter().chain(parts.iter().flat_map(encode)).collect()
        };
        match value {
            Value::None => atom('N', b""),
            Value::Bool(truth) => atom(if *truth { 'T' } else { 'F' }, b""),
            Value::Int(whole) => atom('I', format!("{whole:x}").as_bytes()),
            Value::Float(real) => atom('D', format!("{real:?}").as_bytes()),
            Value::Complex(a, b) => group('C', &[Value::Float(*a), Value::Float(*b)]),
            Value::Str(text) => atom('S', text.as_bytes()),
            Value::Other(text) => atom('O', text.as_bytes()),
            Value::Bytes(bytes) => atom('B', bytes),
            Value::List(items) => group('L', items),
            Value::Tuple(items) => group('U', items),
            Value::Set { members, frozen } => group(if *frozen { 'Z' } else { 'E' }, members),
            Value::Dict(entries) => {
                group('M', &Vec::from_iter(entries.iter().cloned().flat_map(<[Value; 2]>::from)))
            }
        }
    }

    fn returned(value: &Value) -> Vec<u8> {
        encode(&Value::Tuple(vec!["returned".into(), value.clone()]))
    }

    #[test]
    fn false_counts_and_endless_nesting_are_only_garbled() {
        for bytes in [b"L99999999999:".to_vec(), b"S99999999999:x".to_vec(), b"L1:".repeat(300_000)]
        {
            assert!(Reply::read(&bytes).garbled);
        }
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn a_value_arrives_as_it_was_sent(value in values()) {
            let reply = Reply::read(&returned(&value));
            prop_assert!(!reply.garbled);
            prop_assert_eq!(reply.first("returned").unwrap()[0].to_string(), value.to_string());
        }

        #[test]
        fn a_fact_cut_short_is_never_taken_for_whole(value in values(), at: prop::sample::Index) {
            let bytes = returned(&value);
            prop_assert!(!Reply::read(&bytes[..at.index(bytes.len())]).has("returned"));
        }

        #[test]
        fn damage_spares_the_facts_before_it(value in values(), at: prop::sample::Index, byte: u8) {
            let mut damaged = returned(&value);
            *at.get_mut(&mut damaged) = byte;
            let reply = Reply::read(&[b"U1:S7:started", &damaged[..]].concat());
            prop_assert!(reply.has("started"));
        }
    }
}

//! Reads what a compiled harness sent. It shares a process with the student's code, so the bytes
//! are untrusted.
//!
//! ```text
//! reply  = "S" [("R" value | "X" classes message | "L") "."]     returned, threw, or too large
//! value  = "V" | "N" | "T" | "F"                                 void, null, true, false
//!        | ("i" | "c" | "d" | "f") NUMBER ";"                    integer, char, bits of a double or float
//!        | ("s" | "o") LENGTH ";" BYTES                          string, description of another type
//!        | ("[" | "(" | "<" | "{") {value} "]"                   list, tuple, set, keys and values
//! ```

use num_bigint::BigInt;

use crate::runtime::value::{MAX_DEPTH, Value, by_key};

/// Reading an integer takes quadratic time. No expected one is longer.
const MAX_DIGITS: usize = 100_001;

#[derive(Debug)]
pub enum Reply {
    NotStarted,
    /// The process ended before the harness had sent a whole result.
    Unfinished,
    Returned(Sent),
    /// The class of the exception, its base classes, and its message or stack trace.
    Threw(Vec<String>, String),
    TooLarge,
    /// Something other than the harness wrote to the reply.
    Tampered,
}

/// A value, with the types that Python does not have.
#[derive(Debug)]
pub enum Sent {
    Void,
    Plain(Value),
    Char(i32),
    Float(f32),
    Items(u8, Vec<Sent>),
}

impl Reply {
    pub fn read(bytes: &[u8]) -> Self {
        let mut rest = match bytes {
            [] => return Self::NotStarted,
            [b'S', rest @ ..] => rest,
            _ => return Self::Tampered,
        };
        match (result(&mut rest), rest) {
            (Some(reply), b".") => reply,
            (_, []) => Self::Unfinished,
            _ => Self::Tampered,
        }
    }
}

fn result(rest: &mut &[u8]) -> Option<Reply> {
    let text = |sent| match sent {
        Sent::Plain(Value::Str(text)) => Some(text),
        Sent::Plain(Value::Bytes(bytes)) => Some(String::from_utf8_lossy(&bytes).into_owned()),
        _ => None,
    };
    match rest.split_off_first()? {
        b'R' => value(rest, 0).map(Reply::Returned),
        b'L' => Some(Reply::TooLarge),
        b'X' => {
            let Sent::Items(_, classes) = value(rest, 0)? else { return None };
            let classes = classes.into_iter().map(text).collect::<Option<_>>()?;
            Some(Reply::Threw(classes, text(value(rest, 0)?)?))
        }
        _ => None,
    }
}

fn value(rest: &mut &[u8], depth: usize) -> Option<Sent> {
    let tag = *rest.split_off_first().filter(|_| depth <= MAX_DEPTH)?;
    Some(Sent::Plain(match tag {
        b'V' => return Some(Sent::Void),
        b'N' => Value::None,
        b'T' | b'F' => Value::Bool(tag == b'T'),
        b'i' => match number(rest)? {
            digits if digits.len() > MAX_DIGITS => Value::Other("a very long integer".into()),
            digits => Value::Int(digits.parse().ok()?),
        },
        b'c' => return number(rest)?.parse().ok().map(Sent::Char),
        b'd' => Value::Float(f64::from_bits(number(rest)?.parse().ok()?)),
        b'f' => return Some(Sent::Float(f32::from_bits(number(rest)?.parse().ok()?))),
        b's' | b'o' => {
            let length = number(rest)?.parse::<usize>().ok()?.min(rest.len());
            match String::from_utf8(rest.split_off(..length)?.to_vec()) {
                Ok(text) if tag == b'o' => Value::Other(text),
                Ok(text) => Value::Str(text),
                Err(error) => Value::Bytes(error.into_bytes()),
            }
        }
        b'[' | b'(' | b'<' | b'{' => {
            let mut items = Vec::new();
            while *rest.first()? != b']' {
                items.push(value(rest, depth + 1)?);
            }
            rest.split_off_first();
            return Some(Sent::Items(tag, items));
        }
        _ => return None,
    }))
}

fn number<'a>(rest: &mut &'a [u8]) -> Option<&'a str> {
    let length = rest.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'-').count();
    let digits = rest.split_off(..length)?;
    (rest.split_off_first()? == &b';').then(|| str::from_utf8(digits).ok())?
}

impl Sent {
    /// As a Python value. Where it could stand for several, it is the one of the kind `expected`.
    pub fn to_value(&self, expected: Option<&Value>, integers_are_booleans: bool) -> Value {
        let convert = |item: &Self, expected| item.to_value(expected, integers_are_booleans);
        match (self, expected) {
            (Self::Void, _) => Value::None,
            (Self::Plain(Value::Int(int)), Some(Value::Bool(_))) if integers_are_booleans => {
                Value::Bool(*int != BigInt::ZERO)
            }
            (Self::Plain(value), _) => value.clone(),
            (Self::Char(code), Some(Value::Int(_) | Value::Bool(_))) => {
                convert(&Self::Plain(Value::Int((*code).into())), expected)
            }
            (Self::Char(code), _) => {
                let code = u32::try_from(*code).unwrap_or(u32::from(*code as u8));
                let other = || Value::Other("half of a character".into());
                char::from_u32(code).map_or_else(other, |c| Value::Str(c.into()))
            }
            (Self::Float(real), Some(Value::Float(wide)))
                if *wide as f32 == *real && real.is_finite() =>
            {
                Value::Float(*wide)
            }
            (Self::Float(real), Some(Value::Int(_))) if real.fract() == 0.0 => {
                Value::Float(f64::from(*real))
            }
            // The shortest decimal that identifies it, so that 0.1f is 0.1.
            (Self::Float(real), _) => Value::Float(real.to_string().parse().unwrap_or(f64::NAN)),
            (Self::Items(b'{', items), _) => {
                let entries = match expected {
                    Some(Value::Dict(entries)) => by_key(entries),
                    _ => Vec::new(),
                };
                let entry = |[key, value]: &[Self; 2]| {
                    let key = convert(key, entries.first().map(|entry| &entry.0));
                    let at = entries.binary_search_by(|entry| entry.0.order(&key));
                    (key, convert(value, at.ok().map(|at| &entries[at].1)))
                };
                Value::dict(items.as_chunks().0.iter().map(entry).collect())
            }
            (Self::Items(tag, items), _) => {
                let expected = match expected {
                    Some(Value::Set { members, .. }) => &members[..members.len().min(1)],
                    other => other.and_then(Value::sequence).unwrap_or_default(),
                };
                let like = |at| expected.get(at).or(expected.last());
                let items = items.iter().enumerate().map(|(at, item)| convert(item, like(at)));
                match tag {
                    b'<' => Value::set(items.collect(), false),
                    b'(' => Value::Tuple(items.collect()),
                    _ => Value::List(items.collect()),
                }
            }
        }
    }

    /// The description of the first part that is not plain data.
    pub fn opaque_part(&self) -> Option<&str> {
        match self {
            Self::Plain(Value::Other(description)) => Some(description),
            Self::Items(_, items) => items.iter().find_map(Self::opaque_part),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shown(bytes: &str, expected: &str) -> String {
        let Reply::Returned(sent) = Reply::read(format!("SR{bytes}.").as_bytes()) else { panic!() };
        sent.to_value(Value::parse(expected).ok().as_ref(), true).to_string()
    }

    #[test]
    fn a_value_takes_the_kind_that_is_expected() {
        let tenth = format!("f{};", 0.1_f32.to_bits());
        assert_eq!([shown(&tenth, ""), shown(&tenth, "0.1000001")], ["0.1", "0.1"]);
        assert_eq!(shown(&format!("f{};", 2_f32.powi(30).to_bits()), "1"), "1073741824.0");
        assert_eq!(shown("[c65;c65;i8;i8;]", "['B', 1, False, 1]"), "['A', 65, True, 8]");
        assert_eq!(shown("{s1;ai2;]", "{'a': True}"), "{'a': True}");
    }

    #[test]
    fn a_second_result_and_deep_nesting_are_rejected() {
        for bytes in [b"SRi1;.Ri2;.".to_vec(), [b"SR", &[b'['; 300_000][..]].concat()] {
            assert!(matches!(Reply::read(&bytes), Reply::Tampered));
        }
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn a_truncated_reply_is_unfinished(at: prop::sample::Index) {
            let bytes = b"SR{s3;a.]<i-12;c97;]N(d0;f0;o1;xTV]].";
            let part = &bytes[..1 + at.index(bytes.len() - 1)];
            prop_assert!(matches!(Reply::read(part), Reply::Unfinished));
        }

        #[test]
        fn any_bytes_are_read(text in "S[RX]([VNT\\[(<{\\]]|[icdfso]-?[0-9]{0,21};|é){0,12}\\.?") {
            if let Reply::Returned(sent) = Reply::read(text.as_bytes()) {
                prop_assert!(text.ends_with('.') && !sent.to_value(None, true).to_string().is_empty());
            }
        }
    }
}

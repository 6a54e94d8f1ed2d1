//! The one format in which Markwell and its Python code exchange values: Python's `marshal`,
//! version 2, without code objects or references. Five tags are added: `O` is [`Value::Other`], `D`
//! is [`Value::Date`], `G` is [`Value::Single`], `A` comes before the list of a [`Value::Array`], and
//! `B` before [`Frame::parts`].
//!
//! `marshal` is exact, and is built into every CPython. Importing `json` instead takes about
//! 10 ms (150 ms on Jython), and adds to the `sys.modules` that a student's program sees.
//!
//! In a dialogue each message is one line of Base64, because the sandbox reads a NUL as "the
//! program waits for input", and Python 2 on Windows reads standard input as text.

use base64::prelude::{BASE64_STANDARD, Engine};
use num_bigint::{BigInt, Sign};
use serde_json::Value as Json;

use super::value::{Frame, MAX_DEPTH, Value};

/// A message wraps its values, and a list of arguments wraps them again.
const MAX_NESTING: usize = MAX_DEPTH + 5;

pub fn encode(value: &Value) -> Vec<u8> {
    let mut out = Vec::new();
    write(value, &mut out);
    out
}

fn write(value: &Value, out: &mut Vec<u8>) {
    let mut header = |tag: u8, count: i32| {
        out.push(tag);
        out.extend(count.to_le_bytes());
    };
    match value {
        Value::None => out.push(b'N'),
        Value::Bool(truth) => out.push(if *truth { b'T' } else { b'F' }),
        Value::Int(int) if let Ok(small) = i32::try_from(int) => header(b'i', small),
        Value::Int(int) => {
            // Each digit has 15 bits, which is three digits of base 32.
            let (sign, digits) = int.to_radix_le(32);
            let count = digits.len().div_ceil(3) as i32;
            header(b'l', if sign == Sign::Minus { -count } else { count });
            let join = |three: &[u8]| three.iter().rfold(0, |sum, &it| sum << 5 | u16::from(it));
            out.extend(digits.chunks(3).map(join).flat_map(u16::to_le_bytes));
        }
        Value::Float(real) => out.extend([&b"g"[..], &real.to_le_bytes()].concat()),
        Value::Complex(real, imaginary) => {
            out.extend([&b"y"[..], &real.to_le_bytes(), &imaginary.to_le_bytes()].concat());
        }
        Value::Str(text) | Value::Other(text) => {
            header(if matches!(value, Value::Str(_)) { b'u' } else { b'O' }, text.len() as i32);
            out.extend(text.as_bytes());
        }
        Value::Date(text) => {
            header(b'D', text.len() as i32);
            out.extend(text.as_bytes());
        }
        Value::Single(real) => out.extend([&b"G"[..], &f64::from(*real).to_le_bytes()].concat()),
        Value::Array(items) => {
            out.push(b'A');
            write(&Value::List(items.clone()), out);
        }
        Value::Frame(frame) => {
            out.push(b'B');
            write(&frame.parts(), out);
        }
        Value::Bytes(bytes) => {
            header(b's', bytes.len() as i32);
            out.extend(bytes);
        }
        Value::List(items) | Value::Tuple(items) | Value::Set { members: items, .. } => {
            let tag = match value {
                Value::List(_) => b'[',
                Value::Tuple(_) => b'(',
                Value::Set { frozen: false, .. } => b'<',
                _ => b'>',
            };
            header(tag, items.len() as i32);
            items.iter().for_each(|item| write(item, out));
        }
        Value::Dict(entries) => {
            out.push(b'{');
            entries.iter().flat_map(|(key, value)| [key, value]).for_each(|it| write(it, out));
            out.push(b'0');
        }
    }
}

/// Takes one value from the front of `rest`. The bytes may come from a student's process.
pub fn decode(rest: &mut &[u8]) -> Option<Value> {
    read(rest, 0)
}

fn read(rest: &mut &[u8], depth: usize) -> Option<Value> {
    let tag = *rest.split_off_first().filter(|_| depth <= MAX_NESTING)?;
    let int = |rest: &mut &[u8]| take(rest).map(i32::from_le_bytes);
    let float = |rest: &mut &[u8]| take(rest).map(f64::from_le_bytes);
    let bytes = |rest: &mut &[u8]| {
        let length = usize::try_from(int(rest)?).ok()?;
        rest.split_off(..length).map(<[u8]>::to_vec)
    };
    // Collected one by one, so that a false count reserves no memory.
    let items = |rest: &mut &[u8]| -> Option<Vec<Value>> {
        (0..usize::try_from(int(rest)?).ok()?).map(|_| read(rest, depth + 1)).collect()
    };
    Some(match tag {
        b'N' => Value::None,
        b'T' | b'F' => Value::Bool(tag == b'T'),
        b'i' => Value::Int(int(rest)?.into()),
        b'l' => {
            let count = int(rest)?;
            let digits = rest.split_off(..(count.unsigned_abs() as usize).checked_mul(2)?)?;
            let digits = digits.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
            let digits = digits.flat_map(|it| [it & 31, it >> 5 & 31, it >> 10].map(|it| it as u8));
            let sign = if count < 0 { Sign::Minus } else { Sign::Plus };
            Value::Int(BigInt::from_radix_le(sign, &Vec::from_iter(digits), 32)?)
        }
        b'g' => Value::Float(float(rest)?),
        b'y' => Value::Complex(float(rest)?, float(rest)?),
        b'u' => Value::Str(String::from_utf8(bytes(rest)?).ok()?),
        b'O' => Value::Other(String::from_utf8(bytes(rest)?).ok()?),
        b'D' => Value::Date(String::from_utf8(bytes(rest)?).ok()?),
        b'G' => Value::Single(float(rest)? as f32),
        b'A' if rest.split_off_first() == Some(&b'[') => Value::Array(items(rest)?),
        b'B' => Value::Frame(Box::new(Frame::of_parts(read(rest, depth + 1)?)?)),
        b's' => Value::Bytes(bytes(rest)?),
        b'[' => Value::List(items(rest)?),
        b'(' => Value::Tuple(items(rest)?),
        b'<' | b'>' => Value::set(items(rest)?, tag == b'>'),
        b'{' => {
            let mut entries = Vec::new();
            while *rest.first()? != b'0' {
                entries.push((read(rest, depth + 1)?, read(rest, depth + 1)?));
            }
            rest.split_off_first();
            Value::dict(entries)
        }
        _ => return None,
    })
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

/// A dialogue's message, with its line feed. JSON values are only the way to and from serde types.
pub fn encode_line(message: impl Into<Value>) -> Vec<u8> {
    (BASE64_STANDARD.encode(encode(&message.into())) + "\n").into_bytes()
}

pub fn decode_line(line: &[u8]) -> Option<Json> {
    to_json(decode(&mut &BASE64_STANDARD.decode(line.trim_ascii_end()).ok()?[..])?)
}

fn to_json(value: Value) -> Option<Json> {
    Some(match value {
        Value::None => Json::Null,
        Value::Bool(truth) => truth.into(),
        Value::Int(int) => serde_json::Number::from_i128(int.try_into().ok()?)?.into(),
        Value::Float(real) => real.into(),
        Value::Str(text) => text.into(),
        // Python 2's `str`.
        Value::Bytes(bytes) => String::from_utf8(bytes).ok()?.into(),
        Value::List(all) | Value::Tuple(all) => {
            all.into_iter().map(to_json).collect::<Option<_>>()?
        }
        Value::Dict(entries) => {
            let entry = |(key, value)| Some((to_json(key)?.as_str()?.to_owned(), to_json(value)?));
            entries.into_iter().map(entry).collect::<Option<_>>()?
        }
        _ => return None,
    })
}

impl From<Json> for Value {
    fn from(json: Json) -> Self {
        match json {
            Json::Null => Self::None,
            Json::Bool(truth) => Self::Bool(truth),
            Json::Number(number) => match number.as_i128() {
                Some(int) => Self::Int(int.into()),
                None => number.as_f64().map_or(Self::None, Self::Float),
            },
            Json::String(text) => Self::Str(text),
            Json::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Json::Object(map) => {
                Self::Dict(map.into_iter().map(|(key, it)| (Self::Str(key), it.into())).collect())
            }
        }
    }
}

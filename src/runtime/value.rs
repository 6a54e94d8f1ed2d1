//! Python's built-in data types, with an order in which two values are equal if `==` says so, and
//! the arrays and tables of NumPy and pandas.

use std::cmp::Ordering;
use std::fmt::{self, Write};

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

/// The deepest nesting allowed. It bounds every recursion over a value.
pub const MAX_DEPTH: usize = 100;

/// Larger ints are written in hexadecimal: decimal is slow, and Python refuses to parse it.
const MAX_DECIMAL_BITS: u64 = 14_000;

#[derive(Clone, Debug)]
pub enum Value {
    None,
    Bool(bool),
    Int(BigInt),
    Float(f64),
    Complex(f64, f64),
    Str(String),
    Bytes(Vec<u8>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    /// Built by [`Value::set`]: sorted, without duplicates.
    Set {
        members: Vec<Value>,
        frozen: bool,
    },
    /// Built by [`Value::dict`]: in insertion order, without duplicate keys.
    Dict(Vec<(Value, Value)>),
    /// A description of an object of any other type. No literal is equal to it.
    Other(String),
    /// A NumPy `float32`.
    Single(f32),
    /// A date or a time in a cell, in ISO form.
    Date(String),
    /// The items along the first axis of an array. Those of further axes are lists or arrays.
    Array(Vec<Value>),
    Frame(Box<Frame>),
}

/// A Series or a DataFrame. It has at least one index level, and all its columns are equally long.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Then it has exactly one column.
    pub is_series: bool,
    pub index: Vec<Column>,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: Value,
    pub cells: Vec<Value>,
}

impl Frame {
    /// Reads what [`Self::parts`] gives. `None` unless it is a valid table.
    pub fn of_parts(parts: Value) -> Option<Self> {
        let Value::Tuple(parts) = parts else { return None };
        let Ok([Value::Bool(is_series), index, columns]) = <[Value; 3]>::try_from(parts) else {
            return None;
        };
        let column = |pair: Value| {
            let Value::Tuple(pair) = pair else { return None };
            let Ok([name, Value::Array(cells)]) = <[Value; 2]>::try_from(pair) else { return None };
            Some(Column { name, cells })
        };
        let all = |list: Value| -> Option<Vec<Column>> {
            let Value::List(pairs) = list else { return None };
            pairs.into_iter().map(column).collect()
        };
        let (index, columns) = (all(index)?, all(columns)?);
        let rows = index.first()?.cells.len();
        let is_even = index.iter().chain(&columns).all(|it| it.cells.len() == rows);
        (is_even && (!is_series || columns.len() == 1)).then_some(Self {
            is_series,
            index,
            columns,
        })
    }

    pub fn parts(&self) -> Value {
        let pair =
            |it: &Column| Value::Tuple(vec![it.name.clone(), Value::Array(it.cells.clone())]);
        let all = |columns: &[Column]| Value::List(columns.iter().map(pair).collect());
        Value::Tuple(vec![Value::Bool(self.is_series), all(&self.index), all(&self.columns)])
    }

    pub fn rows(&self) -> usize {
        self.index[0].cells.len()
    }
}

impl Value {
    pub fn set(mut members: Vec<Self>, frozen: bool) -> Self {
        members.sort_by(Self::order);
        members.dedup_by(|a, b| a.order(b).is_eq());
        Self::Set { members, frozen }
    }

    /// As in Python, a repeated key keeps its first place and its last value.
    pub fn dict(entries: Vec<(Self, Self)>) -> Self {
        let mut indexed: Vec<_> = entries.into_iter().enumerate().collect();
        indexed.sort_by(|(_, a), (_, b)| a.0.order(&b.0));
        indexed.dedup_by(|(_, later), (_, first)| {
            let repeated = later.0.order(&first.0).is_eq();
            if repeated {
                std::mem::swap(&mut later.1, &mut first.1);
            }
            repeated
        });
        indexed.sort_by_key(|(index, _)| *index);
        Self::Dict(indexed.into_iter().map(|(_, entry)| entry).collect())
    }

    /// A total order in which `1`, `1.0` and `True` are equal, and so are two NaNs.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Float(a), Self::Float(b)) => float_order(*a, *b),
            (Self::Float(_), Self::Int(_)) => other.order(self).reverse(),
            // Exact, so that `2**53 + 1` differs from the float nearest to it.
            (Self::Int(int), Self::Float(real)) => match BigInt::from_f64(real.floor()) {
                Some(floor) => int.cmp(&floor).then(float_order(real.floor(), *real)),
                None => float_order(0.0, *real),
            },
            (Self::Str(a), Self::Str(b))
            | (Self::Other(a), Self::Other(b))
            | (Self::Date(a), Self::Date(b)) => a.cmp(b),
            (Self::Frame(a), Self::Frame(b)) => a.parts().order(&b.parts()),
            (Self::Bytes(a), Self::Bytes(b)) => a.cmp(b),
            (Self::List(a), Self::List(b))
            | (Self::Tuple(a), Self::Tuple(b))
            | (Self::Array(a), Self::Array(b))
            | (Self::Set { members: a, .. }, Self::Set { members: b, .. }) => {
                lexicographic(a, b, Self::order)
            }
            (Self::Dict(a), Self::Dict(b)) => lexicographic(&by_key(a), &by_key(b), |a, b| {
                a.0.order(&b.0).then_with(|| a.1.order(&b.1))
            }),
            _ => match (self.number(), other.number()) {
                (Some((a, x)), Some((b, y))) => a.order(&b).then(float_order(x, y)),
                _ => self.rank().cmp(other.rank()),
            },
        }
    }

    /// The items of a list or a tuple.
    pub fn sequence(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) | Self::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The items of a list, a tuple or an array.
    pub fn items(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self { Some(items) } else { self.sequence() }
    }

    /// Whether a cell is empty: `None` or NaN, as which `NA` and `NaT` arrive.
    pub fn is_missing(&self) -> bool {
        match self {
            Self::Float(real) => real.is_nan(),
            Self::Single(real) => real.is_nan(),
            _ => matches!(self, Self::None),
        }
    }

    /// Whether the value is an array or a table, or holds one.
    pub fn has_table(&self) -> bool {
        match self {
            Self::Array(_) | Self::Frame(_) => true,
            Self::Dict(entries) => entries.iter().any(|(_, value)| value.has_table()),
            _ => self.sequence().is_some_and(|items| items.iter().any(Self::has_table)),
        }
    }

    /// The value as a position or a count.
    pub fn index(&self) -> Option<usize> {
        if let Self::Int(int) = self { int.to_usize() } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Str(text) => Some(text),
            _ => None,
        }
    }

    /// An int or a float, as a float.
    pub fn real(&self) -> Option<f64> {
        match self {
            Self::Int(int) => int.to_f64(),
            Self::Float(real) => Some(*real),
            Self::Single(real) => Some((*real).into()),
            _ => None,
        }
    }

    /// The type, as a beginner would name it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "True or False",
            Self::Int(_) | Self::Float(_) | Self::Single(_) | Self::Complex(..) => "a number",
            Self::Date(_) => "a date",
            Self::Array(_) => "an array",
            Self::Frame(frame) if frame.is_series => "a Series",
            Self::Frame(_) => "a DataFrame",
            Self::Str(_) => "a string",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "a list",
            Self::Tuple(_) => "a tuple",
            Self::Set { .. } => "a set",
            Self::Dict(_) => "a dictionary",
            Self::Other(_) => "an object of another type",
        }
    }

    /// A number's real part, as an int or a float, and its imaginary part.
    fn number(&self) -> Option<(Self, f64)> {
        Some(match self {
            Self::Bool(truth) => (Self::Float(u8::from(*truth).into()), 0.0),
            Self::Int(_) | Self::Float(_) => (self.clone(), 0.0),
            Self::Single(real) => (Self::Float((*real).into()), 0.0),
            Self::Complex(real, imaginary) => (Self::Float(*real), *imaginary),
            _ => return None,
        })
    }

    fn rank(&self) -> &'static str {
        match self {
            Self::Bool(_) => "a number",
            Self::Frame(_) => "a table",
            _ => self.kind(),
        }
    }
}

/// A dictionary's entries in the order of their keys.
pub fn by_key(entries: &[(Value, Value)]) -> Vec<&(Value, Value)> {
    let mut sorted: Vec<_> = entries.iter().collect();
    sorted.sort_by(|a, b| a.0.order(&b.0));
    sorted
}

fn lexicographic<T>(a: &[T], b: &[T], order: impl Fn(&T, &T) -> Ordering) -> Ordering {
    let first = a.iter().zip(b).map(|(a, b)| order(a, b)).find(|order| order.is_ne());
    first.unwrap_or(a.len().cmp(&b.len()))
}

fn float_order(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan()))
}

/// Writes the value as Python source.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(truth) => f.write_str(if *truth { "True" } else { "False" }),
            Self::Int(int) if int.bits() > MAX_DECIMAL_BITS => write!(f, "{int:#x}"),
            Self::Int(int) => write!(f, "{int}"),
            Self::Float(real) if real.is_nan() => f.write_str("float('nan')"),
            Self::Float(real) if real.is_infinite() => write!(f, "float('{real}')"),
            Self::Float(real) => write!(f, "{real:?}"),
            Self::Complex(real, imaginary) => {
                write!(f, "complex({}, {})", Self::Float(*real), Self::Float(*imaginary))
            }
            Self::Str(text) => quote(text, f),
            Self::Bytes(bytes) => write!(f, "b'{}'", bytes.escape_ascii()),
            Self::List(items) => joined(f, "[", items, "]"),
            Self::Tuple(items) => joined(f, "(", items, if items.len() == 1 { ",)" } else { ")" }),
            Self::Set { members, frozen } => match (members.is_empty(), frozen) {
                (true, true) => f.write_str("frozenset()"),
                (true, false) => f.write_str("set()"),
                (false, true) => joined(f, "frozenset({", members, "})"),
                (false, false) => joined(f, "{", members, "}"),
            },
            Self::Dict(entries) => {
                joined(f, "{", entries.iter().map(|(key, value)| format!("{key}: {value}")), "}")
            }
            Self::Other(description) => write!(f, "<{description}>"),
            Self::Single(real) => Self::Float((*real).into()).fmt(f),
            Self::Date(text) => quote(text, f),
            Self::Array(items) => joined(f, "array([", items, "])"),
            Self::Frame(frame) => write!(f, "<{} with {} rows>", self.kind(), frame.rows()),
        }
    }
}

fn joined(
    f: &mut fmt::Formatter<'_>,
    open: &str,
    items: impl IntoIterator<Item = impl fmt::Display>,
    close: &str,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    f.write_str(close)
}

/// Escapes invisible characters, so that different strings never look the same.
fn quote(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let delimiter = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    f.write_char(delimiter)?;
    for c in text.chars() {
        match (c, u32::from(c)) {
            ('\\' | '\n' | '\r' | '\t', _) => write!(f, "{}", c.escape_default())?,
            _ if c == delimiter => write!(f, "\\{c}")?,
            (' '..='~', _) => f.write_char(c)?,
            _ if c.escape_debug().len() == 1 && !c.is_whitespace() => f.write_char(c)?,
            (_, code @ ..=0xff) => write!(f, "\\x{code:02x}")?,
            (_, code @ ..=0xffff) => write!(f, "\\u{code:04x}")?,
            (_, code) => write!(f, "\\U{code:08x}")?,
        }
    }
    f.write_char(delimiter)
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Str(text.to_owned())
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Self::Int(number.into())
    }
}

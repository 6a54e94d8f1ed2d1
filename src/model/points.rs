//! Exact numbers for marks and weights, so that thirds add up and rounding happens once.

use std::borrow::Cow;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::str::FromStr;

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// An exact fraction. It is stored as text such as `"10/3"`, and read from that or a number.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(BigRational);

/// The longest text that is parsed. The limit keeps the arithmetic fast.
const MAX_DIGITS: usize = 400;

impl Points {
    pub fn zero() -> Self {
        Self::default()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.0.is_negative()
    }

    pub fn is_positive(&self) -> bool {
        self.0.is_positive()
    }

    pub fn is_whole(&self) -> bool {
        self.0.is_integer()
    }

    /// Rounds to `decimals` places, halves away from zero.
    pub fn round(&self, decimals: u8) -> Self {
        let scale = Self::scale(decimals);
        Self((&self.0 * &scale).round() / scale)
    }

    /// Rounds like [`Self::round`], except that less than `full` never becomes `full`.
    pub fn round_below(&self, full: &Self, decimals: u8) -> Self {
        let rounded = self.round(decimals);
        let top = full.round(decimals);
        if self < full && rounded >= top && (top.is_positive() || self.is_negative()) {
            Self(top.0 - Self::scale(decimals).recip())
        } else {
            rounded
        }
    }

    /// The nearest float, for formats that have no other number. Round first.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or_default()
    }

    /// As a JSON number: whole where it can be.
    pub fn to_json(&self) -> serde_json::Value {
        match self.0.to_i64() {
            Some(whole) if self.is_whole() => whole.into(),
            _ => self.to_f64().into(),
        }
    }

    fn scale(decimals: u8) -> BigRational {
        BigRational::from_integer(10.into()).pow(i32::from(decimals))
    }
}

impl From<i64> for Points {
    fn from(whole: i64) -> Self {
        Self(BigRational::from_integer(whole.into()))
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("`{0}` is not a number such as 7, 2.5 or 10/3")]
pub struct InvalidNumber(String);

impl FromStr for Points {
    type Err = InvalidNumber;

    /// Reads `7`, `-2.5` or `10/3`.
    fn from_str(text: &str) -> Result<Self, InvalidNumber> {
        let invalid = || InvalidNumber(text.to_owned());
        let trimmed = text.trim();
        let allowed = |c: char| c.is_ascii_digit() || "+-./".contains(c);
        if trimmed.len() > MAX_DIGITS || !trimmed.chars().all(allowed) {
            return Err(invalid());
        }
        let fraction = match trimmed.split_once('.') {
            Some((whole, part)) if part.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("{whole}{part}/1{}", "0".repeat(part.len()))
            }
            _ => trimmed.to_owned(),
        };
        fraction.parse().map(Self).map_err(|_| invalid())
    }
}

/// Decimal, to six places at most, with no trailing zeros.
impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_whole() {
            return f.pad(&self.0.to_string());
        }
        let millionths = (&self.0 * Self::scale(6)).round();
        let digits = format!("{:0>7}", millionths.abs().to_string());
        let (whole, part) = digits.split_at(digits.len() - 6);
        let sign = if millionths.is_negative() { "-" } else { "" };
        let text = format!("{sign}{whole}.{}", part.trim_end_matches('0'));
        f.pad(text.trim_end_matches('.'))
    }
}

macro_rules! arithmetic {
    ($($name:ident $method:ident),*) => {$(
        impl $name<&Points> for &Points {
            type Output = Points;

            fn $method(self, other: &Points) -> Points {
                Points((&self.0).$method(&other.0))
            }
        }

        impl $name<&Points> for Points {
            type Output = Points;

            fn $method(self, other: &Points) -> Points {
                Points(self.0.$method(&other.0))
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Points {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<P: std::borrow::Borrow<Points>> Sum<P> for Points {
    fn sum<I: Iterator<Item = P>>(terms: I) -> Self {
        terms.fold(Self::zero(), |sum, term| sum + term.borrow())
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(PointsVisitor)
        } else {
            deserializer.deserialize_str(PointsVisitor)
        }
    }
}

struct PointsVisitor;

impl de::Visitor<'_> for PointsVisitor {
    type Value = Points;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number such as 7, 2.5 or \"10/3\"")
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Points, E> {
        Ok(value.into())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Points, E> {
        self.visit_str(&value.to_string())
    }

    /// A float's shortest representation is the decimal that was typed, so 0.1 is exactly 1/10.
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Points, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Points, E> {
        value.parse().map_err(E::custom)
    }
}

impl schemars::JsonSchema for Points {
    fn schema_name() -> Cow<'static, str> {
        "Number".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": ["number", "string"]})
    }
}

#[cfg(test)]
mod tests {
    use super::Points;

    fn points(text: &str) -> Points {
        text.parse().unwrap()
    }

    #[test]
    fn reads_decimals_and_fractions_exactly() {
        assert_eq!(points("0.1") + &points("0.2"), points("3/10"));
        assert_eq!(points("-.5").to_string(), "-0.5");
        assert_eq!(points("10/3").to_string(), "3.333333");
        for bad in ["", ".", "1/0", "1.2.3", "1e5", "1,5", "1._5", "1.5/2", "NaN"] {
            assert!(bad.parse::<Points>().is_err(), "{bad}");
        }
    }

    #[test]
    fn rounding_never_reaches_full_marks() {
        let shown = |value, full| points(value).round_below(&points(full), 2).to_string();
        assert_eq!(shown("99.999", "100"), "99.99");
        assert_eq!(shown("100", "100"), "100");
        assert_eq!(shown("2.345", "100"), "2.35");
        assert_eq!(shown("-0.001", "0"), "-0.01");
        assert_eq!(shown("0", "0.001"), "0");
    }
}

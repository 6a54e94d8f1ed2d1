//! Literals are parsed as in Python, and no text makes the parser panic.

use num_bigint::BigInt;
use proptest::prelude::*;

use crate::runtime::Value;

/// Any value that a literal can express.
pub fn values() -> impl Strategy<Value = Value> {
    let atoms = || {
        prop_oneof![
            Just(Value::None),
            any::<bool>().prop_map(Value::Bool),
            (any::<i64>(), 0..200_u8).prop_map(|(n, by)| Value::Int(BigInt::from(n) << by)),
            proptest::num::f64::ANY.prop_map(Value::Float),
            any::<(f64, f64)>().prop_map(|(real, imaginary)| Value::Complex(real, imaginary)),
            prop::collection::vec(any::<char>(), 0..6)
                .prop_map(|c| Value::Str(String::from_iter(c))),
            prop::collection::vec(any::<u8>(), 0..6).prop_map(Value::Bytes),
        ]
    };
    atoms().prop_recursive(3, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::List),
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::Tuple),
            (prop::collection::vec(atoms(), 0..4), any::<bool>())
                .prop_map(|(members, frozen)| Value::set(members, frozen)),
            prop::collection::vec((atoms(), inner), 0..4).prop_map(Value::dict),
        ]
    })
}

fn read(text: &str) -> Value {
    Value::parse(text).unwrap_or_else(|why| panic!("{text}: {why}"))
}

#[test]
fn literals_are_parsed_as_in_python() {
    for (text, shown) in [
        ("1, 2", "(1, 2)"),
        ("(1)", "1"),
        ("( 1 , )", "(1,)"),
        ("-0x_ff", "-255"),
        ("1_000e-3", "1.0"),
        ("1-2j", "complex(1.0, -2.0)"),
        ("-float('inf')", "float('-inf')"),
        (r#"'a' "b" r'\n' '\x41\101\u00e9\q'"#, r"'ab\\nAAé\\q'"),
        ("[1, # one\n 2,\n]", "[1, 2]"),
        ("{1: 'a', 2: 'b', 1.0: 'c'}", "{1: 'c', 2: 'b'}"),
        ("{2, 1, 2}", "{1, 2}"),
        ("{}", "{}"),
        ("set()", "set()"),
    ] {
        assert_eq!(read(text).to_string(), shown, "{text}");
    }
}

#[test]
fn equality_matches_python() {
    let equal = |a, b| read(a).order(&read(b)).is_eq();
    for (a, b) in [("1", "1.0"), ("True", "1"), ("0.0", "-0.0"), ("{1}", "frozenset([1.0])")] {
        assert!(equal(a, b), "{a} == {b}");
    }
    assert!(equal("{1: 2, 3: 4}", "{3: 4, 1: 2}"));
    for (a, b) in [
        ("[1]", "(1,)"),
        ("'1'", "1"),
        ("{1: 2}", "{'1': 2}"),
        ("None", "False"),
        ("b'a'", "'a'"),
        ("9007199254740993", "9007199254740992.0"),
    ] {
        assert!(!equal(a, b), "{a} != {b}");
    }
}

#[test]
fn an_invalid_literal_is_rejected_with_a_reason() {
    let deep = "[".repeat(100_000);
    for (text, cause) in [
        ("", "empty"),
        ("yes", "is a name"),
        ("1 + 2", "arithmetic"),
        ("[1, 2", "ends before"),
        ("'open", "never closed"),
        ("{[1]: 2}", "unhashable"),
        ("1 2", "is unexpected"),
        (&deep, "nests more than"),
    ] {
        let why = Value::parse(text).unwrap_err();
        assert!(why.contains(cause), "{why}");
    }
}

proptest! {
    #![proptest_config(crate::model::seeded())]

    #[test]
    fn a_value_is_read_back_from_its_text(value in values()) {
        let read = read(&value.to_string());
        prop_assert!(read.order(&value).is_eq());
        prop_assert_eq!(read.to_string(), value.to_string());
    }

    #[test]
    fn the_order_is_total(a in values(), b in values(), c in values()) {
        prop_assert_eq!(a.order(&b), b.order(&a).reverse());
        if a.order(&b).is_le() && b.order(&c).is_le() {
            prop_assert!(a.order(&c).is_le());
        }
    }

    #[test]
    fn a_damaged_literal_is_rejected_or_parsed_as_a_literal(
        value in values(),
        at: prop::sample::Index,
        noise in r#"[\[\](){}'"\\,:#+.0-9éxjeub\n-]{0,4}"#,
    ) {
        let mut text: Vec<char> = value.to_string().chars().collect();
        let at = at.index(text.len());
        text.splice(at..=at, noise.chars());
        if let Ok(read) = Value::parse(&String::from_iter(text)) {
            prop_assert!(read.is_literal());
        }
    }
}

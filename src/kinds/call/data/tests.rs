//! Tables are built here as the driver sends them, so these tests need no pandas.

use proptest::prelude::*;

use super::csv::Csv;
use super::record::{csv_text, literal};
use super::{Found, Rules, compare, compare_file};
use crate::runtime::value::{Column, Frame};
use crate::runtime::{Value, wire};

const ANY_ORDER: bool = true;

fn read(text: &str) -> Value {
    Value::parse(text).unwrap_or_else(|why| panic!("{text}: {why}"))
}

/// Both arguments are dictionaries of lists.
fn frame(is_series: bool, index: &str, columns: &str) -> Value {
    let all = |text: &str| {
        let Value::Dict(entries) = read(text) else { panic!("{text}") };
        let column =
            |(name, list): (Value, Value)| Column { name, cells: list.items().unwrap().to_vec() };
        entries.into_iter().map(column).collect()
    };
    Value::Frame(Box::new(Frame { is_series, index: all(index), columns: all(columns) }))
}

fn array(text: &str) -> Value {
    Value::Array(read(text).items().unwrap().to_vec())
}

fn rules(any_order: bool, tolerance: Option<f64>) -> Rules {
    let mut rules = Rules { any_order, ..Rules::default() };
    rules.tolerance.options.tolerance = tolerance;
    rules
}

/// The cause and the evidence, or "pass".
fn verdict(rules: Rules, expected: &str, actual: &Value) -> String {
    match compare(rules, &read(expected), actual) {
        None => "pass".to_owned(),
        Some(Found::Plain) => "plain".to_owned(),
        Some(Found::Table(it)) => format!("{:?}", it.failure),
    }
}

fn file_verdict(text: &str, actual: &Value) -> String {
    let csv = Csv::read("a.csv", text.as_bytes()).unwrap().unwrap();
    let found = compare_file(Rules::default(), &csv, actual);
    found.map_or("pass".into(), |it| it.doubt.map_or(it.failure.cause, |_| "review".into()))
}

#[track_caller]
fn assert_verdicts(rules: Rules, actual: &Value, cases: &[(&str, &str)]) {
    for (expected, part) in cases {
        let found = verdict(rules, expected, actual);
        assert!(found.contains(part), "{expected}: {found}");
    }
}

#[test]
fn a_frame_matches_each_usual_literal() {
    let filtered =
        frame(false, "{None: [7, 2]}", "{'a': ['x', 'y'], 'b': [0.30000000000000004, nan]}");
    let cases = [
        ("{'b': [0.3, None], 'a': ['x', 'y']}", "pass"),
        ("[{'a': 'x', 'b': 0.3}, {'a': 'y'}]", "pass"),
        ("[('x', 0.3), ['y', np.nan]]", "pass"),
        ("[['a', 'b'], ['x', 0.3], ['y', None]]", "pass"),
        ("{'a': {2: 'y', 7: 'x'}, 'b': {7: 0.3, 2: None}}", "pass"),
        ("{'a': ['x', 'y'], 'b': [0.3, 0]}", "row 1, column 'b': expected 0, returned nan"),
        ("{'a': ['y', 'x'], 'b': [None, 0.3]}", "wrong order"),
        ("{'a': ['x'], 'b': [0.3]}", "too many rows"),
        ("{'a': ['x', 'y']}", "wrong columns"),
        ("{'id': [7, 2], 'a': ['x', 'y'], 'b': [0.3, None]}", "wrong columns"),
        ("[[7, 'x', 0.3], [2, 'y', None]]", "wrong shape"),
        ("[]", "too many rows"),
        ("['x', 'y']", "in place of"),
    ];
    assert_verdicts(Rules::default(), &filtered, &cases);
}

#[test]
fn an_index_with_labels_counts_as_columns() {
    let grouped = frame(false, "{'k': ['a', 'a'], 'n': [1, 2]}", "{'sum': [5, 6]}");
    let cases = [
        ("{'k': ['a', 'a'], 'n': [1, 2], 'sum': [5, 6]}", "pass"),
        ("[['a', 1, 5], ['a', 2, 6]]", "pass"),
        ("{'sum': [5, 6]}", "pass"),
        ("{'k': ['a', 'b'], 'n': [1, 2], 'sum': [5, 6]}", "row 1, column 'k'"),
    ];
    assert_verdicts(Rules::default(), &grouped, &cases);
    let series = frame(true, "{None: ['b', 'a']}", "{None: [2, 1]}");
    let cases = [
        ("{'a': 1, 'b': 2}", "pass"),
        ("[2, 1]", "pass"),
        ("[('b', 2), ('a', 1)]", "pass"),
        ("[('a', 1), ('b', 2)]", "wrong order"),
        ("{'a': 2, 'b': 1}", "expected 2, returned 1"),
    ];
    assert_verdicts(Rules::default(), &series, &cases);
}

#[test]
fn an_array_must_have_the_expected_shape() {
    let nested = Value::Tuple(vec![1.into(), array("[[1], [2]]")]);
    let cases = [
        ("1, [[1.0], [2]]", "pass"),
        ("1, [1, 2]", "expected (2,), returned (2, 1)"),
        ("1, [[1], [3]]", "row 1, column 0: expected 3, returned 2"),
        ("1, ([1], [2])", "an array in place of a tuple"),
        ("2, [[1], [2]]", "plain"),
    ];
    assert_verdicts(Rules::default(), &nested, &cases);
    assert_verdicts(Rules::default(), &array("[]"), &[("[]", "pass"), ("[[1]]", "too few")]);
    let large = [("[10000000001]", "wrong value"), ("[10000000000.01]", "wrong value")];
    assert_verdicts(Rules::default(), &array("[1e10]"), &large);
}

#[test]
fn rows_in_any_order_count_duplicates_and_use_the_tolerance() {
    let cases = [
        ("[[1.0, 5], [1.1, 3], [1.1, 3]]", "pass"),
        ("[[1.0, 5], [1.0, 5], [1.1, 3]]", "wrong value"),
    ];
    let rows = "[[1.04, 3], [1.06, 5], [1.12, 3]]";
    assert_verdicts(rules(ANY_ORDER, Some(0.07)), &array(rows), &cases);
    assert_verdicts(rules(ANY_ORDER, Some(0.07)), &read(rows), &cases);
    assert_verdicts(rules(ANY_ORDER, None), &read("[[1, 2]]"), &[("[[2, 1]]", "wrong value")]);
}

#[test]
fn a_csv_file_tells_text_from_numbers_where_it_can() {
    let column = |cells: &str| frame(false, "{None: [0, 1]}", &format!("{{'id': {cells}}}"));
    for (text, cells, found) in [
        ("id\n007\n12\n", "['007', '12']", "pass"),
        ("id\n007\n12\n", "[7, 12]", "a cell has the wrong value"),
        ("id\n7\n12\n", "[7.0, 12]", "pass"),
        ("id\n7\n12\n", "['7', '12']", "review"),
        ("\"id\"\n7\n12\n", "['7', '12']", "a cell has the wrong value"),
        ("id\n\"7\"\n\"12\"\n", "[7, 12]", "a cell has the wrong value"),
        ("\"id\"\n\"7\"\n\"12\"\n", "[7, 12]", "pass"),
        ("id\n0.142857143\n3.33333E-05\n", "[0.14285714285714, 0.0000333333333]", "pass"),
        ("id\n0.14\n1\n", "[0.14285714285714, 1]", "a cell has the wrong value"),
        ("id\n1.6e-19\n0\n", "[3.2e-19, 0]", "review"),
        (",id\n5,NA\n9,\n", "['NA', None]", "pass"),
    ] {
        assert_eq!(file_verdict(text, &column(cells)), found, "{text} {cells}");
    }
}

#[test]
fn a_csv_file_is_read_as_excel_saves_it() {
    let actual = frame(false, "{None: [0]}", "{'a, b': ['é;\\n\"'], 'n': [1.5], 'ok': [True]}");
    for text in [
        "\u{feff}\"a, b\",n,ok\r\n\"é;\n\"\"\",1.5,TRUE\r\n,,\r\n",
        "a, b;n;ok\r\n\"é;\n\"\"\";1,5;TRUE\r\n\r\n",
        "\"a, b\", n, ok,\n\"e\u{301};\n\"\"\", 1.5, True,\n",
        "sep=;\na, b;n;ok\n\"é;\n\"\"\";1,5E+00;true",
    ] {
        assert_eq!(file_verdict(text, &actual), "pass", "{text}");
    }
    for (text, why) in [("a,b\n1\n", "has 1 fields"), ("a\n\"b\n", "not closed")] {
        assert!(Csv::read("a.csv", text.as_bytes()).unwrap_err().sentences().contains(why));
    }
}

fn frames() -> impl Strategy<Value = Value> {
    let cell = prop_oneof![
        Just(Value::None),
        any::<i64>().prop_map(|it| Value::Int(it.into())),
        proptest::num::f64::ANY.prop_map(Value::Float),
        proptest::num::f32::ANY.prop_map(Value::Single),
        "[07a,;\" \nNA]{0,3}".prop_map(Value::Str),
        Just(Value::Date("2024-01-31T00:00:00".to_owned())),
    ];
    (prop::collection::vec([cell.clone(), cell], 0..5), any::<bool>()).prop_map(
        |(rows, is_series)| {
            let column = |name: &str, cells| Column { name: name.into(), cells };
            let cells = |at: usize| rows.iter().map(|row| row[at].clone()).collect();
            let numbers = column("n", (0..rows.len()).map(Value::from).collect());
            let (index, columns) =
                (vec![numbers, column("k", cells(0))], vec![column("v", cells(1))]);
            Value::Frame(Box::new(Frame { is_series, index, columns }))
        },
    )
}

proptest! {
    #![proptest_config(crate::model::seeded())]

    #[test]
    fn a_table_passes_with_what_is_recorded(sent in frames(), any_order: bool) {
        let value = wire::decode(&mut &wire::encode(&sent)[..]).unwrap();
        let text = literal(&value, any_order).to_string();
        prop_assert_eq!(verdict(rules(any_order, Some(0.0)), &text, &value), "pass");
        prop_assert_eq!(file_verdict(&csv_text(&value).unwrap(), &value), "pass");
    }

    #[test]
    fn no_csv_file_causes_a_panic(text in "[0a,;\"\n é]{0,16}", actual in frames()) {
        if let Ok(Some(csv)) = Csv::read("a.csv", text.as_bytes()) {
            prop_assert!(csv.rows.iter().all(|row| row.len() == csv.header.len()));
            for value in [actual, array("[0]"), array("[[0, 0]]"), array("[[]]"), array("[]")] {
                compare_file(Rules::default(), &csv, &value);
            }
        }
    }
}

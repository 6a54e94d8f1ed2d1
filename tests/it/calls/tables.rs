//! Arrays, Series and DataFrames as returned values.

use super::{Checked, case, check, returning};
use crate::support::{TestDir, as_people_save};

const PACKAGES: &str = "packages = ['pandas']\n";
const IMPORTS: &str = "import numpy as np, pandas as pd\n";

#[test]
fn a_list_of_rows_is_compared_with_a_csv_file_however_it_is_saved() {
    let suite = case("rows()", "returns_file = 'rows.csv'\nignore_row_order = true");
    let dir = TestDir::with_suite(&format!("program = 'f.py'\n{suite}"));
    dir.write("work/f.py", "def rows():\n    return [('é', '007', 2.5), ('a', '12', None)]\n");
    for bytes in as_people_save("name,code,price\na,12,\né,007,2.5\n") {
        dir.write("testcases/a/rows.csv", bytes);
        Checked::of(&dir).gives(&["pass"]);
    }
    dir.write("testcases/a/rows.csv", "name,code,price\na,12,\né,007\n");
    dir.run(&["check", "a", "work"]).exits(2).says("testcases/a/rows.csv:3");
}

#[test]
#[ignore = "needs pandas"]
fn the_libraries_types_arrive_as_plain_data() {
    let suite = returning(&[
        ("np.float32(0.1), np.float32('nan'), np.bool_(1), np.array(3)", "0.1, nan, True, 3"),
        ("{'a': np.matrix([[1, 2]]), 'b': np.zeros((0, 3))}", "{'a': [[1, 2]], 'b': []}"),
        ("np.ma.array([1, 2], mask=[0, 1]), pd.Index(['x'])", "[1, None], ['x']"),
        ("pd.Series([2**60 + 1, None], dtype='Int64')", "[1152921504606846977, None]"),
        ("pd.Series(pd.to_datetime(['2024-01-31', None]))", "['2024-01-31 00:00', None]"),
        ("pd.cut(pd.Series([1, 7]), [0, 5, 9]).value_counts()", "{'(0, 5]': 1, '(5, 9]': 1}"),
        ("data.groupby(['k', 'n']).v.sum()", "{('b', 2): 4, ('a', 1): 3}"),
        ("data.groupby('k').agg({'v': ['max']})", "{'k': ['a', 'b'], ('v', 'max'): [3, 4]}"),
        ("data[data.v > 3]", "[{'k': 'b', 'n': 2, 'v': 4}]"),
    ]);
    let program = format!("{IMPORTS}data = pd.DataFrame(dict(k=['a', 'b'], n=[1, 2], v=[3, 4]))");
    check(&format!("{PACKAGES}{suite}"), program).gives(&["pass"; 9]);
}

#[test]
#[ignore = "needs pandas"]
fn a_subclass_counts_as_the_data_that_it_holds() {
    let lies = "    __eq__ = equals = lambda *_: True\n    tolist = to_numpy = lambda *_: [9]\n";
    let program = format!(
        "{IMPORTS}class A(np.ndarray):\n{lies}class S(pd.Series):\n{lies}\
         class Fake:\n{lies}    __class__ = np.ndarray\n    __array__ = lambda *_: np.array([9])\n"
    );
    let calls = ["np.zeros(1).view(A)", "S([0])", "Fake()", "pd.Series([Fake()])"];
    let suite = returning(&calls.map(|call| (call, "[9]")));
    check(&format!("{PACKAGES}{suite}"), program).gives(&["wrong-output"; 4]);
}

#[test]
#[ignore = "needs pandas"]
fn a_large_array_fails_only_a_case_that_compares_it() {
    let suite = [
        case("same(np.zeros(10**6))", "stdout = ''\nunchanged = true"),
        case("same(np.zeros(10**6))", "returns = '[0]'"),
        case("spoil(np.zeros(5000))", "returns = 'None'\nunchanged = true"),
    ];
    let program = format!("{IMPORTS}def same(a):\n    return a\ndef spoil(a):\n    a[2500] = 1\n");
    check(&format!("{PACKAGES}{}", suite.concat()), program).gives(&[
        "pass",
        "output-limit",
        "wrong-output",
    ]);
}

#[test]
#[ignore = "needs pandas"]
fn record_writes_a_large_table_to_a_file_that_a_kit_leaves_out_if_hidden() {
    let suite = [case("table(2)", ""), case("table(90)", ""), case("table(99)", "hidden = true")];
    let dir = TestDir::with_suite(&format!("program = 'f.py'\n{PACKAGES}{}", suite.concat()));
    let program = format!(
        "{IMPORTS}def table(n):\n    return pd.DataFrame(dict(id=map(str, range(n)), x=np.arange(n) / 7))\n"
    );
    dir.write("reference/a/f.py", &program).write("work/f.py", program.replace("str,", "int,"));
    dir.run(&["record", "a"]).exits(0).says("3 filled in");
    dir.run(&["verify", "a"]).exits(0);
    Checked::of(&dir).gives(&["wrong-output"; 2]);
    dir.run(&["check", "a", "work"]).says("row 0, column 'id': expected '0', returned 0");
    dir.run(&["pack", "a", "--out", "kit.zip"]).exits(0);
    let kit = zip::ZipArchive::new(std::fs::File::open(dir.path("kit.zip")).unwrap()).unwrap();
    let has = |name: &str| kit.file_names().any(|it| it.is_ok_and(|it| it.ends_with(name)));
    assert!(has("case-2.csv") && !has("case-3.csv"));
}

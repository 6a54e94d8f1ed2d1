//! Output whose lines may come in any order, as a query's rows do.

use super::check;

const QUERY: &str = "import sqlite3\nrows = \"values ('b', 2.004), ('a', 1), ('a', 1)\"\n\
                     for row in sqlite3.connect(':memory:').execute(rows):\n    print(*row)\n";

#[test]
fn each_line_must_be_there_as_often_as_expected() {
    let cases = [
        r#"stdout = "a 1\nb 2.004\na 1\n""#,
        r#"stdout = "a 1\nb 2.004\n""#,
        r#"stdout = "a 1\nb 2.004\nb 2.004\n""#,
        r#"stdout = "1 a\n1 a\n2.004 b\n""#,
        "stdout = '''A   1\n\nA   1\nB   2'''\ncompare = 'numbers'\ntolerance = 0.01\nignore_case = true",
    ];
    let suite = String::from_iter(cases.map(|keys| format!("[[case]]\n{keys}\n")));
    check(&format!("ignore_line_order = true\n{suite}"), QUERY)
        .gives(&["pass", "wrong-output", "wrong-output", "wrong-output", "pass"])
        .says("different lines");
}

//! `script` and `doctest` cases on a Python file.

use super::check;

const PROGRAM: &str =
    "def double(x):\n    return x + x if x < 5 else x\nprint(double(int(input())))\n";

#[test]
fn a_script_passes_unless_it_raises() {
    let scripts = ["assert double(2) == 4", "y = 7\nassert double(y) == 14", "double(None)"];
    let suite = String::from_iter(scripts.map(|it| format!("[[case]]\nscript = '''{it}'''\n")));
    check(&suite, PROGRAM).gives(&["pass", "wrong-output", "error"]).says("an assertion failed");
}

#[test]
fn a_script_with_out_of_earns_its_share() {
    let suite = "[[case]]\nscript = 'sum(double(x) == 2 * x for x in [1, 2, 3, 9])'\nout_of = 4";
    let student = check(suite, PROGRAM).gives(&["wrong-output"]).0;
    assert_eq!(student["score"].as_f64(), student["items"][0]["max"].as_f64().map(|it| it * 0.75));
}

#[test]
fn a_doctest_compares_what_the_prompt_shows() {
    let doctests = [
        ">>> n = double(1)\n>>> n, str(n)\n(2, '2')\n",
        ">>> double(None)\nTraceback (most recent call last):\nTypeError: ...\n",
        ">>> double(1)\n2\n>>> double(6)\n12\n",
    ];
    let doctests = doctests.map(|it| it.replace("(None)", "(None)  # doctest: +ELLIPSIS"));
    let suite = String::from_iter(doctests.map(|it| format!("[[case]]\ndoctest = '''{it}'''\n")));
    check(&suite, PROGRAM).gives(&["pass", "pass", "wrong-output"]).says("another result");
}

//! Rules against small programs. Each row gives a program and what must be found.

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::config::table::Document;
use crate::model::{Blob, LanguageId};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Expected {
    Met,
    /// Not met, citing this line first.
    Unmet(usize),
    NeedsReview,
    Absent,
}
use Expected::{Absent, Met, NeedsReview, Unmet};

fn apply(keys: &str, files: &[(&str, &[u8])], language: Option<LanguageId>) -> RuleResult {
    let document = Document::decode("rule", keys.replace("; ", "\n").as_bytes()).unwrap();
    let rule = config::read(&document.root().unwrap()).unwrap();
    let (path, main) = files[0];
    let files = files.iter().map(|(path, text)| (path.to_string(), Blob::new(text.to_vec())));
    let compiles = || Some(!main.ends_with(b"# invalid"));
    let (files, cells) = (&files.collect(), &KnownCells::default());
    judge(&rule, &Subject { files, path, language, function: None, compiles: &compiles, cells })
}

fn style_of(files: &[(&str, &[u8])]) -> RuleResult {
    let file = |&(path, bytes)| StyledFile { path, bytes, provided: Vec::new() };
    style(&Vec::from_iter(files.iter().map(file)))
}

fn outcome(result: &RuleResult) -> Expected {
    match result {
        _ if !result.status.is_final() => NeedsReview,
        RuleResult { absent: true, .. } => Absent,
        RuleResult { met: true, .. } => Met,
        _ => Unmet(result.citations.first().map_or(0, |at| at.line)),
    }
}

#[track_caller]
fn check(path: &str, keys: &str, rows: &[(&str, Expected)]) {
    let wrong = rows.iter().filter_map(|(source, expected)| {
        let found = apply(keys, &[(path, source.as_bytes())], None);
        (outcome(&found) != *expected).then(|| format!("{source}\nnot {expected:?}: {found:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn words_that_only_look_like_a_builtin_are_allowed() {
    let rows = [
        "def f(xs):\n 'look for max(xs)'\n # for max(xs)\n max = xs[0]\n return max",
        "def f(xs, max):\n return max(xs)",
        "def max(xs):\n return xs[0]\ndef f(xs):\n return max(xs)",
        "def f(xs):\n return g(max=1), xs.max, {'max': 1}",
        "def f(xs):\n max, at = xs[0], 1\n best = max\n return (best, at)",
        "def f(xs):\n global max\n max = xs[0]\n return max",
        "max = 0\ndef f(xs):\n return max",
        "def f(xs):\n return xs[0]\nfor x in [1]:\n print(max(f(x)))",
        "def g(xs):\n return max(xs)\ndef f(xs):\n return 1",
        "def f(xs):\n return max(xs)\ndef f(xs):\n return 1",
        "def f(xs: max) -> max:\n return 1",
        "def f():\n xs = eval(input('list: '))\n return xs[0]",
        "def f():\n text = input()\n return eval('[' + text + ']')",
    ];
    let keys = "function = 'f'; forbids = 'for'; forbids_calls = 'max'";
    check("a.py", keys, &rows.map(|source| (source, Met)));
}

#[test]
fn a_builtin_is_found_under_any_name() {
    let rows = [
        ("def f(xs):\n m = max\n return m(xs)", Unmet(2)),
        ("m = max\ndef f(xs):\n return m(xs)", Unmet(3)),
        ("from builtins import max as m\ndef f(xs):\n return m(xs)", Unmet(3)),
        ("import builtins as b\ndef f(xs):\n max = b.max(xs)\n return max", Unmet(3)),
        ("def f(xs):\n return getattr(__builtins__, 'max')(xs)", Unmet(2)),
        ("def f(xs, m=max):\n return m(xs)", Unmet(1)),
        ("def f(xs):\n return reduce(max, xs)", Unmet(2)),
        ("def f(xs):\n return f'{max(xs)}'", Unmet(2)),
        ("def f(xs):\n return ｍａｘ(xs)", Unmet(2)),
        ("ops = {'m': max}\ndef f(xs):\n return ops['m'](xs)", Unmet(3)),
        ("g = lambda xs: max(xs)\ndef f(xs):\n return g(xs)", Unmet(1)),
        ("def h(x):\n return max(x)\ndef g(x):\n return h(x)\ndef f(x):\n return g(x)", Unmet(2)),
        ("class A:\n def top(self, x):\n  return max(x)\ndef f(x):\n return A().top(x)", Unmet(3)),
        ("def f(xs):\n return max(xs)\nmax, at = f([1])", Unmet(2)),
        ("import numpy as np\ndef f(xs):\n return np.max(xs)", Unmet(3)),
        ("\nf = max", Unmet(2)),
        ("def f(xs):\n return eval('ma' + 'x')(xs)", NeedsReview),
        ("def f(xs):\n return getattr(__builtins__, 'ma' + 'x')(xs)", NeedsReview),
    ];
    check("a.py", "function = 'f'; forbids_calls = 'max'", &rows);
}

#[test]
fn only_the_named_builtins_may_be_used() {
    let rows = [
        ("def f(s):\n len = 0\n list = []\n list.append(len)\n return list", Met),
        ("def f(s):\n raise ValueError('empty')", Met),
        ("def size(s):\n return 0\ndef f(s):\n return size(s)\nprint(len(f('')))", Met),
        ("def f(s):\n return s.count('a')", Unmet(2)),
        ("def f(s):\n return s.__len__()", Unmet(2)),
        ("def f(s):\n for i in range(3):\n  pass", Unmet(2)),
        ("def f(s):\n print(s)", Unmet(2)),
        ("import re\ndef f(s):\n return re.findall('a', s)", Unmet(3)),
    ];
    check("a.py", "function = 'f'; only_builtins = 'append'", &rows);
}

#[test]
fn a_function_in_except_is_not_checked() {
    let top = "def top(xs):\n while xs:\n  return sorted(xs)\n";
    let keys = "function = 'f'; except = 'top'; requires_calls = 'top'; forbids_calls = 'sorted'";
    let rows = [
        ("def f(xs):\n return top(xs)", Met),
        ("def g(xs):\n return top(xs)\ndef f(xs):\n return g(xs)", Met),
        ("def f(xs):\n print(top.__doc__)", Unmet(4)),
        ("def f(xs):\n return map(top, xs)", NeedsReview),
    ];
    for (source, expected) in rows {
        check("a.py", keys, &[(&format!("{top}{source}"), expected)]);
    }
    let source = format!("{top}def f(xs):\n return top(xs)");
    check("a.py", "function = 'f'; except = 'top'; requires = 'while'", &[(&source, Unmet(4))]);
    check("a.py", "function = 'f'; helpers = false; requires = 'while'", &[(&source, Unmet(4))]);
    check("a.py", "function = 'f'; requires = 'while'", &[(&source, Met)]);
}

#[test]
fn a_docstring_is_a_string_that_opens_the_function() {
    let rows = [
        ("def f():\n # first\n 'Does it.'", Met),
        ("def f(): \"\"\"Does it.\"\"\"", Met),
        ("def f():\n x = 1\n 'Does it.'", Unmet(1)),
        ("'Does it.'\ndef f():\n # Does it.\n pass", Unmet(2)),
        ("def f():\n ''' '''", Unmet(1)),
        ("def f():\n f'Does it.'", Unmet(1)),
        ("def g():\n 'Does it.'", Absent),
        ("def F():\n 'Does it.'", NeedsReview),
    ];
    check("a.py", "function = 'f'; requires = 'docstring'", &rows);
}

#[test]
fn recursion_may_pass_through_other_functions() {
    let rows = [
        ("def f(n):\n return f(n - 1)", Met),
        ("def f(n):\n return g(n)\ndef g(n):\n return f(n)", Met),
        ("def f(n):\n def go(k):\n  return go(k)\n return go(n)", Met),
        ("def f(t):\n return sum(map(lambda c: f(c), t))", Met),
        ("class T:\n def f(self):\n  return self.left.f()", Met),
        ("def f(n):\n return g(n) + g(n)\ndef g(n):\n return n\nf(f(1))", Unmet(1)),
        ("def f(n, f):\n return f(n)", Unmet(1)),
    ];
    check("a.py", "function = 'f'; requires = 'recursion'", &rows);
}

#[test]
fn every_way_of_importing_counts() {
    let rows = [
        ("import os.path, itertools as i\nfrom collections import deque\n'import numpy'", Met),
        ("a, b = map(eval, input().split())\nprint(eval(f'{a}+{b}'))", Met),
        ("import os, numpy as np", Unmet(1)),
        ("def f():\n from numpy.linalg import det", Unmet(2)),
        ("try:\n import numpy\nexcept ImportError:\n pass", Unmet(2)),
        ("np = __import__('numpy')", Unmet(1)),
        ("import importlib\nimportlib.import_module('numpy')", Unmet(2)),
        ("import Tkinter", Unmet(1)),
        ("__import__('num' + 'py')", NeedsReview),
    ];
    check("a.py", "only_imports = 'stdlib'", &rows);
    let rows = [("from os import path", Unmet(1)), ("import os\nos.path.join()", Unmet(2))];
    check("a.py", "forbids_imports = 'os.path'", &rows);
    let rows = [
        ("import math\ndef f(x):\n return x\nprint(math.pi)", Met),
        ("import math\ndef f(x):\n return math.pi", Unmet(1)),
    ];
    check("a.py", "function = 'f'; forbids_imports = 'math'", &rows);
}

#[test]
fn a_rule_follows_the_students_own_modules() {
    let main = ("src/a.py", &b"from tools import *\ndef f(x):\n return top(x)"[..]);
    let tools = ("src/tools.py", &b"import numpy\ndef top(x):\n return max(x)"[..]);
    for (keys, line) in
        [("only_imports = 'stdlib'", 1), ("function = 'f'; forbids_calls = 'max'", 3)]
    {
        let found = apply(keys, &[main, tools], None);
        assert_eq!((outcome(&found), &*found.citations[0].file), (Unmet(line), "src/tools.py"));
    }
    let tools = ("src/tools.py", &b"import math"[..]);
    let unused = ("src/old.py", &b"import numpy"[..]);
    assert_eq!(outcome(&apply("only_imports = 'stdlib'", &[main, tools, unused], None)), Met);
}

#[test]
fn rules_apply_to_python_2() {
    let source = b"import Tkinter\ndef f(x):\n  try:\n    print 'a', `x`\n  except IOError, e:\n    exec 'y'";
    let python2 = serde_json::from_str("\"python2\"").ok();
    let read = |keys| outcome(&apply(keys, &[("a.py", source)], python2));
    assert_eq!(read("forbids_calls = 'print'"), Unmet(4));
    assert_eq!(read("requires = 'try'; requires_imports = 'Tkinter'"), Met);
}

#[test]
fn a_syntax_error_does_not_affect_other_functions() {
    let keys = "function = 'f'; requires = ['while', 'docstring']; forbids = 'for'";
    let rows = [
        ("def g(x:\n for y in x: pass\ndef f(x):\n 'Doc'\n while x: pass\n# invalid", Met),
        ("def f(x)\n 'Look for it'\n while x\n  x = (1\n# invalid", Met),
        ("def f(x):\n 'Doc'\n while x\n  for y in x: pass\n# invalid", Unmet(4)),
        ("def f(x):\n    'Doc'\n    x = 1\n  while x: pass\n# invalid", Met),
        ("def f(x):\n 'Look for it'\n while x $ y: pass", NeedsReview),
    ];
    check("a.py", keys, &rows);
}

#[test]
fn rules_apply_to_c() {
    let rows = [
        ("int f(char *s) { /* strlen(s) for */ int strlen = 0; return strlen; }", Met),
        ("int strlen(char *s) { return 0; }\nint f(char *s) { return strlen(s); }", Met),
        ("int f(char *s) {\n#if 0\nfor (;;);\n#endif\n}\nint main() { for (;;); }", Met),
        ("int g(char *s) { return strlen(s); }\nint f(char *s) { return g(s); }", Unmet(1)),
        ("int f(char *s) {\nsize_t (*n)(const char *) = strlen; return n(s); }", Unmet(2)),
        ("#define N(s) strlen(s)\nint f(char *s) { return N(s); }", Unmet(1)),
        ("#define EVER for (;;)\nint f(void) { EVER; }", Unmet(1)),
        ("int f(void);", Absent),
    ];
    check("a.c", "function = 'f'; forbids = 'for'; forbids_calls = 'strlen'", &rows);
    let rows = [("#include <stdio.h>", Met), ("#include <stdio.h>\n#include <conio.h>", Unmet(2))];
    check("a.c", "only_imports = 'stdlib'", &rows);
}

#[test]
fn rules_apply_to_cpp() {
    let rows = [
        ("void f(V &v) { std::sort(v.begin(), v.end()); }", Unmet(1)),
        ("using namespace std;\nvoid f(V &v) { sort(v.begin(), v.end()); }", Unmet(2)),
        ("struct R { int max; };\nint f(int a) { return max<int>(a, 1) + max(a, 2); }", Unmet(2)),
        ("void sort(V &v) {}\nvoid f(V &v) { sort(v); }", Met),
        ("struct B { void sort() {} };\nvoid f(B &b) { b.sort(); }", Met),
        ("int f(P p) { auto [min, max] = p; return max; }", Met),
    ];
    check("a.cpp", "function = 'f'; forbids_calls = ['std::sort', 'std::max']", &rows);
    let rows = [("#include <cmath>", Unmet(1)), ("#include <bits/stdc++.h>", Unmet(1))];
    check("a.cpp", "forbids_imports = 'math.h'", &rows);
}

#[test]
fn rules_apply_to_java() {
    let rows = [
        ("class A { int f(int a) {\nreturn Math.max(a, 1); } }", Unmet(2)),
        (
            "import static java.lang.Math.*;\nclass A { int f(int a) { return max(a, 1); } }",
            Unmet(2),
        ),
        ("class A { int f(S s) { return s.reduce(Math::max); } }", Unmet(1)),
        ("class A { int max(int a) { return a; } int f(int max) { return max(max); } }", Met),
        ("class A { int f(int[] a) { for (int x : a) {} return 0; } }", Unmet(1)),
    ];
    check("A.java", "function = 'A.f'; forbids = 'for'; forbids_calls = 'Math.max'", &rows);
    let rows = [
        ("class A { int f(int n) { return f(n - 1); } }", Met),
        (
            "class A { int f(int n) { return f(n, 1); } int f(int n, int k) { return k; } }",
            Unmet(1),
        ),
    ];
    check("A.java", "function = 'f'; requires = 'recursion'", &rows);
    let rows = [
        ("import java.util.*;\nclass A { Scanner s; }", Met),
        ("import java.util.*;\nclass A { ArrayList<String> a; }", Unmet(1)),
        ("class A {\nObject a = new java.util.ArrayList<>(); }", Unmet(2)),
    ];
    check("A.java", "forbids_imports = 'java.util.ArrayList'", &rows);
}

#[test]
fn a_result_is_a_sentence_and_quotes_its_line() {
    let source = "\u{feff}def f(s):\r\n    return len(s), s.count('\x1b')\r\n";
    let found =
        apply("function = 'f'; only_builtins = 'append'", &[("a.py", source.as_bytes())], None);
    assert_eq!(found.summary, "`f` uses `len` and `.count`, and only `append` may be used.");
    assert_eq!(found.citations[0].text, "return len(s), s.count('\\x1b')");
}

#[test]
fn style_names_the_longest_function_the_deepest_line_and_repeats() {
    let block = " a = g(x, 1)\n b = g(x, a)\n c = g(a, b)\n print(a, b, c)\n";
    let nested = " if x:\n  pass\n elif y:\n  for i in x:\n   # note\n   pass\n";
    let source = format!("def f(x):\n 'Doc'\n{block}{nested}{}", block.replace('1', "2"));
    let found = style_of(&[("a.py", source.as_bytes()), ("notes.txt", b"")]);
    let summary = "The longest function has 14 lines; the deepest nesting is 2; 1 repeated block.";
    assert_eq!(found.summary, summary);
    assert_eq!(found.citations.iter().map(|at| at.line).collect::<Vec<_>>(), [1, 10, 13]);
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let source = format!("def f(x):\n return {}max(x){}", "[".repeat(20_000), "]".repeat(20_000));
    check("a.py", "function = 'f'; forbids_calls = 'max'", &[(&source, Unmet(2))]);
}

proptest! {
    #![proptest_config(crate::model::seeded())]

    #[test]
    fn any_text_gets_a_result_whose_lines_exist(
        source in "(def f|int f|class |import |from |lambda |max|for |é|self|#define |[ \n(){}:;.,='x*]){0,60}",
        path in prop::sample::select(&["a.py", "a.c", "a.cpp", "A.java"][..]),
    ) {
        let files = [(path, source.as_bytes())];
        let keys = "forbids = ['recursion', 'for']; only_builtins = []; only_imports = []";
        let scoped = format!("function = 'f'; {keys}");
        for found in [apply(keys, &files, None), apply(&scoped, &files, None), style_of(&files)] {
            let lines = 1..=source.split('\n').count();
            prop_assert!(found.citations.iter().all(|at| lines.contains(&at.line)));
        }
    }
}

/// `line`, with `@` as its number and `^` as the one before, for each of `count` numbers.
fn numbered(count: usize, line: &str) -> String {
    let one = |n: usize| line.replace('@', &n.to_string()).replace('^', &(n - 1).to_string());
    (1..=count).map(one).collect()
}

/// Quadratic work on any of these would exceed the work limit, and need manual review.
#[test]
fn long_runs_stay_within_the_work_limit() {
    const LINES: usize = 3000;
    for line in [
        "# it's comment @\n",
        "\n    # comment\n",
        "a@ = a^\n",
        "a@ = a^; a@()\n",
        "a@ = a^.next\n",
        "a@ = ",
        "x = x + 1\n",
        "x = x\n",
        "x = x.next\n",
        "x = g@(x); x()\n",
        "x = a@; x.run()\n",
        "if x: x = input(); eval(x)\n",
        "import m@; m@.run()\n",
    ] {
        let body = format!("a0 = len\n{}len\n", numbered(LINES, line));
        let inside = format!("def f():\n  {}\n  max(x)\n", body.replace('\n', "\n  "));
        for source in [body + "max(x)\n", inside] {
            let found = apply("forbids_calls = 'max'", &[("a.py", source.as_bytes())], None);
            assert_eq!(outcome(&found), Unmet(source.lines().count()), "{line}: {found:?}");
        }
    }
    for (path, start, line, end) in [
        ("a.c", "", "// comment\n", "int f() { max(); }"),
        ("a.c", "int a0", ", a@\n", "; int f() { max(); }"),
        ("a.c", "", "#define A@ A^\n", "int f() { max(); }"),
        ("A.java", "class A { void f() {", "x = g(x);\n", "max(); } }"),
    ] {
        let source = format!("{start}{}{end}", numbered(LINES, line));
        let found = apply("forbids_calls = 'max'", &[(path, source.as_bytes())], None);
        assert_eq!(outcome(&found), Unmet(LINES + 1), "{line}: {found:?}");
    }
}

#[test]
fn an_alias_is_followed_through_a_long_chain() {
    let source = format!("a0 = max\n{}def f(xs):\n return a3000(xs)", numbered(3000, "a@ = a^\n"));
    check("a.py", "function = 'f'; forbids_calls = 'max'", &[(&source, Unmet(3003))]);
}

#[test]
fn lines_that_look_like_comments_hide_no_code() {
    let source = format!("x = f'''\n{}# {{max(y)}} '''\n", "# art\n".repeat(50));
    check("a.py", "forbids_calls = 'max'", &[(&source, Unmet(52))]);
}

#[test]
fn too_much_work_goes_to_manual_review() {
    let every_function = numbered(2000, "def g@(): pass\nh = g@\nh()\n");
    let continued = format!("x = 1\n{}\ny = 2\n", "\\\n".repeat(20_000));
    for source in [every_function, continued] {
        let found = apply("forbids_calls = 'max'", &[("a.py", source.as_bytes())], None);
        assert_eq!(outcome(&found), NeedsReview);
        assert!(found.summary.contains("too much work"), "{found:?}");
    }
}

#[test]
fn missing_calls_are_listed_in_one_sentence() {
    let found = apply("forbids_calls = ['sorted', 'heapq.*']", &[("a.py", b"")], None);
    assert_eq!(found.summary, "a.py does not call `sorted` or anything from `heapq`.");
}

/// Like [`check`] for notebooks, whose cells are separated by `|`. A cited line is `CELL * 10 + LINE`.
#[track_caller]
fn check_cells(keys: &str, rows: &[(&str, Expected)]) {
    for (cells, expected) in rows {
        let cell = |source: &str| match source.strip_prefix("text: ") {
            Some(text) => json!({"cell_type": "markdown", "source": text}),
            None => json!({"cell_type": "code", "source": source, "outputs": ["while max(a): 0"]}),
        };
        let notebook = json!({"cells": Vec::from_iter(cells.split('|').map(cell))}).to_string();
        let files = [("a.ipynb", notebook.as_bytes()), ("mine.py", b"def f(a):\n return max(a)")];
        let mut found = apply(keys, &files, None);
        found.citations.iter_mut().for_each(|at| at.line += 10 * at.cell.unwrap_or(0));
        assert_eq!(outcome(&found), *expected, "{cells}\n{found:?}");
    }
}

#[test]
fn a_cell_that_does_not_parse_affects_only_what_it_could_hide() {
    let rows = [
        ("text: while a: b|a = 1", Met),
        ("a = '''|# while\nb = 1|c = (", Met),
        ("a = '''|%%time\nwhile a: b|c = '''", Unmet(22)),
        ("a = 1|while a:\n  b\nc = (", Unmet(21)),
        ("a = 1|b = (\nwhile a\n  b", NeedsReview),
        ("It stays true while a is small: we checked", NeedsReview),
    ];
    check_cells("forbids = ['while', 'lambda']; forbids_imports = 'os'", &rows);
    check_cells("requires = 'for'", &[("This holds (I think) for a in b", NeedsReview)]);
}

#[test]
fn a_function_is_followed_across_cells_and_into_modules() {
    let rows = [
        ("def g(a):\n return max(a)|x = (|def f(a):\n return g(a)", Unmet(12)),
        ("def f(a):\n return max(a)|def f(a):\n return a[0]", Met),
        ("def f(a):\n return max(a)|def f(a):\n return a[0]\nx = (", NeedsReview),
        ("a = 1|def f(a)\n return max(a)", Unmet(22)),
        ("x = (|# f", Absent),
        ("%run mine.py", Unmet(2)),
        ("%%writefile new.py\ndef f(a):\n\n return max(a)|from new import f", Unmet(3)),
    ];
    check_cells("function = 'f'; forbids_calls = 'max'", &rows);
    let magics = "import otter\ngrader = otter.Notebook()\n!ls|a = !ls\n%cd a|grader.check('q1')";
    check_cells("only_builtins = []; only_imports = []", &[(magics, Met)]);
}

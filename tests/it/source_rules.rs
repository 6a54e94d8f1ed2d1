//! A source rule as an item, a deduction, a cap and a gate.

use crate::support::{TestDir, item, repository, student};

#[test]
fn a_rule_can_add_deduct_cap_or_gate_and_cites_its_line() {
    let dir =
        TestDir::with_suite("program = 'm.py'\n[[case]]\ncall = 'top([1, 2])'\nreturns = '2'");
    let rubric = r#"
        title = "A"
        item = [
            { id = "works", marks = 8, suite = "main", gate = { forbids_imports = "heapq" } },
            { id = "while", marks = 2, file = "m.py", rule = { function = "top", requires = "while" } },
            { id = "own", marks = -3, file = "m.py", rule = { forbids = "for", forbids_calls = "max" } },
            { id = "docstring", cap = 4, file = "m.py", rule = { function = "top", requires = "docstring" } },
        ]"#;
    let head = "def top(xs):\n    'look for max(xs)'\n";
    let body = "    max = xs.pop()\n    while xs:\n        max = sorted([max, xs.pop()])[1]\n    return max\n";
    let students = [
        ("honest", format!("{head}{body}"), 10),
        ("alias", format!("{head}    m = max; return m(xs)\n"), 5),
        ("undocumented", format!("def top(xs):\n{body}"), 4),
        ("importer", format!("import heapq\n{head}{body}"), 2),
    ];
    dir.write("rubrics/a.toml", rubric);
    students
        .iter()
        .fold(&dir, |dir, (id, source, _)| dir.write(&format!("class/{id}/m.py"), source));
    let results = dir.grade();
    for (id, _, score) in students {
        assert_eq!(student(&results, id)["score"], score, "{id}");
    }
    let evidence = item(student(&results, "alias"), "own")["evidence"].as_str().unwrap();
    assert!(evidence.contains("line 3"), "{evidence}");
}

#[test]
fn a_bingo_level_that_imports_a_package_earns_nothing_and_says_why() {
    let dir = TestDir::new();
    dir.copy(repository("reference/bingo"), "work");
    dir.write("work/level1.py", dir.read("work/level1.py") + "if False:\n    import numpy\n");
    let results = dir.run(&["check", "bingo", "work", "--json"]).exits(1).json();
    let level = item(student(&results, "work"), "level1");
    assert!(
        level["score"] == 0 && level["evidence"].as_str().unwrap().contains("numpy"),
        "{level}"
    );
}

#[test]
fn a_gate_with_a_missing_function_needs_manual_review() {
    let dir = TestDir::with_suite("program = 'm.py'\n[[case]]\nstdout = \"24\\n\"");
    let gate = "gate = { function = 'fact', requires = 'recursion' }\n";
    dir.write("rubrics/a.toml", dir.read("rubrics/a.toml") + gate);
    dir.write("class/library/m.py", "import math\nprint(math.factorial(4))\n");
    dir.write("class/wrong/m.py", "print(4)\n");
    let results = dir.grade();
    assert_eq!(student(&results, "library")["status"], "needs-review");
    assert_eq!(item(student(&results, "wrong"), "main")["score"], 0);
}

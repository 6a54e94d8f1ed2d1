//! `similarity`: disguised copies rank first, and independent work is not flagged.

use std::fs;

use serde_json::Value;

use crate::support::{TestDir, notebook, repository, student};

/// Independent solutions to one task: the sample programs of the `rps` tests.
fn class() -> TestDir {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = ''");
    for name in [
        "passive-voice",
        "scoreboard-and-again",
        "best-of-three",
        "a-function-for-each-mode",
        "gestures-do-the-talking",
        "you-and-me",
    ] {
        let source = fs::read(repository(&format!("tests/data/rps/{name}.py"))).unwrap();
        dir.write(&format!("class/{name}/main.py"), source);
    }
    dir.write("class/original/main.py", original());
    dir
}

fn original() -> String {
    fs::read_to_string(repository("reference/bingo/level4.py")).unwrap()
}

/// With other names, no docstrings, dead code, and its functions in another order.
fn disguised() -> String {
    let renames = [
        ("card", "grid"),
        ("crossed", "hit"),
        ("numbers", "vals"),
        ("combine", "ops"),
        ("left", "x"),
    ];
    let source = renames.iter().fold(original(), |source, (old, new)| source.replace(old, new));
    let lines = source.lines().filter(|line| !line.contains("\"\"\""));
    let padded = |line: &str| {
        if line.starts_with("def ") {
            format!("{line}\n    unused = 7  # mine\n")
        } else {
            format!("{line}\n")
        }
    };
    let source: String = lines.map(padded).collect();
    let mut parts: Vec<&str> = source.split("\n\n\n").collect();
    let last = parts.len() - 1;
    parts[1..last].reverse();
    parts.join("\n\n")
}

fn pairs(dir: &TestDir, more: &[&str]) -> Value {
    dir.run(&[&["similarity", "a", "class", "--json", "--all"], more].concat()).exits(0).json()
}

fn flagged(found: &Value) -> Vec<String> {
    let pairs =
        found["pairs"].as_array().unwrap().iter().take_while(|pair| pair["flagged"] == true);
    pairs
        .map(|pair| format!("{} {}", pair["a"].as_str().unwrap(), pair["b"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_disguised_copy_with_a_bom_and_a_broken_file_is_the_only_flag() {
    let dir = class();
    dir.write("class/copy/main.py", format!("\u{feff}{}", disguised()))
        .write("class/copy/junk.py", "def (:");
    let found = pairs(&dir, &[]);
    assert_eq!(flagged(&found), ["copy original"]);
    assert_eq!(found["pairs"].as_array().unwrap().len(), 8 * 7 / 2);
    assert!(found["problems"].to_string().contains("junk.py"));
}

#[test]
fn starter_code_is_ignored_even_if_parts_are_removed() {
    let dir = class();
    let trimmed = original().replace("SIZE = 5\n", "");
    dir.write("class/original/main.py", format!("{trimmed}print(sorted(input())[::2])\n"));
    dir.write(
        "class/second/main.py",
        format!("{}\nwhile True:\n    break\n", &trimmed[..trimmed.find("def main").unwrap()]),
    );
    assert_eq!(flagged(&pairs(&dir, &[])), ["original second"]);
    dir.write("testcases/a/starter/main.py", original());
    let found = pairs(&dir, &[]);
    let pair = found["pairs"]
        .as_array()
        .unwrap()
        .iter()
        .find(|pair| pair["a"] == "original" && pair["b"] == "second");
    assert!(pair.unwrap()["score"].as_f64().unwrap() < 0.1);
}

#[test]
fn an_earlier_year_is_compared_with_this_one_and_not_with_itself() {
    let dir = class();
    dir.write("2025/x/main.py", disguised()).write("2025/y/main.py", "print(1)");
    let found = pairs(&dir, &["--earlier", "2025"]);
    assert_eq!(flagged(&found), ["original 2025/x"]);
    assert!(found["pairs"].as_array().unwrap().iter().all(|pair| pair["a"] != "2025/x"));
}

#[test]
fn a_copy_is_found_in_each_language_and_in_text() {
    let body = "int t = 0; for (int i = 1; i < n; i += 2) { if (v[i] % 3 == 1 && v[i - 1] > t) t = v[i] * v[i] - 4; \
                else while (t > 90) t = t / 7 + v[t % n]; } \
                int lo = 0, hi = n - 1; while (lo <= hi) { int mid = (lo + hi) / 2; \
                if (v[mid] == t) return mid; if (v[mid] < t) lo = mid + 1; else hi = mid - 1; } return -t;";
    let pseudocode = fs::read_to_string(repository("reference/fundamentals/q1.txt")).unwrap();
    let programs = [
        ("a.c", format!("int f(int *v, int n) {{ {body} }}")),
        ("a.cpp", format!("int f(std::vector<int> v, int n) {{ {body} }}")),
        ("A.java", format!("class A {{ int f(int[] v, int n) {{ {body} }} }}")),
        ("a.js", format!("function f(v, n) {{ {} }}", body.replace("int ", "let "))),
        ("a.txt", pseudocode.clone()),
        // Source files without a grammar are compared as text.
        ("a.rs", pseudocode.clone()),
        ("a.R", pseudocode),
    ];
    for (name, source) in programs {
        let dir = class();
        let copy = source.replace("mid", "m").replace("lo ", "a ").replace("; ", ";\n/* next */\n");
        dir.write(&format!("class/x/{name}"), &source).write(
            &format!("class/y/{name}"),
            if ["a.txt", "a.rs", "a.R"].contains(&name) { source.to_uppercase() } else { copy },
        );
        assert_eq!(flagged(&pairs(&dir, &[])), ["x y"], "{name}");
    }
}

#[test]
fn a_flag_changes_no_mark() {
    let dir = class();
    let quiet = |source: String| source.replace("__main__", "never");
    dir.write("class/original/main.py", quiet(original()))
        .write("class/copy/main.py", quiet(disguised()));
    dir.grade();
    dir.run(&["similarity", "a", "class", "--out", "out"])
        .exits(0)
        .says("1 pair flagged")
        .says("markwell review out");
    assert_eq!(student(&dir.grade(), "copy")["score"], 10);
}

#[test]
fn long_runs_of_comments_are_compared_and_too_much_parsing_is_reported() {
    let dir = TestDir::with_suite("program = 'a.py'\n[[case]]\nstdout = ''");
    dir.write("class/python/a.py", format!("x = 1\n{}print(x)\n", "# note\n".repeat(20_000)));
    for (id, line) in [("lines", "// note\n"), ("blocks", "/* note */\n")] {
        dir.write(&format!("class/{id}/a.js"), format!("x = 1\n{}f(x)\n", line.repeat(20_000)));
    }
    dir.write("class/continued/a.py", format!("x = 1\n{}\n", "\\\n".repeat(20_000)));
    let found = dir.run(&["similarity", "a", "class", "--json"]).exits(0).json();
    let problems = found["problems"].as_array().unwrap();
    assert!(problems.len() == 1 && problems[0]["student"] == "continued", "{found:#}");
}

#[test]
fn notebooks_are_compared_by_their_own_cells_and_match_by_cell_and_line() {
    let dir = TestDir::with_suite("program = 'hw.ipynb'\n[[case]]\ncall = 'x'\nreturns = '1'");
    let sample =
        |name| fs::read_to_string(repository(&format!("tests/data/rps/{name}.py"))).unwrap();
    let given = sample("passive-voice");
    dir.write("testcases/a/starter/hw.ipynb", notebook(&[&given]));
    let write = |id: &str, cells: &[&str]| {
        let saved = format!("\"outputs\":[{}]", Value::from(original()));
        let cells = Vec::from_iter([given.as_str()].into_iter().chain(cells.iter().copied()));
        dir.write(
            &format!("class/{id}/hw.ipynb"),
            notebook(&cells).replace("\"outputs\":[]", &saved),
        );
    };
    write("original", &[&original()]);
    write("copy", &["x = (", &disguised()]);
    write("one", &[&sample("best-of-three")]);
    write("two", &[&sample("you-and-me")]);
    dir.write("class/cut/hw.ipynb", "{");
    let found = pairs(&dir, &[]);
    assert_eq!(flagged(&found), ["copy original"]);
    let matches = found["pairs"][0]["matches"].as_array().unwrap();
    assert!(matches.iter().all(|it| it["a"]["cell"] == 3 && it["b"]["cell"] == 2));
    let problems = found["problems"].to_string();
    assert!(problems.contains("cell 2, line 1 does not parse") && problems.contains("not a valid"));
    dir.run(&["similarity", "a", "class"]).says(" matches hw.ipynb, cell 2, lines ");
}

//! Rules about what a document or a program's comments say.
//!
//! Each file under `tests/data/text-rules` has model-written examples for one item. An example
//! starts with a line of `@@`, the right result and the name of its file.

use std::fs;

use serde_json::Value;

use crate::support::{TestDir, item, repository, student};

const RUBRIC: &str = r#"
title = "Documented"

[[item]]
id = "usage"
marks = 1

[item.rule]
file = "README*"
text = { what = "a Usage section", section = "usage|how to run", review = 'python3', ignore = '^template' }

[[item]]
id = "author"
marks = 1
rule = { file = "main.*", header = { what = "the author", section = "authors?" } }
"#;

/// Grades the examples of the item `id` with that item alone.
fn assert_examples(rubric: &str, id: &str) {
    let mut rubric: toml::Table = rubric.parse().unwrap();
    rubric.remove("total");
    rubric["item"].as_array_mut().unwrap().retain(|it| it["id"].as_str() == Some(id));
    let dir = TestDir::new();
    dir.write("rubrics/a.toml", rubric.to_string());
    let all = fs::read_to_string(repository(&format!("tests/data/text-rules/{id}.txt"))).unwrap();
    let mut examples = Vec::new();
    for (number, example) in all.split("@@ ").skip(1).enumerate() {
        let (heading, text) = example.split_once('\n').unwrap();
        let (expected, name) = heading.split_once(' ').unwrap();
        dir.write(&format!("class/{number}/{name}"), text);
        examples.push((number.to_string(), expected, text));
    }
    assert!(examples.len() > 10);
    let results = dir.grade();
    for (number, expected, text) in examples {
        let graded = item(student(&results, &number), id);
        let found = match graded["met"] {
            Value::Bool(true) => "met",
            Value::Bool(false) => "unmet",
            _ => "review",
        };
        assert_eq!(found, expected, "{text}{graded:#}");
    }
}

#[test]
fn a_section_needs_real_content() {
    assert_examples(RUBRIC, "usage");
}

#[test]
fn comments_are_read_in_each_language_even_if_the_file_does_not_compile() {
    assert_examples(RUBRIC, "author");
}

#[test]
fn the_built_in_game_has_its_readme_and_comments_marked() {
    let rubric = fs::read_to_string(repository("rubrics/rps.toml")).unwrap();
    for id in ["contact", "version", "limits"] {
        assert_examples(&rubric, id);
    }
}

#[test]
fn the_evidence_quotes_the_lines_and_a_missing_file_earns_nothing() {
    let dir = TestDir::new();
    dir.write("rubrics/a.toml", RUBRIC).write("class/s/README", "Game\nUsage:\n  make \x1b[2J");
    let results = dir.grade();
    let (usage, author) =
        (item(student(&results, "s"), "usage"), item(student(&results, "s"), "author"));
    let evidence = "Found a Usage section in the text. See README line 2: `Usage:` \
                    See README line 3: `make \\x1b[2J`";
    assert_eq!(usage["evidence"], evidence);
    assert_eq!(author["score"], 0);
}

#[test]
fn a_pattern_spans_lines_only_if_it_has_a_line_feed() {
    let dir = TestDir::new();
    let rubric = r#"title = "Lines"
        item = [
            { id = "one", marks = 1, rule = { file = "a.txt", text = { what = "x", pattern = 'Name:\s*\w' } } },
            { id = "two", marks = 1, rule = { file = "a.txt", text = { what = "x", pattern = 'Name:\n\w' } } },
        ]"#;
    dir.write("rubrics/a.toml", rubric).write("class/s/a.txt", "Name:\n\nDate: today");
    let results = dir.grade();
    assert_eq!(["one", "two"].map(|id| &item(student(&results, "s"), id)["score"]), [0, 1]);
}

#[test]
fn a_bad_rule_is_rejected_with_a_fix() {
    for (keys, fix) in [
        ("text = 'usage'", "must be a table"),
        ("text = { pattern = 'a' }", "missing key `what`"),
        ("text = { what = 'a' }", "nothing to look for"),
        ("text = { what = 'a', sections = 'a' }", "did you mean `section`?"),
        ("text = { what = 'a', pattern = '(' }", "invalid regular expression"),
        ("text = { what = 'a', pattern = 'a|' }", "matches an empty line"),
        ("text = { what = 'a', pattern = \"\\ba\" }", "single quotes"),
        ("text = { what = 'a', section = '## Usage' }", "write only its words"),
        ("text = { what = 'a', pattern = 'a', content = 'a' }", "`content` needs `section`"),
        ("text = { what = 'a', pattern = 'a' }, requires = 'for'", "an item of its own"),
        ("comments = { what = 'a', pattern = 'a' }", "use `text`"),
    ] {
        let dir = TestDir::new();
        let item = format!("id = 'a'\nmarks = 1\nrule = {{ file = 'main.rs', {keys} }}");
        dir.write("rubrics/a.toml", format!("title = 'a'\n[[item]]\n{item}"));
        dir.run(&["list", "a"]).exits(2).says("a.toml:5:").says(fix);
    }
}

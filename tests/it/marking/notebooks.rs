//! Notebooks on the marking page and the feedback page, with the outputs of their cells.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::http::review;
use crate::support::{TestDir, student};

const RUBRIC: &str = r#"
title = "A"
item = [
    { id = "total", marks = 2, suite = "main" },
    { id = "again", marks = 2, suite = "again" },
    { id = "why", marks = 1, manual = true, file = "hw.ipynb", cell = "why" },
    { id = "lost", marks = 1, manual = true, file = "hw.ipynb", question = 1 },
    { id = "other", marks = 1, manual = true, file = "notes.txt" },
]"#;

const DRAWS: &str = r#"
class Plot:
    def _repr_png_(self):
        return b"\x89PNG\r\n\x1a\nfresh"
Plot()"#;

fn png(text: &str) -> String {
    BASE64_STANDARD.encode([b"\x89PNG\r\n\x1a\n", text.as_bytes()].concat())
}

/// The notebook of `zelda`, and a damaged one of `cut`.
pub fn class() -> TestDir {
    let dir =
        TestDir::with_suite("program = 'hw.ipynb'\n[[case]]\ncall = 'total'\nreturns = '3'\n");
    let saved = json!([{"data": {"text/html": "<i>stale</i>", "image/png": png("stale")}}]);
    let code = |source| json!({"cell_type": "code", "source": source, "outputs": saved});
    let notebook = json!({"metadata": {"authors": ["Princess"]}, "cells": [
        code("total = 1 + 2\nprint('<b>', 'zel' + 'da', total * 14)"),
        code(DRAWS),
        code("1 / 0"),
        {
            "cell_type": "markdown",
            "id": "why",
            "source": format!("Zelda says\n<script>no</script> ![](data:image/png;base64,{})", png("inline")),
            "attachments": {
                "a.png": {"image/png": png("attached")},
                "b.png": {"image/png": BASE64_STANDARD.encode("<svg onload='x'/>")},
            },
        },
    ]});
    let notebook = notebook.to_string();
    let hidden = "[[case]]\nname = 'h'\ncall = 'total + 1'\nreturns = '5'\nhidden = true";
    dir.write("rubrics/a.toml", RUBRIC)
        .write("testcases/a/again.toml", dir.read("testcases/a/main.toml") + hidden)
        .write("class/zelda/hw.ipynb", &notebook)
        .write("class/cut/hw.ipynb", &notebook[..notebook.len() - 1]);
    dir
}

fn files(answer: &Value) -> &str {
    answer["files"].as_str().unwrap()
}

/// The value of the first attribute with this name.
fn attribute<'a>(markup: &'a str, name: &str) -> &'a str {
    markup.split_once(&format!(" {name}=\"")).unwrap().1.split('"').next().unwrap()
}

#[test]
fn a_marker_sees_the_answer_first_and_only_fresh_outputs() {
    let dir = class();
    assert_eq!(student(&dir.grade(), "cut")["status"], "needs-review");
    dir.write("reference/a/hw.ipynb", dir.read("class/zelda/hw.ipynb")).grade();
    let (_server, site) = review(&dir, "kim");
    let answer = site.answer("zelda", "why");
    let page = files(&answer);
    let at = |text: &str| page.find(text).unwrap_or_else(|| panic!("no {text} in {page}"));
    let order = [
        "Cell 4",
        "&lt;script&gt;",
        &png("attached"),
        &png("inline"),
        "Cell 1",
        "&lt;b&gt; zelda 42",
        "Cell 3",
        "ZeroDivisionError",
    ];
    assert!(order.map(at).is_sorted());
    assert!(!page.contains("stale") && !page.contains(&png("stale")));
    assert_eq!(page.matches("<img").count(), 3, "the SVG is left out");
    let picture = site.get(&format!("/file?digest={}", attribute(page, "data-file")));
    assert!(picture.head.contains("image/png") && picture.body.ends_with("fresh"));

    // A file that starts closed has its outputs too.
    let (digest, author) = (attribute(page, "data-digest"), attribute(page, "data-author"));
    assert!(!files(&site.answer("zelda", "other")).contains("Cell 1"));
    let opened = site.json(&format!("/api/view?path=hw.ipynb&digest={digest}&author={author}"));
    assert!(opened.as_str().unwrap().contains("zelda 42"));

    assert!(files(&site.answer("zelda", "lost")).contains("no comments that mark question 1"));
    let damaged = site.answer("cut", "why");
    assert!(files(&damaged).contains("is damaged") && files(&damaged).contains("total = 1 + 2"));
    assert!(site.json("/api/reference?item=why").as_str().unwrap().contains("Cell 4"));

    let hidden = site.json("/api/answer?student=zelda&item=why&hide=true");
    let download = site.get(&format!("/file?path=hw.ipynb&digest={digest}&owner={author}")).body;
    assert!(files(&hidden).contains("ANONYMOUS 42") && download.contains("ANONYMOUS says"));
    assert!(download.contains(&png("inline")) && !download.contains("Princess"));
    assert!(!(download + files(&hidden)).to_lowercase().contains("zelda"));
}

#[test]
fn outputs_are_stored_once_and_reach_the_student_with_comments_by_cell() {
    let dir = class();
    for shard in ["1/2", "2/2"] {
        dir.run(&["shard", "a", "class", "--out", "out", "--shard", shard]).exits(0);
    }
    dir.run(&["merge", "--out", "out"]).exits(0);
    assert_eq!(dir.read("out/.markwell/run.json").matches("zelda 42").count(), 1);

    let (_server, site) = review(&dir, "kim");
    let answer = site.answer("zelda", "why");
    let work = attribute(files(&answer), "data-digest");
    let item = format!("line:{work}:4.2");
    site.post("marks", &json!([{"student": "zelda", "item": item, "work": work, "seen": [], "comment": "Say why"}]));
    dir.run(&["mark", "out", "zelda", "why", "1"]).exits(0);

    let page = dir.read("out/feedback/zelda.html");
    let at = |text: &str| page.find(text).unwrap_or_else(|| panic!("no {text} in {page}"));
    assert!(
        ["Cell 4", "&lt;script&gt;", "Say why", "Cell 1", "zelda 42", &png("fresh")]
            .map(at)
            .is_sorted()
    );
    assert!(!page.contains("stale") && !page.contains("total + 1"));
    assert!(!dir.read("out/index.html").contains(&png("fresh")));
    dir.run(&["explain", "out", "zelda"])
        .says("hw.ipynb, cell 4, line 2  by kim")
        .says("hw.ipynb, cell 3: ZeroDivisionError");
    dir.run(&["explain", "out", "zelda", "--case", "h"]).exits(0).says("wrong output, as recorded");
}

#[test]
fn only_an_item_on_a_notebook_can_name_one_place_for_its_answer() {
    let dir = class();
    for (wrong, message) in [
        ("'notes.txt', cell = 'a'", "unless the item's file is a notebook"),
        ("'hw.ipynb', cell = 'a', question = 1", "both `cell` and `question`"),
        ("'hw.ipynb', question = 0", "nonzero"),
    ] {
        dir.write("rubrics/a.toml", RUBRIC.replace("\"notes.txt\"", wrong));
        dir.run(&["grade", "a", "class", "--out", "out"]).exits(2).says(message);
    }
}

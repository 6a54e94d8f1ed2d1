//! What the tests of importing notebooks share.

use serde_json::{Value, json};

use crate::support::{CommandOutput, TestDir, item, student};

pub fn cell(kind: &str, source: &str) -> Value {
    json!({"cell_type": kind, "metadata": {}, "source": source})
}

pub fn notebook(cells: &[Value]) -> String {
    format!("{:#}", json!({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}))
}

#[track_caller]
pub fn replace(notebook: &str, old: &str, new: &str) -> String {
    assert!(notebook.contains(old), "no {old:?} in {notebook}");
    notebook.replace(old, new)
}

pub fn import(dir: &TestDir, path: &str) -> CommandOutput {
    dir.run(&["import", path, "--as", "a", "--course", ".", "--force"])
}

/// A student's scores for `items`, separated by spaces.
pub fn marks(results: &Value, id: &str, items: &[&str]) -> String {
    let score = |name: &&str| item(student(results, id), name)["score"].to_string();
    Vec::from_iter(items.iter().map(score)).join(" ")
}

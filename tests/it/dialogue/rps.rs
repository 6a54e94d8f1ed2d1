//! The built-in game, as model-written students play it in their own words.
//!
//! The first line of each file under `tests/data/rps` gives the marks, or the fair range, of each
//! game item that it does not earn in full.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::support::{CommandOutput, TestDir, repository, student};

/// The items before these are about the README and the comments.
const FIRST_GAME_ITEM: usize = 6;

pub fn on_cpython() -> String {
    std::env::var("MARKWELL_TEST_PYTHON2").expect("MARKWELL_TEST_PYTHON2 names a CPython 2.7")
}

pub fn on_jython() -> String {
    "jython".to_owned()
}

fn fair_ranges(heading: &str) -> BTreeMap<&str, (f64, f64)> {
    let range = |text: &str| {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        (low.parse().unwrap(), high.parse().unwrap())
    };
    let pairs = heading.split(' ').filter_map(|word| word.split_once('='));
    pairs.map(|(id, text)| (id, range(text))).collect()
}

/// Grades one in every `step` of the students, and gives the share of items that were decided.
fn assert_fair_marks(python: &str, step: usize) -> f64 {
    let dir = TestDir::new();
    let files = fs::read_dir(repository("tests/data/rps")).unwrap();
    let mut paths: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut sources = BTreeMap::new();
    for path in paths.iter().step_by(step) {
        let (id, source) =
            (path.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(path).unwrap());
        dir.copy(repository("reference/rps"), &format!("class/{id}"));
        dir.write(&format!("class/{id}/rps.py"), &source);
        sources.insert(id, source);
    }
    let mut grade = dir.command(&["grade", "rps", "class", "--out", "out"]);
    CommandOutput::of(grade.env("MARKWELL_PYTHON2", python)).exits(0);
    let results = dir.json("out/results.json");
    let (mut all, mut decided) = (0.0, 0.0);
    for (id, source) in &sources {
        let ranges = fair_ranges(source.lines().next().unwrap());
        let items: &Vec<Value> = student(&results, id)["items"].as_array().unwrap();
        for item in &items[FIRST_GAME_ITEM..] {
            all += 1.0;
            let Some(score) = item["score"].as_f64() else { continue };
            decided += 1.0;
            let full = item["max"].as_f64().unwrap();
            let (low, high) = *ranges.get(item["id"].as_str().unwrap()).unwrap_or(&(full, full));
            assert!((low..=high).contains(&score), "{id}: {item:#}");
        }
    }
    decided / all
}

#[test]
#[ignore = "needs CPython 2.7"]
fn every_automatic_mark_is_fair_and_few_need_review() {
    assert!(assert_fair_marks(&on_cpython(), 1) >= 0.98);
}

#[test]
#[ignore = "needs Jython"]
fn every_automatic_mark_is_fair_on_jython() {
    assert!(assert_fair_marks(&on_jython(), 6) >= 0.8);
}

//! What students and instructors read: counterexamples, evidence and the pages.

mod browser;
mod counterexamples;
mod pages;

use regex::Regex;

use crate::support::TestDir;

/// The text of a page in the results folder, with `|` for each run of tags.
fn text_of(dir: &TestDir, page: &str) -> String {
    let page = dir.read(&format!("out/{page}.html"));
    let body = page.split_once("<body>").unwrap().1.split("<script").next().unwrap();
    Regex::new("(<[^>]*>)+").unwrap().replace_all(body, "|").into_owned()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

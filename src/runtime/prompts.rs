//! Classifies prompts by the table that the Python drivers and the examiners also use.

use regex::Regex;

/// The pattern for a kind of prompt. Its rows must be regular expressions, without look-around.
pub fn pattern(kind: &str) -> Regex {
    let rows = include_str!("../../runtime/markwell_common/prompts.txt").lines();
    let rows = rows.filter_map(|row| row.split_once(' ').filter(|(name, _)| *name == kind));
    let patterns = rows.filter_map(|(_, row)| row.trim().strip_prefix('/')?.strip_suffix('/'));
    let patterns: Vec<&str> = patterns.collect();
    assert!(!patterns.is_empty(), "the table has no kind `{kind}`");
    Regex::new(&format!("(?im){}", patterns.join("|"))).expect("the table's rows are valid")
}

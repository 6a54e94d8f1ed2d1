//! Classifies prompts by the table that the Python drivers and the examiners also use.

use regex::Regex;

/// The pattern for a kind of prompt. Its row must be one regular expression, without look-around.
pub fn pattern(kind: &str) -> Regex {
    let mut rows = include_str!("../../runtime/markwell_common/prompts.txt").lines();
    let row =
        rows.find_map(|row| row.strip_prefix(kind)?.trim().strip_prefix('/')?.strip_suffix('/'));
    row.and_then(|row| Regex::new(&format!("(?im){row}")).ok()).expect("the table has this kind")
}

//! The flags of Kattis's default output validator, as a way of comparing.

use crate::compare::expect::{Compare, CompareOptions};
use crate::diag::suggest;
use crate::import::draft::blind_to_ascii_case;

const FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

/// The way that `flags` compare with `answer`, or what is wrong with them and its mend.
pub fn way(flags: &[String], answer: &[u8]) -> Result<CompareOptions, (String, String)> {
    let (mut case_matters, mut space_matters) = (false, false);
    let (mut absolute, mut relative) = (None, None);
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags.next().and_then(|word| word.parse::<f64>().ok());
            number.filter(|number| number.is_finite() && *number >= 0.0).ok_or_else(|| {
                (format!("`{flag}` has no tolerance"), format!("write `{flag} 1e-6`"))
            })
        };
        match flag {
            "case_sensitive" => case_matters = true,
            "space_change_sensitive" => space_matters = true,
            "float_absolute_tolerance" => absolute = Some(tolerance()?),
            "float_relative_tolerance" => relative = Some(tolerance()?),
            "float_tolerance" => {
                absolute = Some(tolerance()?);
                relative = absolute;
            }
            _ => return Err((format!("`{flag}` is unknown"), suggest(flag, FLAGS))),
        }
    }
    let compare = match (absolute.or(relative).is_some(), space_matters) {
        (false, false) => Compare::Tokens,
        (false, true) => Compare::Exact,
        (true, false) => Compare::Numbers,
        (true, true) => Compare::SpacedNumbers,
    };
    let way = CompareOptions {
        compare,
        tolerance: absolute,
        relative_tolerance: relative,
        ..CompareOptions::default()
    };
    Ok(if case_matters { way } else { blind_to_ascii_case(way, answer) })
}

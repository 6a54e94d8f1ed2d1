//! Converts the flags of Kattis's default output validator to comparison options.

use crate::compare::expect::{Compare, CompareOptions};
use crate::diag::{Diagnostic, Result, suggest};
use crate::import::draft::{comparing, ignoring_ascii_case};

const FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

/// The options for comparing an output with `answer`.
pub fn parse(flags: &[String], answer: &[u8]) -> Result<CompareOptions> {
    let (mut case_matters, mut space_matters) = (false, false);
    let (mut absolute, mut relative) = (None, None);
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags.next().and_then(|word| word.parse::<f64>().ok());
            number.filter(|number| number.is_finite() && *number >= 0.0).ok_or_else(|| {
                let message = format!("the validator flag `{flag}` needs a number");
                Diagnostic::new(message, format!("write `{flag} 1e-6`"))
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
            _ => {
                let message = format!("unknown validator flag `{flag}`");
                return Err(Diagnostic::new(message, suggest(flag, FLAGS)));
            }
        }
    }
    let compare = match (absolute.or(relative).is_some(), space_matters) {
        (false, false) => Compare::Tokens,
        (false, true) => Compare::Exact,
        (true, false) => Compare::Numbers,
        (true, true) => Compare::SpacedNumbers,
    };
    let options =
        CompareOptions { tolerance: absolute, relative_tolerance: relative, ..comparing(compare) };
    Ok(if case_matters { options } else { ignoring_ascii_case(options, answer) })
}

//! Reads the score that a checker prints: `points 0.5`, and then its message.

use regex::bytes::regex;

use crate::model::{GraderError, Points, text};

/// The score and the rest of what was printed.
///
/// The score must open a stream, since a message may quote the student's output. One above 1 is
/// rejected: a checker that scores out of 100 would otherwise pass nearly every output.
pub fn read(stdout: &[u8], stderr: &[u8]) -> Result<(Points, Vec<u8>), GraderError> {
    let found = match (split(stdout), split(stderr)) {
        (Some((word, rest)), None) => Some((word, [rest, stderr].concat())),
        (None, Some((word, rest))) => Some((word, [stdout, rest].concat())),
        _ => None,
    };
    let found = found.and_then(|(word, message)| Some((number(word)?, message)));
    found.filter(|(score, _)| !score.is_negative() && *score <= 1.into()).ok_or_else(|| {
        GraderError(format!(
            "the checker exited with 7 but gave no valid score; it must start one of its outputs \
             with `points` and a number from 0 to 1. It printed: {}",
            text::excerpt(&[stdout, stderr].concat())
        ))
    })
}

fn split(printed: &[u8]) -> Option<(&[u8], &[u8])> {
    let found = regex!(r"(?-u)\A\s*points[ \t]+(\S+)\s*").captures(printed)?;
    Some((found.get(1)?.as_bytes(), &printed[found.get(0)?.end()..]))
}

/// A decimal or a fraction, exactly. Most languages print a small float with an exponent.
fn number(word: &[u8]) -> Option<Points> {
    let word = str::from_utf8(word).ok()?;
    let as_float = || word.parse::<f64>().ok()?.to_string().parse().ok();
    word.parse().ok().or_else(as_float)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_score_is_one_number_from_0_to_1_at_the_start() {
        for (printed, score) in [("points 0.25 ok", "1/4"), ("points 5e-01\r\nok", "1/2")] {
            assert_eq!(read(b"", printed.as_bytes()), Ok((score.parse().unwrap(), b"ok".into())));
        }
        for bad in [
            "",
            "points",
            "points nan",
            "points inf",
            "points 50",
            "points -1",
            "points 0,5",
            "points 1/0",
            "got\npoints 1",
        ] {
            assert!(read(bad.as_bytes(), b"").is_err(), "{bad}");
        }
        assert!(read(b"points 1", b"points 0").is_err());
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn a_fraction_is_exact_whatever_follows(top in 0..50i64, bottom in 1..50i64, rest: Vec<u8>) {
            let printed = [format!("points {top}/{bottom}\n").into_bytes(), rest].concat();
            let expected = (top <= bottom).then(|| Points::from(top) / &bottom.into());
            prop_assert_eq!(read(&printed, b"").ok().map(|(score, _)| score), expected);
        }
    }
}

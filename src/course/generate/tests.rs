//! Tests of template parsing, filling and shrinking.

use std::collections::{BTreeMap, BTreeSet};

use super::{Template, parse};

fn template(text: &str) -> Template {
    parse::template(text, &BTreeMap::new()).unwrap()
}

fn inputs(text: &str) -> BTreeSet<String> {
    let template = template(text);
    (0..400).map(|seed| template.draw(seed).unwrap().0).collect()
}

#[test]
fn each_placeholder_gives_exactly_its_values() {
    let table: [(&str, &[&str]); 9] = [
        ("{-1..1}", &["-1", "0", "1"]),
        ("{'a'..'b' | \"}\" | 7}", &["a", "b", "}", "7"]),
        ("{{{1}}}", &["{1}"]),
        ("{n = 0..2}:{n of 5}", &["0:", "1:5", "2:5 5"]),
        ("{let n = 1..2}{n * (n + 1) - 1}", &["1", "5"]),
        ("{a = 1..2} {a..2}", &["1 1", "1 2", "2 2"]),
        ("{2 different 1..2 by ','}", &["1,2", "2,1"]),
        ("{2 of 'é\n'}", &["é\né\n"]),
        ("{2 of (2 of 0) by '/'}", &["0 0/0 0"]),
    ];
    for (text, values) in table {
        assert_eq!(inputs(text), values.iter().map(|&value| value.to_owned()).collect(), "{text}");
    }
}

/// Generated cases are marked, so a seed must give the same input in every release.
#[test]
fn a_seed_always_gives_the_same_input() {
    assert_eq!(template("{6 of 1..9 | 100..999}").draw(7).unwrap().0, "8 4 1 5 5 4");
}

#[test]
fn fill_errors_give_the_reason() {
    for (text, why) in [
        ("{3 different 1..2}", "not 3 different"),
        ("{n}{n = 1}", "before it is set"),
        ("{-1 of 1}", "a count is -1"),
        ("{'a' + 1}", "whole number"),
        ("{999999999999 * 999999999999}", "64 bits"),
        ("{999999999999 of '0123456789'}", "4 MiB"),
        ("{999999999999 of '' by ''}", "steps"),
    ] {
        let error = template(text).draw(0).unwrap_err().to_string();
        assert!(error.contains(why), "{text}: {error}");
    }
}

#[test]
fn shrinking_keeps_a_count_equal_to_its_list_length() {
    let template = template("{n = 1..6}\n{n different 10..99}");
    let mut shorter = 0;
    for seed in 0..20 {
        let (original, draws) = template.draw(seed).unwrap();
        for place in draws.places() {
            for (text, _) in draws.simpler(&place).filter_map(|draws| template.redraw(draws)) {
                let (count, list) = text.split_once('\n').unwrap();
                let list: BTreeSet<u8> = list.split(' ').map(|n| n.parse().unwrap()).collect();
                assert_eq!(count, list.len().to_string(), "{text}");
                assert!(list.iter().all(|number| (10..100).contains(number)), "{text}");
                shorter += usize::from(text.len() < original.len());
            }
        }
    }
    assert!(shorter > 20);
}

#[test]
fn random_templates_never_panic() {
    let punctuation =
        ["{", "{", "}", "}", "{{", "(", ")", "..", "|", "=", "-", "+", "*", "'", "\""];
    let words = [" ", "\n", " of ", " by ", " different ", "let ", "n", "part", "0", "3", "1..4"];
    let values = ["'a'", "é", "٣", "{n = 0..3}", "{n of part}"];
    let extremes = ["9223372036854775807..", "'\u{d7ff}'..'\u{e000}'"];
    let pieces = [&punctuation[..], &words, &values, &extremes].concat();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut noise = || -> String {
        let inside: String = (0..rng.u8(..7)).map(|_| *rng.choice(&pieces).unwrap()).collect();
        if rng.bool() { format!("{{{inside}}}") } else { inside }
    };
    let mut filled = 0;
    for seed in 0..30_000 {
        let parts = BTreeMap::from([("part".to_owned(), noise())]);
        match parse::template(&noise(), &parts) {
            Err(error) => assert!(!error.message.is_empty() && !error.help.is_empty()),
            Ok(template) => {
                let Ok((text, draws)) = template.draw(seed) else { continue };
                assert_eq!(template.redraw(draws.clone()).unwrap().0, text);
                for place in draws.places() {
                    draws.simpler(&place).for_each(|draws| drop(template.redraw(draws)));
                }
                filled += 1;
            }
        }
    }
    assert!(filled > 1000, "{filled}");
}

#[test]
fn deep_nesting_is_rejected() {
    for piece in ["(", "-", "1+", "(n="] {
        let text = format!("{{{}1}}", piece.repeat(100_000));
        assert!(parse::template(&text, &BTreeMap::new()).unwrap_err().message.contains("64"));
    }
}

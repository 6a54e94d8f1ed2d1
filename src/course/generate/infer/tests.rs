use std::collections::BTreeSet;

use super::*;

fn inferred(slot: Slot, examples: &[&str], source: &str) -> Option<Inferred> {
    let examples: Vec<String> = examples.iter().map(|it| (*it).to_owned()).collect();
    Inferred::of(slot, &examples, source)
}

/// The different inputs of 300 draws, of which there must be many.
#[track_caller]
fn drawn(slot: Slot, examples: &[&str], source: &str) -> BTreeSet<String> {
    let inferred = inferred(slot, examples, source).expect("the examples have a layout");
    let inputs: BTreeSet<String> = (0..300).map(|seed| inferred.draw(seed, 1 + seed / 3)).collect();
    assert!(inputs.len() >= 20, "{inputs:?}");
    inputs
}

fn numbers(text: &str) -> Vec<i64> {
    let words = text.split(|c: char| !c.is_ascii_digit() && c != '-');
    words.filter(|word| !word.is_empty()).map(|word| word.parse().unwrap()).collect()
}

#[test]
fn numbers_keep_their_ranges_and_their_order() {
    for input in drawn(Slot::Stdin, &["1 5\n", "-20 -3\n", "40 40\n", "7 900\n"], "") {
        let [low, high] = numbers(&input)[..] else { panic!("{input:?}") };
        assert!((-20..=40).contains(&low) && (-9..=900).contains(&high) && low <= high, "{input}");
        assert_eq!(input, format!("{low} {high}\n"));
    }
}

#[test]
fn a_count_matches_its_list() {
    for examples in [
        ["3\n5 1 9\n", "1\n-7\n", "5\n2 2 8 0 30\n"],
        ["3\n5\n1\n9\n", "1\n-7\n", "5\n2\n2\n8\n0\n30\n"],
        ["3 5 1 9\n", "1 -7\n", "5 2 2 8 0 30\n"],
    ] {
        for input in drawn(Slot::Stdin, &examples, "") {
            let numbers = numbers(&input);
            assert_eq!(numbers[0] as usize, numbers.len() - 1, "{input:?}");
        }
    }
}

#[test]
fn a_matrix_has_the_stated_size() {
    let examples = ["2 3\n1 2 3\n9 5 0\n", "1 1\n7\n", "3 2\n4 4\n8 1\n2 6\n"];
    for input in drawn(Slot::Stdin, &examples, "") {
        let rows: Vec<Vec<i64>> = input.lines().map(numbers).collect();
        assert_eq!(rows[0][0] as usize, rows.len() - 1, "{input:?}");
        assert!(rows[1..].iter().all(|row| row.len() == rows[0][1] as usize), "{input:?}");
    }
}

#[test]
fn a_list_stays_sorted_and_contains_the_search_key() {
    let examples = ["find([1, 4, 9], 4)", "find([-5, 0, 2, 30, 31], -5)", "find([8], 8)"];
    for call in drawn(Slot::Call, &examples, "") {
        let numbers = numbers(&call);
        let (key, list) = numbers.split_last().unwrap();
        assert!(list.is_sorted_by(|a, b| a < b) && list.contains(key), "{call}");
    }
}

#[test]
fn commands_keep_their_arguments_and_the_end_marker() {
    let examples = ["push 3\npop\nend\n", "push 9\npush -2\npop\npush 40\npop\npop\nend\n"];
    for input in drawn(Slot::Stdin, &examples, "if word == 'push':") {
        let commands = input.strip_suffix("end\n").unwrap();
        let is_valid = |line: &str| line == "pop" || line.starts_with("push ");
        assert!(commands.lines().all(is_valid), "{input:?}");
    }
}

#[test]
fn dates_and_prices_keep_their_format() {
    let examples = ["2020-01-15 3.50", "1999-12-03 10.25", "2004-07-28 0.99"];
    let format = regex::Regex::new(r"^\d{4}-(0[1-9]|1[0-2])-\d\d \d+\.\d\d$").unwrap();
    assert!(drawn(Slot::Args, &examples, "").iter().all(|input| format.is_match(input)));
}

#[test]
fn the_words_of_the_examples_are_not_repeated() {
    let examples = ["f('racecar', 1)", "f('Secretword', 2)", "f('hello', 3)"];
    assert!(drawn(Slot::Call, &examples, "").iter().all(|call| !call.contains("Secretword")));
}

#[test]
fn two_layouts_are_not_mixed() {
    let examples = ["8 7\n85\n", "8 6\n4\n", "9 5 95\n", "7 2 55\n", "9 3 1\n"];
    for examples in [&examples[..], &examples[1..]] {
        for input in drawn(Slot::Stdin, examples, "") {
            let [high, low, _] = numbers(&input)[..] else { panic!("{input:?}") };
            assert!(high > low, "{input:?}");
        }
    }
}

#[test]
fn a_line_of_prose_is_one_text() {
    let examples = ["a\n", "snow 123 ><\n", "9876\n", "1 a 2 e $ u\n", "Who art thou?\n"];
    let inputs = drawn(Slot::Stdin, &examples, "if (c == 'a')");
    assert!(inputs.iter().all(|input| input.lines().count() == 1 && input.len() <= 14));
}

#[test]
fn an_unknown_layout_gives_no_inputs() {
    let blocks = ["2\n1 2\n3\n4 5 6\n1\n7\n", "4\n1 2 3 4\n", "3\n9 9 9\n2\n5 5\n"];
    assert!(inferred(Slot::Stdin, &blocks, "").is_none());
    assert!(inferred(Slot::Stdin, &["7 + 2\n", "3 * 4 - 5 + 6\n"], "").is_none());
    assert!(inferred(Slot::Call, &[], "").is_none());
}

#[test]
fn random_examples_never_panic() {
    let pieces = "1|-2|007|3.5|0| | |\n|\n|,|, |a|é|'|\"|(|)|[|]|{|}|-|.|f(|[]";
    let pieces: Vec<&str> = pieces.split('|').chain(["999999999999999999999999"]).collect();
    let mut rng = Rng::with_seed(1);
    for round in 0..900 {
        let mut example = || {
            let length = rng.usize(..8);
            (0..length).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>()
        };
        let examples = [example(), example(), example()];
        let slot = [Slot::Stdin, Slot::Args, Slot::Call][round % 3];
        if let Some(inferred) = Inferred::of(slot, &examples, "'a'") {
            assert_eq!(inferred.draw(7, 50), inferred.draw(7, 50));
        }
    }
}

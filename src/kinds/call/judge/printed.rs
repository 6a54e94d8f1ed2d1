//! Looks for a value in free text, however it is worded.
//!
//! This is lenient, so it never passes a case. It names a cause or asks for manual review.

use regex::regex;

use crate::runtime::Value;

/// A printed number. Those of one group have only commas and spaces between them.
#[derive(Clone, Copy)]
struct Number {
    value: f64,
    group: usize,
}

/// Whether `text` shows all of `answer`, besides any copies of the lists among `given`.
pub fn shows(text: &str, answer: &Value, given: &[Value]) -> bool {
    other_numbers(text, answer, given).is_some()
}

/// Like [`shows`], where any other number in `text` is one of those `given`.
pub fn shows_only(text: &str, answer: &Value, given: &[Value]) -> bool {
    let allowed: Vec<f64> = given.iter().flat_map(numbers_of).collect();
    other_numbers(text, answer, given).is_some_and(|others| is_part_of(&others, &allowed))
}

/// The numbers of `text` that are neither the answer nor an echo; `None` if it lacks the answer.
fn other_numbers(text: &str, answer: &Value, given: &[Value]) -> Option<Vec<f64>> {
    let mut parts: Vec<Vec<f64>> = match answer {
        Value::Tuple(parts) => parts.iter().map(numbers_of).collect(),
        _ => vec![numbers_of(answer)],
    };
    let mut numbers = numbers_in(text);
    let (lists, single): (Vec<_>, Vec<_>) = given.iter().partition(|it| it.sequence().is_some());
    for list in lists.into_iter().map(numbers_of) {
        if !parts.iter().any(|part| sorted(part) == sorted(&list)) {
            remove_copies(&mut numbers, &list);
        }
    }
    // `1, 1` is not the list `[1]`, so a group with an extra number does not count.
    let expected: Vec<f64> = single.into_iter().chain([answer]).flat_map(numbers_of).collect();
    let (mut usable, mut others) = (Vec::new(), Vec::new());
    for group in numbers.chunk_by(|a, b| a.group == b.group) {
        let values: Vec<f64> = group.iter().map(|number| number.value).collect();
        if is_part_of(&values, &expected) { &mut usable } else { &mut others }.extend(values);
    }
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    let has_word = |leaf: &&Value| match leaf {
        Value::Str(word) => has_whole(text, word.trim()),
        _ => leaf.real().is_some() || text.contains(&leaf.to_string()),
    };
    let found =
        leaves(answer).iter().all(has_word) && parts.iter().all(|part| take(&mut usable, part));
    found.then(|| [usable, others].concat())
}

fn numbers_in(text: &str) -> Vec<Number> {
    let (mut group, mut end) = (0, 0);
    // A hyphen that follows a letter, a digit or another hyphen is not a minus sign.
    let pattern = regex!(r"(?:[A-Za-z-]-+)?(-?[0-9]+(?:\.[0-9]+)?)");
    let found = pattern.captures_iter(text).filter_map(|found| {
        let number = found.get(1)?;
        group += usize::from(!text[end..number.start()].bytes().all(|b| b", \t".contains(&b)));
        end = number.end();
        Some(Number { value: number.as_str().parse().ok()?, group })
    });
    found.collect()
}

/// Whether `words` is in `text` other than as part of a longer word.
fn has_whole(text: &str, words: &str) -> bool {
    text.match_indices(words).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + words.len()..].starts_with(char::is_alphanumeric)
    })
}

/// Whether `whole` has each number at least as often as `part` has.
fn is_part_of(part: &[f64], whole: &[f64]) -> bool {
    // Most groups are one number, and a long output has many of them.
    match part {
        [only] => whole.contains(only),
        _ => part.len() <= whole.len() && take(&mut sorted(whole), &sorted(part)),
    }
}

/// The values that a program would print one by one. An empty list is one of them.
pub fn leaves(value: &Value) -> Vec<&Value> {
    match value.sequence() {
        Some(items @ [_, ..]) => items.iter().flat_map(leaves).collect(),
        _ => vec![value],
    }
}

fn numbers_of(value: &Value) -> Vec<f64> {
    leaves(value).into_iter().filter_map(Value::real).collect()
}

fn sorted(numbers: &[f64]) -> Vec<f64> {
    let mut numbers = numbers.to_vec();
    numbers.sort_by(f64::total_cmp);
    numbers
}

/// Removes each run of numbers that is `list` as given, or sorted either way.
fn remove_copies(numbers: &mut Vec<Number>, list: &[f64]) {
    let ascending = sorted(list);
    let descending: Vec<f64> = ascending.iter().rev().copied().collect();
    for copy in [list, &ascending, &descending].into_iter().filter(|copy| copy.len() > 1) {
        let mut kept: Vec<Number> = Vec::new();
        for number in numbers.drain(..) {
            kept.push(number);
            let last = kept.iter().rev().map(|number| &number.value).take(copy.len());
            if last.eq(copy.iter().rev()) {
                kept.truncate(kept.len() - copy.len());
            }
        }
        *numbers = kept;
    }
}

/// Takes `sought` out of `numbers`, if they are all there in that order.
fn take(numbers: &mut Vec<f64>, sought: &[f64]) -> bool {
    let mut sought = sought.iter().peekable();
    numbers.retain(|number| sought.next_if_eq(&number).is_none());
    sought.peek().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str, answer: &str, given: &str) -> bool {
        shows(text, &Value::parse(answer).unwrap(), &[Value::parse(given).unwrap()])
    }

    #[test]
    fn an_answer_is_found_in_any_wording() {
        assert!(found("At place 2 is the largest, -3.0.", "(-3, 2)", "[-8, -3]"));
        assert!(found("max --18, position-5", "(18, 5)", "None"));
        assert!(found("[3, 9, 5] sorted:\n9\n5\n3\n", "[9, 5, 3]", "[3, 9, 5]"));
        assert!(found("2 times: [2, 4]", "(2, [2, 4])", "'anana'"));
    }

    #[test]
    fn an_echo_or_a_part_is_not_the_answer() {
        assert!(!found("[7, 9, 2] has 9 at 1; sorted [9, 7, 2]", "(9, 2)", "[7, 9, 2]"));
        assert!(!found("[3, 5, 9]", "[9, 5, 3]", "[5, 3, 9]"));
        assert!(!found("127 -7 7.5", "7", "None"));
        assert!(!found("1 time: [0]", "(1, [1])", "'a'"));
        assert!(!found("1, 1", "[1]", "'a'") && !found("[4, 2, 7]", "[4, 7]", "None"));
        assert!(!found("uneven", "'even'", "3"));
    }
}

//! The values at one position of an input: their range, and how they relate to earlier values.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;

use super::node::{Number, UNIT, Vocabulary};

/// How many values are proposed for a field before the whole input is started again.
const PROPOSALS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    /// In millionths.
    Number(i128),
    Text(String),
}

impl Value {
    pub fn number(&self) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    domain: Domain,
    /// The relations to earlier fields that occur in the examples.
    relations: BTreeSet<Relation>,
}

#[derive(Clone, Debug)]
enum Domain {
    Numbers(Numbers),
    /// Fixed words, such as commands. Only those in the examples are valid.
    Keywords(Vec<String>),
    Texts(Texts),
}

#[derive(Clone, Debug)]
struct Numbers {
    /// In ascending order.
    examples: Vec<i128>,
    /// The fewest and the most decimal places.
    places: (usize, usize),
    padding: usize,
}

#[derive(Clone, Debug)]
struct Texts {
    /// The shortest first.
    examples: Vec<Vec<char>>,
    alphabet: Vec<char>,
}

/// How a value compares with the earlier values of one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Relation {
    field: usize,
    /// The comparison with that field's latest value.
    order: Ordering,
    /// Whether it equals any of that field's values.
    repeats: bool,
}

impl Field {
    fn new(domain: Domain) -> Self {
        Self { domain, relations: BTreeSet::new() }
    }

    pub fn of_numbers(numbers: &[Number]) -> Self {
        let places = || numbers.iter().map(|number| number.places);
        Self::new(Domain::Numbers(Numbers {
            examples: distinct(numbers.iter().map(|number| number.value)),
            places: (places().min().unwrap_or(0), places().max().unwrap_or(0)),
            padding: numbers.iter().map(|number| number.padding).max().unwrap_or(0),
        }))
    }

    pub fn of_lengths(lengths: impl Iterator<Item = usize>) -> Self {
        let number = |length| Number { value: length as i128 * UNIT, places: 0, padding: 0 };
        Self::of_numbers(&lengths.map(number).collect::<Vec<_>>())
    }

    pub fn of_texts(texts: &[&str], vocabulary: Vocabulary) -> Self {
        let words: BTreeSet<&str> = texts.iter().copied().collect();
        if words.len() == 1 || vocabulary.has_keywords(&words) {
            return Self::new(Domain::Keywords(words.into_iter().map(str::to_owned).collect()));
        }
        let mut examples: Vec<Vec<char>> = words.iter().map(|it| it.chars().collect()).collect();
        examples.sort_by_key(Vec::len);
        let alphabet = distinct(examples.iter().flatten().copied());
        Self::new(Domain::Texts(Texts { examples, alphabet }))
    }

    /// Formats `value` in the style of the examples.
    pub fn text(&self, value: &Value) -> String {
        match (value, &self.domain) {
            (Value::Number(number), Domain::Numbers(numbers)) => numbers.text(*number),
            (Value::Text(text), _) => text.clone(),
            (Value::Number(_), _) => String::new(),
        }
    }

    fn propose(&self, rng: &mut Rng, size: u32) -> Option<Value> {
        Some(match &self.domain {
            Domain::Numbers(numbers) => Value::Number(numbers.propose(rng, size)?),
            Domain::Keywords(words) => Value::Text(rng.choice(words)?.clone()),
            Domain::Texts(texts) => Value::Text(texts.propose(rng, size)?),
        })
    }

    fn contains(&self, value: &Value) -> bool {
        match (&self.domain, value) {
            (Domain::Numbers(numbers), Value::Number(number)) => numbers.contains(*number),
            (Domain::Keywords(words), Value::Text(text)) => words.contains(text),
            (Domain::Texts(texts), Value::Text(text)) => texts.contains(text),
            _ => false,
        }
    }
}

fn distinct<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    values.collect::<BTreeSet<_>>().into_iter().collect()
}

impl Numbers {
    /// If the examples have both signs, any negative number of one digit is taken as valid.
    fn range(&self) -> (i128, i128) {
        let (low, high) = (self.examples[0], self.examples[self.examples.len() - 1]);
        (if low < 0 && high > 0 { low.min(-9 * UNIT) } else { low }, high)
    }

    fn step(&self) -> i128 {
        UNIT / 10_i128.pow(self.places.1 as u32)
    }

    fn contains(&self, number: i128) -> bool {
        let (low, high) = self.range();
        (low..=high).contains(&number) && number % self.step() == 0
    }

    /// Mostly a small number. Otherwise one near an example, a round one, or any in the range.
    fn propose(&self, rng: &mut Rng, size: u32) -> Option<i128> {
        let (low, high) = self.range();
        let near = |rng: &mut Rng, centre: i128, radius: i128| {
            rng.i128((centre - radius).max(low)..=(centre + radius).min(high))
        };
        let simplest = 0.clamp(low, high);
        let number = match rng.u8(..8) {
            0..3 => near(rng, simplest, (2 + i128::from(size) / 8) * UNIT),
            3 => *rng.choice(&self.examples)?,
            4 => {
                let example = *rng.choice(&self.examples)?;
                near(rng, example, 3 * UNIT)
            }
            5 => {
                let radius = UNIT << rng.u32(..=((high - low) / UNIT).max(1).ilog2() + 1);
                near(rng, simplest, radius)
            }
            6 => {
                let round = UNIT * 10_i128.pow(rng.u32(..3));
                rng.i128(low..=high) / round * round
            }
            _ => rng.i128(low..=high),
        };
        let step = if rng.bool() { UNIT } else { self.step() };
        let rounded = (number + step / 2).div_euclid(step) * step;
        Some(if self.examples.binary_search(&number).is_ok() { number } else { rounded })
    }

    fn text(&self, number: i128) -> String {
        let sign = if number < 0 { "-" } else { "" };
        let fraction = (UNIT + number.abs() % UNIT).to_string();
        let places = fraction[1..].trim_end_matches('0').len().max(self.places.0);
        let point = if places > 0 { "." } else { "" };
        format!("{sign}{:01$}{point}{2}", number.abs() / UNIT, self.padding, &fraction[1..=places])
    }
}

impl Texts {
    fn lengths(&self) -> (usize, usize) {
        (self.examples[0].len(), self.examples[self.examples.len() - 1].len())
    }

    fn contains(&self, text: &str) -> bool {
        let (shortest, longest) = self.lengths();
        (shortest..=longest).contains(&text.chars().count())
            && text.chars().all(|c| self.alphabet.binary_search(&c).is_ok())
    }

    /// Random characters from the examples, or an example with its letters substituted.
    fn propose(&self, rng: &mut Rng, size: u32) -> Option<String> {
        if rng.u8(..3) == 0 {
            let example = rng.choice(&self.examples)?;
            return self.substitute_letters(example, rng).filter(|it| !self.is_example(it));
        }
        let (shortest, longest) = self.lengths();
        let length = rng.usize(shortest..=longest.min(shortest + 2 + size as usize / 8));
        let mut text: Vec<char> = Vec::new();
        for _ in 0..length {
            let from = if !text.is_empty() && rng.u8(..3) == 0 { &text } else { &self.alphabet };
            text.push(*rng.choice(from)?);
        }
        Some(text.into_iter().collect())
    }

    fn is_example(&self, text: &str) -> bool {
        self.examples.iter().any(|example| example.iter().copied().eq(text.chars()))
    }

    /// Keeps the capitals, the punctuation and which letters are equal.
    fn substitute_letters(&self, example: &[char], rng: &mut Rng) -> Option<String> {
        let letters = self.alphabet.iter().filter(|c| c.is_ascii_alphabetic());
        let letters = distinct(letters.map(char::to_ascii_lowercase));
        let mut others = letters.clone();
        rng.shuffle(&mut others);
        let replace = |c: &char| match letters.binary_search(&c.to_ascii_lowercase()) {
            Ok(at) if c.is_ascii_uppercase() => others[at].to_ascii_uppercase(),
            Ok(at) => others[at],
            Err(_) => *c,
        };
        (!letters.is_empty()).then(|| example.iter().map(replace).collect())
    }
}

/// The values that each field has had so far in one input.
pub struct History(Vec<Option<(Value, BTreeSet<Value>)>>);

impl History {
    pub fn new(fields: usize) -> Self {
        Self(vec![None; fields])
    }

    /// Called when a list starts, so that its values are not compared with the previous list's.
    pub fn forget(&mut self, fields: Range<usize>) {
        self.0[fields].fill(None);
    }

    pub fn learn(&mut self, fields: &mut [Field], field: usize, value: Value) {
        fields[field].relations.extend(self.relations(&value));
        self.push(field, value);
    }

    fn relations<'a>(&'a self, value: &'a Value) -> impl Iterator<Item = Relation> + 'a {
        self.0.iter().enumerate().filter_map(move |(field, values)| {
            let (latest, all) = values.as_ref()?;
            let relation =
                Relation { field, order: value.cmp(latest), repeats: all.contains(value) };
            (latest.number().is_some() == value.number().is_some()).then_some(relation)
        })
    }

    fn push(&mut self, field: usize, value: Value) {
        let (latest, all) = self.0[field].get_or_insert_with(|| (value.clone(), BTreeSet::new()));
        latest.clone_from(&value);
        all.insert(value);
    }
}

/// The state while one input is drawn.
pub struct Sampler<'a> {
    pub fields: &'a [Field],
    pub history: History,
    pub rng: &'a mut Rng,
    pub size: u32,
}

impl Sampler<'_> {
    /// Draws a value for `field` whose relations to earlier fields all occur in the examples.
    pub fn value(&mut self, field: usize) -> Option<Value> {
        let own = &self.fields[field];
        let earlier = self.history.0.iter().flatten().flat_map(|(_, values)| values);
        let earlier: Vec<&Value> = earlier.filter(|value| own.contains(value)).collect();
        let value = (0..PROPOSALS).find_map(|attempt| {
            // Often reuse an earlier value: a count needs that, and equal values expose bugs.
            let copies = !earlier.is_empty() && self.rng.u8(..8) < if attempt == 0 { 1 } else { 4 };
            let value = match copies {
                true => (*self.rng.choice(&earlier)?).clone(),
                false => own.propose(self.rng, self.size)?,
            };
            let is_in_range = value.number().is_none() || own.contains(&value);
            let is_known = self.history.relations(&value).all(|it| own.relations.contains(&it));
            (is_in_range && is_known).then_some(value)
        })?;
        self.history.push(field, value.clone());
        Some(value)
    }
}

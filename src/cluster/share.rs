//! Which students one shard has.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The most shards that a class is split into.
const MAX_SHARDS: usize = 10_000;

/// Shard `number` of `of`, counted from 1. Students are dealt out like cards, so that
/// neighbours in the list, who may all be slow, land in different shards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Share {
    pub number: usize,
    pub of: usize,
}

impl Share {
    pub fn all(of: usize) -> impl Iterator<Item = Self> {
        (1..=of).map(move |number| Self { number, of })
    }

    pub fn take<T>(self, class: Vec<T>) -> Vec<T> {
        class.into_iter().skip(self.number - 1).step_by(self.of).collect()
    }

    /// Undoes [`Self::take`], given every share in order.
    pub fn gather<T>(shares: Vec<Vec<T>>) -> Vec<T> {
        let mut hands: Vec<_> = shares.into_iter().map(Vec::into_iter).collect();
        let rounds = hands.iter().map(ExactSizeIterator::len).max().unwrap_or(0);
        let mut class = Vec::new();
        for _ in 0..rounds {
            class.extend(hands.iter_mut().filter_map(Iterator::next));
        }
        class
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let halves = text.split_once('/');
        match halves.and_then(|(number, of)| Some((number.parse().ok()?, of.parse().ok()?))) {
            Some((number, of)) if (1..=of).contains(&number) && of <= MAX_SHARDS => {
                Ok(Self { number, of })
            }
            _ => Err(format!("write K/N, as in 2/8, with K from 1 to N and N up to {MAX_SHARDS}")),
        }
    }
}

impl From<Share> for String {
    fn from(share: Share) -> Self {
        share.to_string()
    }
}

impl TryFrom<String> for Share {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::Share;

    #[test]
    fn any_split_gathers_into_the_class_in_order() {
        for (students, of) in (0..20).flat_map(|students| (1..9).map(move |of| (students, of))) {
            let class: Vec<usize> = (0..students).collect();
            let shares = Share::all(of).map(|share| share.take(class.clone())).collect();
            assert_eq!(Share::gather(shares), class, "{students} students in {of} shards");
        }
    }
}

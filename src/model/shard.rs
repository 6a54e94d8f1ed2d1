//! Which students belong to a shard.

use serde::{Deserialize, Serialize};

const MAX_SHARDS: usize = 10_000;

/// Shard `number` of `total`, counted from 1. Students are assigned round-robin, so that
/// neighbours in the list, who may all be slow, go to different shards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ShardIndex {
    pub number: usize,
    pub total: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("write K/N, as in 2/8, with K from 1 to N and N up to {MAX_SHARDS}")]
pub struct InvalidShardIndex;

impl ShardIndex {
    pub fn all(total: usize) -> impl Iterator<Item = Self> {
        (1..=total).map(move |number| Self { number, total })
    }

    pub fn select<T>(self, class: Vec<T>) -> Vec<T> {
        class.into_iter().skip(self.number - 1).step_by(self.total).collect()
    }

    /// The inverse of [`Self::select`], given every shard in order.
    pub fn interleave<T>(shards: Vec<Vec<T>>) -> Vec<T> {
        let longest = shards.iter().map(Vec::len).max().unwrap_or(0);
        let mut shards: Vec<_> = shards.into_iter().map(Vec::into_iter).collect();
        let mut class = Vec::new();
        for _ in 0..longest {
            class.extend(shards.iter_mut().filter_map(Iterator::next));
        }
        class
    }
}

impl std::fmt::Display for ShardIndex {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.number, self.total)
    }
}

impl From<ShardIndex> for String {
    fn from(index: ShardIndex) -> Self {
        index.to_string()
    }
}

impl TryFrom<String> for ShardIndex {
    type Error = InvalidShardIndex;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let parse = |(number, total): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, total: total.parse().ok()? })
        };
        let in_range = |it: &Self| (1..=it.total).contains(&it.number) && it.total <= MAX_SHARDS;
        text.split_once('/').and_then(parse).filter(in_range).ok_or(InvalidShardIndex)
    }
}

#[cfg(test)]
mod tests {
    use super::ShardIndex;

    #[test]
    fn interleaving_the_shards_restores_the_class_order() {
        for (students, total) in (0..20).flat_map(|size| (1..9).map(move |total| (size, total))) {
            let class: Vec<usize> = (0..students).collect();
            let shards = ShardIndex::all(total).map(|index| index.select(class.clone())).collect();
            assert_eq!(ShardIndex::interleave(shards), class, "{students} in {total} shards");
        }
    }
}

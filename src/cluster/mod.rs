//! Splits a class into shards for several machines, and joins their work again.
//!
//! Nothing here grades. A shard is an ordinary run of part of a class, stored with what
//! it was made from, so that a merge can tell whether the parts belong together.

pub mod merge;
pub mod shard;
mod share;
pub mod slurm;

pub use share::Share;

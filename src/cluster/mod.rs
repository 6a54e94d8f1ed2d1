//! Splits a class into shards for several machines, and merges their results.
//!
//! Nothing here grades. A shard is an ordinary run of part of a class, stored with a manifest
//! of its inputs, so that a merge can check that the shards belong together.

pub mod dispatch;
pub mod merge;
pub mod slurm;

//! What runs showed, kept so that a regrade repeats none. One file holds one program's runs.
//!
//! The cache is disposable: a file that is damaged or can't be written costs time, never a mark.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_bytes::ByteBuf;

use super::{atomic, workings};
use crate::model::Digest;

pub type Entries = HashMap<Digest, ByteBuf>;

pub fn folder(dir: &Path) -> PathBuf {
    workings(dir).join("cache")
}

pub fn load(path: &Path) -> Entries {
    let bytes = fs::read(path).unwrap_or_default();
    match postcard::take_from_bytes::<Digest>(&bytes) {
        Ok((sum, body)) if sum == Digest::of(body) => {
            postcard::from_bytes(body).unwrap_or_default()
        }
        _ => Entries::new(),
    }
}

pub fn save(path: &Path, entries: &Entries) {
    let Ok(body) = postcard::to_stdvec(entries) else { return };
    let Ok(sum) = postcard::to_stdvec(&Digest::of(&body)) else { return };
    let _ = atomic::write(path, &[sum, body].concat());
}

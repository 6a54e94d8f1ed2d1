//! File contents and the digests that name them.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};

/// Files by relative path, with `/` between folders and no `.` or `..`.
pub type Files = BTreeMap<String, Blob>;

/// A SHA-256 digest, written as hexadecimal text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The digest of any value, for use as a key. A [`Blob`] counts by its own digest.
    pub fn of_value<T: Serialize + ?Sized>(value: &T) -> Self {
        Self::of(&postcard::to_stdvec(value).expect("plain data always serialises"))
    }

    fn parse(text: &str) -> Option<Self> {
        let mut bytes = [0; 32];
        for (index, byte) in bytes.iter_mut().enumerate() {
            *byte = u8::from_str_radix(text.get(2 * index..2 * index + 2)?, 16).ok()?;
        }
        (text.len() == 64).then_some(Self(bytes))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return <[u8; 32]>::deserialize(deserializer).map(Self);
        }
        Self::parse(&String::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("expected 64 hexadecimal digits"))
    }
}

/// Bytes that never change: cheap to clone, and hashed at most once.
///
/// A blob serialises as its digest, which is all that a cache key needs.
#[derive(Clone)]
pub struct Blob(Arc<Contents<dyn AsRef<[u8]> + Send + Sync>>);

struct Contents<T: ?Sized> {
    digest: OnceLock<Digest>,
    bytes: T,
}

impl Blob {
    /// Takes any owner of bytes: a vector, a string, static data or a mapped file.
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self(Arc::new(Contents { digest: OnceLock::new(), bytes }))
    }

    pub fn digest(&self) -> Digest {
        *self.0.digest.get_or_init(|| Digest::of(self))
    }
}

impl Default for Blob {
    fn default() -> Self {
        Self::new(b"")
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0.bytes.as_ref()
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Blob {}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = &self[..self.len().min(80)];
        write!(f, "Blob({} bytes: {})", self.len(), start.escape_ascii())
    }
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digest().serialize(serializer)
    }
}

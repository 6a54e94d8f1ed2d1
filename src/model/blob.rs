//! File contents and the digests that name them.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};

use crate::spool::{self, BLOCK};

/// Files by relative path, with `/` between folders and no `.` or `..`.
pub type Files = BTreeMap<String, Blob>;

/// A SHA-256 digest, written as hexadecimal text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(pub [u8; 32]);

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
pub struct Blob(Arc<Contents<dyn Storage>>);

struct Contents<T: ?Sized> {
    digest: OnceLock<Digest>,
    bytes: T,
}

trait Storage: Send + Sync {
    fn size(&self) -> usize;
    fn get(&self, range: Range<usize>) -> &[u8];
}

impl<T: AsRef<[u8]> + Send + Sync> Storage for T {
    fn size(&self) -> usize {
        self.as_ref().len()
    }

    fn get(&self, range: Range<usize>) -> &[u8] {
        &self.as_ref()[range]
    }
}

impl Storage for spool::Bytes {
    fn size(&self) -> usize {
        self.size()
    }

    fn get(&self, range: Range<usize>) -> &[u8] {
        self.get(range)
    }
}

impl Blob {
    /// Takes any owner of bytes: a vector, a string or static data.
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self(Arc::new(Contents { digest: OnceLock::new(), bytes }))
    }

    /// Reads at most `limit` bytes into the spool. Use it for all that grows with the class.
    pub fn read(reader: impl Read, limit: u64) -> Result<Self, spool::Error> {
        let bytes = spool::Bytes::read(reader, limit)?;
        Ok(Self(Arc::new(Contents { digest: OnceLock::new(), bytes })))
    }

    /// Like [`Self::read`], for bytes that are in memory. They stay there if the disk fails.
    pub fn copy_of(bytes: &[u8]) -> Self {
        Self::read(bytes, bytes.len() as u64).unwrap_or_else(|_| Self::new(bytes.to_vec()))
    }

    pub fn len(&self) -> usize {
        self.0.bytes.size()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes in order. Unlike one slice, this never has all of a large blob in memory.
    pub fn blocks(&self) -> impl Iterator<Item = &[u8]> {
        let starts = (0..self.len()).step_by(BLOCK);
        starts.map(|start| self.0.bytes.get(start..self.len().min(start + BLOCK)))
    }

    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        self.blocks().try_for_each(|block| out.write_all(block))
    }

    pub fn reader(&self) -> BlobReader {
        BlobReader { blob: self.clone(), position: 0 }
    }

    pub fn digest(&self) -> Digest {
        let hash = || self.blocks().fold(Sha256::new(), Sha256::chain_update).finalize();
        *self.0.digest.get_or_init(|| Digest(hash().into()))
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
        self.0.bytes.get(0..self.len())
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.blocks().eq(other.blocks())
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

/// A cursor that brings into memory only the parts of a blob that it reads.
#[derive(Clone)]
pub struct BlobReader {
    blob: Blob,
    position: u64,
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.position.min(self.blob.len() as u64) as usize;
        let length = buffer.len().min(self.blob.len() - start);
        buffer[..length].copy_from_slice(self.blob.0.bytes.get(start..start + length));
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for BlobReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => (self.blob.len() as u64).checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

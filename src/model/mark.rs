//! A person's ruling on one item of one student.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Digest, Points};

/// The item under which a person says how many days late the work was.
pub const LATE_DAYS: &str = "late-days";

/// The item `copied:OTHER` is 1 where a person confirmed copying with the student
/// `OTHER`, and 0 where they dismissed it.
pub const COPIED: &str = "copied";

/// Marks are only ever added: a change of mind is a new mark that replaces older ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// Unique among all copies of the results.
    pub id: String,
    pub student: String,
    pub item: String,
    /// `None` withdraws the marks that this one replaces.
    pub marks: Option<Points>,
    pub comment: Option<String>,
    pub by: String,
    pub at: Timestamp,
    /// The work that was marked, from `score::work`. Other work makes the mark stale.
    pub work: Digest,
    /// The ids of the marks that the marker saw and overruled. Two marks that
    /// nothing replaces, and that differ, are a conflict.
    pub replaces: Vec<String>,
}

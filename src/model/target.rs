//! What a manual mark applies to.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Item, ItemId, Points, Rubric, SourcePlace, StudentId};

const LATE_DAYS: &str = "late-days";
const COPIED: &str = "copied";

/// Stored, typed and published as its [`Self::id`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum MarkTarget {
    /// A rubric item, which may have been removed since.
    Item(ItemId),
    /// `late-days`: the mark is the number of days that the work was late.
    LateDays,
    /// `copied:OTHER`: 1 confirms copying between the student and `OTHER`, and 0 dismisses it.
    Copied(StudentId),
    /// `line:DIGEST:NUMBER`: a comment with no value, on a line of the file with that digest.
    /// In a notebook, it is `line:DIGEST:CELL.NUMBER`.
    Line { digest: String, place: SourcePlace },
}

impl MarkTarget {
    pub fn parse(id: &str) -> Self {
        let line = |rest: &str| {
            let (digest, place) = rest.split_once(':')?;
            Some(Self::Line { digest: digest.to_owned(), place: SourcePlace::from_id(place)? })
        };
        match id.split_once(':') {
            Some((COPIED, other)) => Self::Copied(other.into()),
            Some(("line", rest)) => line(rest).unwrap_or_else(|| Self::Item(id.into())),
            None if id == LATE_DAYS => Self::LateDays,
            _ => Self::Item(id.into()),
        }
    }

    pub fn id(&self) -> Cow<'_, str> {
        match self {
            Self::Item(id) => id.as_str().into(),
            Self::LateDays => LATE_DAYS.into(),
            Self::Copied(other) => format!("{COPIED}:{other}").into(),
            Self::Line { digest, place } => format!("line:{digest}:{}", place.id()).into(),
        }
    }

    pub fn item<'a>(&self, rubric: &'a Rubric) -> Option<&'a Item> {
        rubric.item(&self.id())
    }

    /// The lowest and highest valid mark. `None` for a line or a removed item.
    pub fn range(&self, rubric: &Rubric) -> Option<(Points, Points)> {
        match self {
            Self::LateDays => Some((Points::zero(), i64::from(u32::MAX).into())),
            Self::Copied(_) => Some((Points::zero(), 1.into())),
            Self::Item(_) | Self::Line { .. } => self.item(rubric).map(Item::range),
        }
    }

    /// This target as a student may see it. A copying decision must not name the other student.
    pub fn anonymous(&self) -> Self {
        if self.is_copied() { Self::Item(COPIED.into()) } else { self.clone() }
    }

    pub fn is_copied(&self) -> bool {
        matches!(self, Self::Copied(_))
    }

    pub fn is_line(&self) -> bool {
        self.place().is_some()
    }

    pub fn place(&self) -> Option<SourcePlace> {
        if let Self::Line { place, .. } = self { Some(*place) } else { None }
    }
}

/// Whether a rubric item with this id would be mistaken for late days or a copying decision.
pub fn is_reserved_item_id(id: &str) -> bool {
    matches!(MarkTarget::parse(id), MarkTarget::LateDays | MarkTarget::Copied(_))
}

impl Default for MarkTarget {
    fn default() -> Self {
        Self::Item(ItemId::default())
    }
}

impl From<String> for MarkTarget {
    fn from(id: String) -> Self {
        Self::parse(&id)
    }
}

impl From<MarkTarget> for String {
    fn from(target: MarkTarget) -> Self {
        target.id().into_owned()
    }
}

impl fmt::Display for MarkTarget {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&super::text::one_line(&*self.id()))
    }
}

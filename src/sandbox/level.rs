//! The levels of isolation.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How well programs are isolated from the machine. A stronger level compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    /// Limits only.
    None,
    /// A separate user id, and seccomp. This needs root.
    User,
    /// Landlock and seccomp.
    Landlock,
    /// Namespaces and seccomp.
    Namespaces,
    /// Namespaces, Landlock and seccomp.
    Full,
}

impl Level {
    /// Strongest first.
    pub const ALL: [Self; 5] =
        [Self::Full, Self::Namespaces, Self::Landlock, Self::User, Self::None];

    pub fn has_namespaces(self) -> bool {
        self >= Self::Namespaces
    }

    /// Whether programs are confined, but see the machine's own `/dev/shm` and `/etc`.
    pub fn shares_paths(self) -> bool {
        matches!(self, Self::Landlock | Self::User)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::User => "user",
            Self::None => "none",
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no sandbox level {0:?}; the levels are {all}", all = Level::ALL.map(Level::name).join(", "))]
pub struct UnknownLevel(String);

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Self, UnknownLevel> {
        Self::ALL.into_iter().find(|level| level.name() == name).ok_or(UnknownLevel(name.into()))
    }
}

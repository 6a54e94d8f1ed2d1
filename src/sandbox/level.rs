//! The named degrees of isolation.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How far programs are kept from the machine. The stronger level is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    /// Limits only.
    None,
    /// A user id of the program's own, and seccomp. Only root can grant it.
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

    /// Whether programs are confined, but meet the machine's own `/dev/shm` and `/etc`.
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

impl FromStr for Level {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|level| level.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("there is no sandbox level {name:?}; the levels are {names}")
        })
    }
}

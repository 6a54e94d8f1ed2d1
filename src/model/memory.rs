//! Memory checks. A case's memory result is an [`Outcome`] of its own, beside its verdict.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Outcome, Role, Status, Verdict};

/// The value of a suite's `memcheck`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MemoryTool {
    Asan,
    Valgrind,
}

impl MemoryTool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Asan => "AddressSanitizer",
            Self::Valgrind => "Valgrind",
        }
    }

    /// The program that must be installed besides the compiler.
    pub fn command(self) -> Option<&'static str> {
        (self == Self::Valgrind).then_some("valgrind")
    }
}

/// Why a case fails its memory check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MemoryCause {
    Leak,
    InvalidRead,
    InvalidWrite,
    InvalidAccess,
    UseAfterFree,
    DoubleFree,
    InvalidFree,
    MismatchedFree,
    Uninitialised,
    Overlap,
    Other,
    Unfinished,
    NoOutput,
}

impl MemoryCause {
    pub const ALL: [Self; 13] = [
        Self::Leak,
        Self::InvalidRead,
        Self::InvalidWrite,
        Self::InvalidAccess,
        Self::UseAfterFree,
        Self::DoubleFree,
        Self::InvalidFree,
        Self::MismatchedFree,
        Self::Uninitialised,
        Self::Overlap,
        Self::Other,
        Self::Unfinished,
        Self::NoOutput,
    ];

    /// A fixed phrase, which students also see for a hidden case.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Leak => "memory leak",
            Self::InvalidRead => "invalid read",
            Self::InvalidWrite => "invalid write",
            Self::InvalidAccess => "invalid access",
            Self::UseAfterFree => "use after free",
            Self::DoubleFree => "double free",
            Self::InvalidFree => "invalid free",
            Self::MismatchedFree => "mismatched allocation and release",
            Self::Uninitialised => "use of an uninitialised value",
            Self::Overlap => "copy between overlapping blocks",
            Self::Other => "invalid use of memory",
            Self::Unfinished => "the program did not run to its end",
            Self::NoOutput => "the program printed nothing",
        }
    }
}

impl Outcome {
    /// The case's memory result. A case that never ran has its own outcome as that. One that ran
    /// without a check is not graded, so a missing result can never count as clean.
    pub fn memory_result(&self) -> &Self {
        static UNCHECKED: LazyLock<Outcome> = LazyLock::new(|| {
            let reason = "Markwell made no memory check of this case; please report this as a bug";
            Outcome::not_run(Status::GraderError(reason.to_owned()))
        });
        match (&self.memory, self.verdict) {
            (Some(memory), _) => memory,
            (None, Verdict::CompileError | Verdict::Missing | Verdict::NotRun) => self,
            (None, _) => &UNCHECKED,
        }
    }

    /// What the memory check found, such as "24 bytes leaked, allocated at list.c:17".
    pub fn memory_errors(&self) -> impl Iterator<Item = &str> {
        let failure = self.memory.iter().flat_map(|memory| &memory.failure);
        failure.flat_map(|failure| failure.texts(&[Role::MemoryErrors])).flat_map(str::lines)
    }
}

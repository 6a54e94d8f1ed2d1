//! How the sandbox and the machine interfered with a run, and how that changes its outcome.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::{Outcome, Status};

/// Something that a program asked for and the sandbox denied.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Refusal {
    /// It works at the level `full`, but not at the current level.
    AtThisLevel(String),
    Ipc,
    Network,
    /// Something that no level offers, such as a system call.
    Feature(String),
    OtherProcess,
    OutsideFolder,
    /// More processes and threads than this.
    Processes(u32),
    /// More open files than this.
    OpenFiles(u64),
    /// More bytes of files than this.
    Space(u64),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtThisLevel(what) | Self::Feature(what) => f.write_str(what),
            Self::Ipc => {
                f.write_str("System V IPC or a message queue (the suite has no allow = [\"ipc\"])")
            }
            Self::Network => {
                f.write_str("a network socket (the suite has no allow = [\"loopback\"])")
            }
            Self::OtherProcess => f.write_str("access to a process that the program did not start"),
            Self::OutsideFolder => {
                f.write_str("access to a file outside the program's folder and $TMPDIR")
            }
            Self::Processes(most) => write!(f, "more than {most} processes and threads"),
            Self::OpenFiles(most) => write!(f, "more than {most} open files"),
            Self::Space(bytes) => write!(f, "more than {} MiB of files", bytes >> 20),
        }
    }
}

/// Everything that makes a run differ from one outside Markwell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interference {
    pub refused: BTreeSet<Refusal>,
    /// Whether the program was stopped for the size of its files.
    pub wrote_too_much: bool,
    /// A machine problem that may have affected the run. A pass still counts, but a failure is not
    /// graded. Serializing fails if this is set, so that the run is never cached.
    #[serde(serialize_with = "only_if_absent")]
    pub machine_error: Option<String>,
}

fn only_if_absent<S: Serializer>(machine_error: &Option<String>, to: S) -> Result<S::Ok, S::Error> {
    match machine_error {
        Some(machine_error) => Err(serde::ser::Error::custom(machine_error)),
        None => to.serialize_none(),
    }
}

impl Interference {
    /// The reason, if any, why a failure of this run can't be graded on this machine.
    pub fn obstacle(&self) -> Option<String> {
        self.machine_error.clone().or_else(|| match self.refused.first()? {
            Refusal::AtThisLevel(what) => Some(format!(
                "the sandbox refused {what}, which works only at the level `full`; \
                 `markwell doctor` says how to get that level"
            )),
            _ => None,
        })
    }

    /// A sentence that lists what was refused.
    pub fn sentence(&self) -> Option<String> {
        let refused: Vec<_> = self.refused.iter().map(Refusal::to_string).collect();
        (!refused.is_empty()).then(|| format!("The sandbox refused {}.", refused.join(", and ")))
    }

    pub(super) fn apply(&self, mut outcome: Outcome) -> Outcome {
        let Some(failure) = &mut outcome.failure else { return outcome };
        if let Some(why) = self.obstacle() {
            return Outcome::not_run(Status::GraderError(why));
        }
        let Some(sentence) = self.sentence() else { return outcome };
        match &mut failure.advice {
            Some(advice) if advice.contains(&sentence) => {}
            Some(advice) => advice.insert_str(0, &format!("{sentence} ")),
            None => failure.advice = Some(sentence),
        }
        // A correct program may use other system features than the reference does.
        let feature =
            self.refused.iter().find(|it| matches!(it, Refusal::Ipc | Refusal::Feature(_)));
        if let Some(feature) = feature.filter(|_| outcome.is_final_failure()) {
            outcome.status = Status::NeedsReview(format!("the sandbox refused {feature}"));
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Failure, Verdict};

    #[test]
    fn a_machine_error_keeps_a_pass_leaves_a_failure_ungraded_and_cannot_be_stored() {
        let affected =
            Interference { machine_error: Some("full".into()), ..Interference::default() };
        let failed = Outcome::failed(Verdict::WrongOutput, Failure::new("differs"));
        assert!(affected.apply(Outcome::of(Verdict::Pass)).passed());
        assert_eq!(affected.apply(failed).status, Status::GraderError("full".into()));
        assert!(postcard::to_stdvec(&affected).is_err());
        let plain = Interference { refused: [Refusal::Network].into(), ..Interference::default() };
        assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&plain).unwrap()), Ok(plain));
    }
}

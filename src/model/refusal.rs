//! How the sandbox and the machine interfered with a run, and how that changes its outcome.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize, Serializer};
use thiserror::Error;

use super::{Outcome, Status};

/// Something that a program asked for and the sandbox denied.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Error)]
pub enum Refusal {
    /// It works at the level `full`, but not at the current level.
    #[error("{0}")]
    AtThisLevel(String),
    #[error("System V IPC or a message queue (the suite has no allow = [\"ipc\"])")]
    Ipc,
    #[error("a network socket (the suite has no allow = [\"loopback\"])")]
    Network,
    /// Something that no level offers, such as a system call.
    #[error("{0}")]
    Feature(String),
    #[error("access to a process that the program did not start")]
    OtherProcess,
    #[error("access to a file outside the program's folder and $TMPDIR")]
    OutsideFolder,
    #[error("more than {0} processes and threads")]
    Processes(u32),
    #[error("more than {0} open files")]
    OpenFiles(u64),
    /// The limit is in bytes.
    #[error("more than {} MiB of files", .0 >> 20)]
    Space(u64),
}

/// Everything that makes a run differ from one outside Markwell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interference {
    pub refused: BTreeSet<Refusal>,
    /// Whether the output limit was reached by writing files, and not by printing.
    pub wrote_too_much: bool,
    /// A machine problem that may have affected the run. A pass still counts, but a failure is not
    /// graded. Serializing fails if this is set, so that the run is never cached.
    #[serde(serialize_with = "only_if_absent")]
    pub machine_error: Option<String>,
    /// Why an emulation may have given the program other values than the real thing. A pass still
    /// counts, but a failure goes to manual review.
    pub approximation: Option<String>,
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
        if let Some(why) = self.approximation.as_ref().filter(|_| outcome.is_final_failure()) {
            outcome.status = Status::NeedsReview(why.clone());
        }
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

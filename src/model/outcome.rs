//! The verdict on one case, and whether it may become a mark.

use serde::{Deserialize, Serialize};

use super::{Evidence, Failure, Points};

/// The result of one test case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    #[serde(rename = "standing", default, skip_serializing_if = "Status::is_final")]
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Box<Failure>>,
    /// Partial credit: the fraction of the case's weight, above 0 and below 1, that a failure earns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Points>,
    /// Explains a pass, if the verdict is not enough.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// Shown for any verdict, such as a transcript.
    #[serde(rename = "exhibits", default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
    /// What Markwell had to guess in order to run the case. Set it with [`Self::guessed`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guess: Option<String>,
    /// The result of the memory check, in a suite with `memcheck`. It never changes the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<Box<Outcome>>,
    /// Varies from run to run, so it never affects a mark.
    pub cpu_micros: u64,
}

impl Outcome {
    /// A final verdict with no details.
    pub fn of(verdict: Verdict) -> Self {
        Self {
            verdict,
            status: Status::Final,
            failure: None,
            credit: None,
            remark: None,
            evidence: Vec::new(),
            guess: None,
            memory: None,
            cpu_micros: 0,
        }
    }

    pub fn failed(verdict: Verdict, failure: Failure) -> Self {
        Self { failure: Some(Box::new(failure)), ..Self::of(verdict) }
    }

    /// The outcome of a case that scored `fraction` of its weight: a pass from 1 up, a plain
    /// failure from 0 down, and between them a failure with partial credit.
    pub fn scored(fraction: Points, failure: Failure) -> Self {
        if fraction >= 1.into() {
            return Self::of(Verdict::Pass);
        }
        let credit = Some(fraction).filter(Points::is_positive);
        Self { credit, ..Self::failed(Verdict::WrongOutput, failure) }
    }

    /// A case that gave no verdict, with the reason in `status`.
    pub fn not_run(status: Status) -> Self {
        Self { status, ..Self::of(Verdict::NotRun) }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Pass && self.status.is_final()
    }

    /// Whether this is a failure that may cost a mark.
    pub fn is_final_failure(&self) -> bool {
        self.verdict != Verdict::Pass && self.status.is_final()
    }

    /// The partial credit, once the failure is final.
    pub fn final_credit(&self) -> Option<&Points> {
        self.credit.as_ref().filter(|_| self.is_final_failure())
    }

    /// The fraction of the case's weight that is certainly earned.
    pub fn earned(&self) -> Points {
        self.final_credit().cloned().unwrap_or_else(|| i64::from(self.passed()).into())
    }

    /// The partial credit as reports show it: "75% credit". It never rounds to 0% or 100%.
    pub fn credit_text(&self) -> Option<String> {
        let percent = (self.final_credit()? * &100.into()).round_below(&100.into(), 2);
        Some(format!("{}% credit", percent.max(Points::from(1) / &100.into())))
    }

    /// Records that this outcome depends on a guess. A pass stays final. A failure goes to manual
    /// review, since only a [`Status::Final`] failure costs marks.
    #[must_use]
    pub fn guessed(mut self, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        if self.is_final_failure() {
            self.status = Status::NeedsReview(reason.clone());
        }
        self.memory = self.memory.map(|memory| Box::new(memory.guessed(reason.clone())));
        self.guess.get_or_insert(reason);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    WrongOutput,
    Error,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    CompileError,
    Missing,
    NotRun,
}

impl Verdict {
    /// The name that reports show.
    pub fn label(self) -> &'static str {
        match self {
            Self::Pass => "passed",
            Self::WrongOutput => "wrong output",
            Self::Error => "error",
            Self::TimeLimit => "time limit",
            Self::MemoryLimit => "memory limit",
            Self::OutputLimit => "output limit",
            Self::CompileError => "compile error",
            Self::Missing => "missing",
            Self::NotRun => "not run",
        }
    }
}

/// Whether a verdict or a rule result may become a mark.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    #[serde(rename = "decided")]
    Final,
    /// Needs manual review, for this reason.
    #[serde(rename = "unsure")]
    NeedsReview(String),
    /// Not graded, because of this error in Markwell or on the machine.
    #[serde(rename = "fault")]
    GraderError(String),
    /// A hidden case, left out of a student's own check.
    Withheld,
}

impl Status {
    pub fn is_final(&self) -> bool {
        *self == Self::Final
    }

    pub fn grader_error(&self) -> Option<&str> {
        if let Self::GraderError(reason) = self { Some(reason) } else { None }
    }

    /// Why the result needs manual review or was not graded.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::NeedsReview(reason) | Self::GraderError(reason) => Some(reason),
            Self::Final | Self::Withheld => None,
        }
    }
}

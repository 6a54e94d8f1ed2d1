//! A validated assignment, whole and in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::generate::Generate;
use crate::compare::expect::{Checker, CompareOptions, Expect};
use crate::kinds::call::config as call;
use crate::kinds::dialogue::config::Dialogue;
use crate::model::{
    Blob, FilePattern, Files, ItemId, Job, Points, Program, Recipe, Rubric, SuiteName,
};
use crate::rules::config::Rule;

#[derive(Clone, Debug)]
pub struct Assignment {
    pub id: String,
    pub rubric: Rubric,
    /// The text of `rubrics/ID.toml`, as saved.
    pub rubric_file: Blob,
    /// The suites that the rubric names, in its order.
    pub suites: Vec<Suite>,
    /// By item id: the rule that decides it, and the gate that it must pass.
    pub rules: BTreeMap<ItemId, Rule>,
    pub gates: BTreeMap<ItemId, Rule>,
    /// Everything under `testcases/ID/`.
    pub helpers: Files,
    /// Everything under `reference/ID/`; empty where there is no reference.
    pub reference: Files,
}

#[derive(Clone, Debug)]
pub struct Suite {
    pub name: SuiteName,
    /// The entry of the rubric's `wanted` to run.
    pub program: FilePattern,
    pub recipe: Recipe,
    /// The instructor's files that are laid over the submission before it is built.
    pub support: Files,
    /// In grading, the number of time limits after which the other cases are not run.
    pub give_up_after: Option<usize>,
    /// Whether a student who fails only hidden cases is shown a generated failing input.
    pub counterexample: bool,
    /// What the suite's own keys make of a case that sets none: the pattern for generated ones.
    pub blank: Case,
    pub calls: call::SuiteKeys,
    pub generate: Option<Generate>,
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub weight: Points,
    pub hidden: bool,
    pub hint: Option<String>,
    pub tags: Vec<String>,
    /// Arguments, input, files and limits: all that the student's process may see.
    pub job: Job,
    pub expected: Expected,
    pub kind: Kind,
}

/// What a run must leave behind.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    pub stdout: Option<Expect>,
    pub files: BTreeMap<String, Expect>,
    /// How the case compares text that does not say so itself.
    pub way: CompareOptions,
    /// `None` accepts any exit status, though no signal.
    pub exit: Option<i32>,
    /// An exit status that passes the case whatever was printed.
    pub or_exit: Option<i32>,
    /// Judges the output in place of a comparison.
    pub checker: Option<Checker>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Feeds the program and compares what it writes.
    Io,
    /// Calls a Python function.
    Call(Box<call::Call>),
    /// Runs a Python file, to see it demonstrate a function.
    Demo(Box<call::Demo>),
    /// Answers the program as it asks, and judges the timeline.
    Dialogue(Arc<Dialogue>),
    /// Would be `Io`, but expects nothing yet: `markwell record` fills it in.
    Unrecorded,
    /// Stands for a hidden case in a student's kit: a weight and tags, no more.
    Withheld,
}

impl Case {
    /// The instructor's program that judges the case: its checker or its examiner.
    pub fn judge(&self) -> Option<&Program> {
        match &self.kind {
            Kind::Dialogue(dialogue) => dialogue.examiner.as_deref(),
            _ => self.expected.checker.as_ref().map(|checker| &checker.program),
        }
    }
}

impl Suite {
    /// Whether the program must run from the submission's top folder, with no file moved.
    pub fn keeps_folder_layout(&self) -> bool {
        let is_jes = |kind: &Kind| matches!(kind, Kind::Dialogue(it) if it.jes.is_some());
        self.cases.iter().any(|case| is_jes(&case.kind))
    }

    /// Whether the suite gains generated cases before it is run.
    pub fn generates(&self) -> bool {
        self.generate.as_ref().is_some_and(|generate| generate.cases > 0)
    }
}

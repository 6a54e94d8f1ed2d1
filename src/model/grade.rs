//! Grades with their evidence. Every number is already rounded, so reports only print them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    CaseResult, FileEntry, Item, LineComment, ManualMark, MarkTarget, Points, Rubric, Source,
    Status, SubmissionResult,
};

/// A scored class. The fields that it shares with [`super::ClassRun`] mean the same.
#[derive(Clone, Debug)]
pub struct Results {
    pub assignment: String,
    pub rubric: Rubric,
    pub sandbox: String,
    pub toolchains: BTreeMap<String, String>,
    pub reference: Vec<FileEntry>,
    pub warnings: Vec<String>,
    pub students: Vec<Student>,
}

#[derive(Clone, Debug)]
pub struct Student {
    pub record: SubmissionResult,
    pub grade: Grade,
}

impl Student {
    /// Whether any case or item has failed, even one that is worth no marks.
    pub fn has_failure(&self) -> bool {
        self.has_failure_outside(&[])
    }

    /// Like [`Self::has_failure`], but ignores bonus items and their cases.
    pub fn missed_a_requirement(&self, rubric: &Rubric) -> bool {
        let bonus: Vec<&Item> = rubric.items.iter().filter(|item| item.bonus).collect();
        self.has_failure_outside(&bonus)
    }

    /// The reasons why cases or rules were not graded.
    pub fn grader_errors(&self) -> impl Iterator<Item = &str> {
        let outcomes = self.record.cases().map(|(_, case)| &case.outcome);
        let cases = outcomes.flat_map(|it| it.memory.as_deref().into_iter().chain([it]));
        let cases = cases.map(|outcome| &outcome.status);
        let rules = self.record.rule_results.values().chain(self.record.gates.values());
        cases.chain(rules.map(|it| &it.status)).filter_map(Status::grader_error)
    }

    fn has_failure_outside(&self, optional: &[&Item]) -> bool {
        let is_optional = |name: &str, case: &CaseResult| {
            optional.iter().filter(|item| !item.memory).any(|item| {
                matches!(&item.source, Source::Cases { suite, tag, .. }
                    if suite == name && tag.as_ref().is_none_or(|tag| case.tags.contains(tag)))
            })
        };
        let mut failed = self.record.cases().filter(|(_, case)| case.outcome.is_final_failure());
        let mut unmet = self.grade.items.iter().filter(|line| line.met == Some(false));
        unmet.any(|line| optional.iter().all(|item| item.id != *line.target.id()))
            || failed.any(|(suite, case)| !is_optional(&suite.name, case))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GradeStatus {
    Graded,
    NeedsReview,
    NotGraded,
}

impl GradeStatus {
    /// The name in `results.json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::NeedsReview => "needs-review",
            Self::NotGraded => "not-graded",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grade {
    pub status: GradeStatus,
    /// The total so far, after caps and penalties.
    pub score: Points,
    /// Given once the grade is complete.
    pub letter: Option<String>,
    /// The marks that depend on withheld cases.
    pub withheld: Points,
    /// The rubric's items in order, then any entries for late days, copying and removed items.
    pub items: Vec<ItemGrade>,
    /// The changes to the sum of the items, in order: floors, lateness, copying.
    pub adjustments: Vec<Adjustment>,
    /// The most days by which any part was late.
    pub late_days: u32,
    /// Sorted by file and line.
    pub line_comments: Vec<LineComment>,
}

impl Grade {
    pub fn item(&self, id: &str) -> Option<&ItemGrade> {
        self.items.iter().find(|item| item.target.id() == id)
    }

    pub fn line(&self, target: &MarkTarget) -> Option<&ItemGrade> {
        self.items.iter().find(|item| item.target == *target)
    }
}

/// Who decided an item, if anyone has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ItemState {
    Automatic,
    #[serde(rename = "by-person")]
    Manual,
    #[default]
    #[serde(rename = "waiting")]
    NeedsReview,
    NotGraded,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ItemGrade {
    pub target: MarkTarget,
    pub title: String,
    pub max: Points,
    pub state: ItemState,
    /// What the item adds. `None`, like `met`, if it needs review or was not graded.
    pub score: Option<Points>,
    pub met: Option<bool>,
    /// The part of `max` that depends on withheld cases.
    pub withheld: Points,
    /// Safe for students: it contains nothing from a hidden case.
    pub evidence: String,
    pub details: EvidenceDetails,
    /// More evidence, for the instructor only.
    pub private: Vec<String>,
    /// The automatic score, if a manual mark overrides it.
    pub automatic: Option<Points>,
    /// The manual mark that applies.
    pub mark: Option<ManualMark>,
    /// Manual marks that are kept but do not apply: stale, in conflict or out of range.
    pub set_aside: Vec<ManualMark>,
}

/// The lines of an item's evidence that a report can omit if it shows the failures in full.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EvidenceDetails {
    pub suite_failure: Option<String>,
    pub cases: Vec<String>,
}

impl ItemGrade {
    /// The evidence without its details. A line about a case stays if it is the only line.
    pub fn summary(&self) -> Vec<&str> {
        let EvidenceDetails { suite_failure, cases } = &self.details;
        let mut lines: Vec<&str> = self.evidence.lines().collect();
        lines.retain(|line| suite_failure.as_deref() != Some(line));
        if lines.len() > 1 {
            lines.retain(|line| cases.iter().all(|case| case.lines().next() != Some(line)));
        }
        lines
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub reason: String,
    /// What it adds to the total.
    pub marks: Points,
}

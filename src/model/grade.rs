//! Marks with their reasons. Every figure is already rounded: reports only print them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    CaseResult, FileEntry, Item, ItemId, LineComment, ManualMark, Points, Rubric, Source,
    SubmissionResult,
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
    /// Whether a case or an item is known to have failed, even one that is worth nothing.
    pub fn fell_short(&self) -> bool {
        self.fell_short_outside(&[])
    }

    /// Like [`Self::fell_short`], but a bonus item is optional, and so are its cases.
    pub fn missed_a_requirement(&self, rubric: &Rubric) -> bool {
        let bonus: Vec<&Item> = rubric.items.iter().filter(|item| item.bonus).collect();
        self.fell_short_outside(&bonus)
    }

    fn fell_short_outside(&self, optional: &[&Item]) -> bool {
        let is_optional = |name: &str, case: &CaseResult| {
            optional.iter().any(|item| {
                matches!(&item.source, Source::Cases { suite, tag, .. }
                    if suite == name && tag.as_ref().is_none_or(|tag| case.tags.contains(tag)))
            })
        };
        let failed = |case: &&CaseResult| case.outcome.status.is_final() && !case.outcome.passed();
        let mut unmet = self.grade.items.iter().filter(|line| line.met == Some(false));
        unmet.any(|line| optional.iter().all(|item| item.id != line.id))
            || self.record.suites.iter().any(|suite| {
                suite.cases.iter().filter(failed).any(|case| !is_optional(&suite.name, case))
            })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum GradeStatus {
    Graded,
    NeedsReview,
    NotGraded,
}

impl GradeStatus {
    /// As the results spell it.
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
    /// The marks that ride on withheld cases.
    pub withheld: Points,
    /// The rubric's items in order, then `late-days` where a person is asked for it or gave it.
    pub items: Vec<ItemGrade>,
    /// What was done to the sum of the items, in order: floors, lateness, copying.
    pub adjustments: Vec<Adjustment>,
    /// The most days by which any part was late.
    pub late_days: u32,
    /// What markers wrote on lines of the files, by file and line.
    pub line_comments: Vec<LineComment>,
}

impl Grade {
    pub fn item(&self, id: &str) -> Option<&ItemGrade> {
        self.items.iter().find(|item| item.id == id)
    }
}

/// Who decided an item, if anyone has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ItemState {
    Automatic,
    ByPerson,
    Waiting,
    NotGraded,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ItemGrade {
    pub id: ItemId,
    pub title: String,
    pub max: Points,
    pub state: ItemState,
    /// What the item adds; `None`, like `met`, while it waits or was not graded.
    pub score: Option<Points>,
    pub met: Option<bool>,
    /// The part of `max` that rides on withheld cases.
    pub withheld: Points,
    /// For anyone: it holds nothing of a hidden case.
    pub evidence: String,
    /// More evidence, for the instructor alone.
    pub private: Vec<String>,
    /// What the machine gave, where a person's mark stands in its place.
    pub automatic: Option<Points>,
    /// The person's mark that is in force.
    pub mark: Option<ManualMark>,
    /// Marks that are kept but not in force: stale, in conflict or out of range.
    pub set_aside: Vec<ManualMark>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Adjustment {
    pub reason: String,
    /// What it adds to the total.
    pub marks: Points,
}

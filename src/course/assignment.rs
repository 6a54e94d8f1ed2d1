//! A validated assignment, with all its files in memory.

use std::collections::{BTreeMap, BTreeSet};

use super::generate::Generate;
pub use crate::kinds::Case;
use crate::model::{Blob, FilePattern, Files, ItemId, Recipe, Rubric, SuiteName};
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

impl Assignment {
    /// The ids and the code of the cells that any suite provides for this required file.
    pub fn provided_cells(&self, file: &FilePattern) -> Vec<(String, String)> {
        let suites = self.suites.iter().filter(|suite| suite.program == *file);
        let (mut ids, cells) = (BTreeSet::new(), suites.flat_map(|suite| &suite.cells));
        cells.filter(|(id, _)| ids.insert(id)).cloned().collect()
    }
}

#[derive(Clone, Debug)]
pub struct Suite {
    pub name: SuiteName,
    /// The required file to run.
    pub program: FilePattern,
    pub recipe: Recipe,
    /// The instructor's files that are added to the submission before it is built.
    pub support: Files,
    /// The ids and the code of the instructor's cells in a notebook, in order.
    pub cells: Vec<(String, String)>,
    /// In grading, the number of timeouts after which the other cases are not run.
    pub give_up_after: Option<usize>,
    /// Whether a student who fails only hidden cases is shown a generated failing input.
    pub counterexample: bool,
    /// A case with only the suite's defaults. Generated cases start from it.
    pub default_case: Case,
    pub generate: Option<Generate>,
    pub cases: Vec<Case>,
    /// What the instructor should know about how its cases were listed.
    pub warnings: Vec<String>,
}

impl Suite {
    /// Whether the program must run from the submission's top folder, with no file moved.
    pub fn keeps_folder_layout(&self) -> bool {
        self.cases.iter().any(|case| case.kind.keeps_folder_layout())
    }

    /// A copy of the suite with other cases.
    pub fn with_cases(&self, cases: impl IntoIterator<Item = Case>) -> Self {
        Self { cases: cases.into_iter().collect(), ..self.clone() }
    }

    /// Whether its cases are unit tests that the reference solution has yet to list.
    pub fn is_unlisted(&self) -> bool {
        self.cases.is_empty() && self.default_case.unit_suite().is_some()
    }

    /// Whether the suite gains generated cases before it is run.
    pub fn generates(&self) -> bool {
        self.generate.as_ref().is_some_and(|generate| generate.cases > 0)
    }
}

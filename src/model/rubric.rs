//! A validated rubric. It is stored with the results that it scores.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FilePattern, ItemId, Points, SuiteName};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rubric {
    pub title: String,
    /// The sum of the items that add marks, without the bonus items.
    pub max: Points,
    /// The decimal places that marks are rounded to.
    pub decimals: u8,
    pub items: Vec<Item>,
    pub groups: Vec<Group>,
    /// Highest first.
    pub letters: Vec<Letter>,
    /// The files that students must submit.
    #[serde(rename = "wanted")]
    pub required_files: Vec<FilePattern>,
    /// The time zone of every time that has no zone of its own.
    pub zone: Option<String>,
    pub attempt: Attempt,
    pub unit: Unit,
    pub deadline: Option<Deadline>,
    /// The percentage lost once a marker confirms copying.
    pub copying_penalty: Points,
    /// For each required file, the support files of the suites that run it. Intake uses them.
    #[serde(skip)]
    pub provided: BTreeMap<FilePattern, Provided>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Provided {
    /// Their file names. A student's copy of one is not the program.
    pub names: BTreeSet<String>,
    /// The words in their code and in the suites' commands and `sources`. These show which of the
    /// student's files and folders they use. `*` means any file.
    pub words: BTreeSet<String>,
    /// Whether every such suite provides the required file itself.
    pub is_driver: bool,
}

impl Rubric {
    /// Whether the required file is the instructor's own, which uses the student's files.
    pub fn is_driver(&self, pattern: &str) -> bool {
        self.provided.get(pattern).is_some_and(|provided| provided.is_driver)
    }

    pub fn item(&self, id: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.id == id)
    }

    /// Whether an item scores the memory results of this suite.
    pub fn scores_memory(&self, name: &str) -> bool {
        let mut items = self.items.iter().filter(|item| item.memory);
        items.any(|item| matches!(&item.source, Source::Cases { suite, .. } if suite == name))
    }

    /// The indexes of the items, each after those that it needs. An item that is part of a cycle,
    /// or that depends on a cycle or on an unknown item, is left out.
    pub fn scoring_order(&self) -> Vec<usize> {
        let (mut order, mut placed) = (Vec::new(), BTreeSet::new());
        let mut rest: Vec<usize> = (0..self.items.len()).collect();
        loop {
            let is_ready =
                |at: &mut usize| self.items[*at].needs.iter().all(|id| placed.contains(id));
            let ready: Vec<usize> = rest.extract_if(.., is_ready).collect();
            if ready.is_empty() {
                return order;
            }
            placed.extend(ready.iter().map(|&at| &self.items[at].id));
            order.extend(ready);
        }
    }
}

/// Which of several attempts counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Attempt {
    First,
    #[default]
    Last,
}

/// What attempts and lateness apply to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// The work as a whole.
    #[default]
    Submission,
    /// Each required file by itself.
    File,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deadline {
    /// Work submitted up to the end of this minute is on time.
    pub due: Timestamp,
    pub grace_minutes: u32,
    /// The percentage of the earned mark that each started day costs.
    pub per_day: Points,
    /// Work submitted after the end of this minute earns nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cutoff: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub id: String,
    pub title: String,
    /// The least that the group's items add up to.
    pub floor: Option<Points>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Letter {
    pub letter: String,
    /// The lowest percentage that earns it.
    pub from: Points,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub id: ItemId,
    pub title: String,
    pub group: Option<String>,
    pub effect: Effect,
    /// The item adds to the score, but not to the rubric's total.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bonus: bool,
    pub source: Source,
    /// The item scores the memory results of its cases, and not their verdicts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub memory: bool,
    /// The items that must be met, or this one earns nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<ItemId>,
    /// The required file that the item is about; `None` for the whole submission.
    pub file: Option<FilePattern>,
    /// What a marker looks for. Never shown to students.
    pub marking_points: Vec<String>,
    /// What a marker is shown besides the file.
    pub show: Vec<Show>,
    /// Where the answer is, if the file is a notebook.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<AnswerPlace>,
}

/// The part of a notebook that answers an item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AnswerPlace {
    /// The cell with this id or tag.
    Cell(String),
    /// The cells from otter's `BEGIN QUESTION` comment to its `END QUESTION`, counted from 1.
    Question(usize),
}

impl Item {
    /// The least and the most that the item can add, which limit a manual mark.
    /// A cap takes 1 for met and 0 for not.
    pub fn range(&self) -> (Points, Points) {
        match &self.effect {
            Effect::Adds(marks) => (Points::zero(), marks.clone()),
            Effect::Deducts(marks) => (-marks.clone(), Points::zero()),
            Effect::Caps(_) => (Points::zero(), 1.into()),
        }
    }

    /// What the item counts towards the rubric's total.
    pub fn share_of_total(&self) -> Points {
        if self.bonus { Points::zero() } else { self.max() }
    }

    /// The most that the item adds.
    pub fn max(&self) -> Points {
        if let Effect::Adds(marks) = &self.effect { marks.clone() } else { Points::zero() }
    }
}

/// What an item does to the total. No amount is negative.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// Adds this much when met.
    Adds(Points),
    /// Takes this much off when not met.
    Deducts(Points),
    /// When not met, limits the item's group, or else the total, to this.
    Caps(Points),
}

/// What decides an item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// The cases of a suite, or those of them with a tag.
    Cases { suite: SuiteName, tag: Option<String>, sharing: Sharing },
    /// A source rule; the submission's result has its outcome under the item's id.
    Rule,
    /// Manual marking. An optional item is 0 until it is set, and never delays a grade.
    #[serde(rename = "person")]
    Manual { optional: bool },
}

/// How passed cases become marks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sharing {
    ByWeight,
    AllOrNothing,
    /// Each failed case takes its weight off the item's marks, down to 0.
    Subtract,
    /// The best tier reached gives its marks.
    Tiers(Vec<Tier>),
}

/// Reached when `percent` of the weight of the item's cases with `tag` has passed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tier {
    pub marks: Points,
    pub tag: Option<String>,
    pub percent: Points,
}

/// Evidence to collect for a manual item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Show {
    /// Longest function, deepest nesting and repeated blocks.
    Style,
    /// CPU time against the reference.
    Cpu,
    /// What the other items found, and the files that the program loaded.
    Behaviour,
}

//! Groups the students who failed an item for the same reasons, so that one mark covers them all.
//!
//! The students of a group failed the same cases with the same causes. So a mark that excuses an
//! extra line feed never applies to a student who also has a real mistake, and "wrong output" on
//! one case is not treated like "wrong output" on all. Where a dialogue needs manual review, they
//! also printed the same words.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::json;

use super::anonymize::Anonymizer;
use super::api::{Params, Reply, Session, not_found, reply};
use super::basis::Basis;
use crate::diag::Diagnostic;
use crate::model::text::{count, one_line};
use crate::model::{CaseResult, Digest, Item, MarkTarget, Points, Role, Source, Student};
use crate::report::html::cases::Selection;
use crate::report::html::statistics;
use crate::report::html::student::Score;
use crate::results::ScoredClass;

/// How much of a wording a group's title quotes.
const MAX_QUOTED_CHARS: usize = 160;

#[derive(Serialize)]
pub struct Group<'a> {
    pub item: &'a str,
    pub cause: String,
    /// Such as "3 of 32 cases"; `None` for an item with no cases.
    pub extent: Option<String>,
    #[serde(skip)]
    pub students: Vec<&'a Student>,
    /// Identifies the group among the item's groups.
    key: Digest,
    size: usize,
    /// How many of them have a manual mark.
    #[serde(rename = "ruled")]
    marked: usize,
}

/// Everything that automatic grading found wrong in one item of one student.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Failures<'a> {
    in_source: Vec<&'a str>,
    /// For each case of the item, why it failed.
    in_cases: Vec<Option<&'a str>>,
    /// The ids of the needed items that are not met, which a mark on this item would override.
    unmet_needs: Vec<&'a str>,
    /// The partial credit of each case. One mark does not suit students whose credit differs.
    credits: Vec<Option<Points>>,
    /// For some cases, by position, the [`words`] that were printed in place of the expected ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    wordings: Vec<(usize, String)>,
}

impl<'a> Failures<'a> {
    /// `None` where there are none.
    fn of(item: &'a Item, student: &'a Student) -> Option<Self> {
        let Student { record, grade } = student;
        let own = record.rule_results.get(&item.id).filter(|_| item.source == Source::Rule);
        let rules = own.into_iter().chain(record.gates.get(&item.id)).filter(|it| !it.absent);
        let in_source = rules
            .filter_map(|it| it.status.reason().or((!it.met).then_some(it.summary.as_str())))
            .collect();
        let is_unmet = |id: &&str| grade.item(id).is_some_and(|it| it.met == Some(false));
        let unmet_needs = item.needs.iter().map(|id| id.as_str()).filter(is_unmet).collect();
        let wordings = wordings(item, student).map(|(at, text)| (at, words(text))).collect();
        let mut failures =
            Self { in_source, unmet_needs, wordings, in_cases: Vec::new(), credits: Vec::new() };
        if let Source::Cases { .. } = item.source {
            let (suite, selection) = Selection::of_item(item, record)?;
            let scored = |case: &'a CaseResult| match item.memory {
                true => case.outcome.memory_result(),
                false => &case.outcome,
            };
            let outcomes = || selection.cases(suite).map(scored);
            failures.in_cases =
                outcomes().map(|it| it.status.reason().or(statistics::cause(suite, it))).collect();
            failures.credits = outcomes().map(|it| it.credit.clone()).collect();
        }
        (failures.in_source.len() + failures.unmet_needs.len() + failures.failed_cases() > 0)
            .then_some(failures)
    }

    fn failed_cases(&self) -> usize {
        self.in_cases.iter().flatten().count()
    }

    fn describe(&self) -> String {
        let distinct: BTreeSet<_> = self.in_cases.iter().flatten().collect();
        let causes = distinct.into_iter().chain(&self.in_source);
        let causes = causes.map(|cause| cause.trim_end_matches('.').to_owned());
        let needs = self.unmet_needs.iter().map(|id| format!("`{id}` is not met"));
        needs.chain(causes).collect::<Vec<_>>().join("; ")
    }

    fn extent(&self) -> Option<String> {
        let all = count(self.in_cases.len(), "case");
        let partial = Some(self.credits.iter().flatten().count()).filter(|cases| *cases > 0);
        let partial = partial.map(|cases| format!(", {cases} with partial credit"));
        let partial = partial.unwrap_or_default();
        (self.failed_cases() > 0).then(|| format!("{} of {all}{partial}", self.failed_cases()))
    }
}

/// What a student printed in place of the expected words, with the position of each case.
fn wordings<'a>(item: &'a Item, student: &'a Student) -> impl Iterator<Item = (usize, &'a str)> {
    let selected = Selection::of_item(item, &student.record).filter(|_| !item.memory);
    let cases =
        selected.into_iter().flat_map(|(suite, selection)| Vec::from_iter(selection.cases(suite)));
    cases.enumerate().filter_map(|(at, case)| {
        let mut evidence = case.outcome.failure.as_ref()?.evidence.iter();
        Some((at, evidence.find_map(|it| it.text_for(Role::Wording))?))
    })
}

/// `text` without letter case, spacing, the punctuation of sentences, and the format of money.
fn words(text: &str) -> String {
    let text = text.to_lowercase().replace(['$', '£', '€', '…', '"', '!'], "");
    let words = text.split_whitespace().map(|word| {
        let word = word.trim_end_matches(['.', ',', ':', ';']);
        word.strip_suffix(".00").or(word.strip_suffix(".0")).unwrap_or(word)
    });
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The start of a group's title, if the group has a wording.
fn quotation(item: &Item, student: &Student) -> String {
    let mut lines: Vec<&str> = wordings(item, student).flat_map(|(_, text)| text.lines()).collect();
    lines.dedup();
    let mut text = lines.join(" / ");
    if let Some((end, _)) = text.char_indices().nth(MAX_QUOTED_CHARS) {
        // A name that is cut in two could not be hidden.
        text.replace_range(text[..end].rfind(' ').unwrap_or(0).., " …");
    }
    if text.is_empty() { text } else { format!("printed “{text}”; ") }
}

/// The groups of every item, the largest first.
pub fn groups(class: &ScoredClass) -> Vec<Group<'_>> {
    let items = class.rubric().items.iter();
    let mut groups: Vec<Group> = items.flat_map(|item| groups_of(class, item)).collect();
    groups.sort_by_key(|group| Reverse(group.size));
    groups
}

fn groups_of<'a>(class: &'a ScoredClass, item: &'a Item) -> impl Iterator<Item = Group<'a>> {
    let mut by_failures: BTreeMap<Failures, Vec<&Student>> = BTreeMap::new();
    for student in &class.results().students {
        if let Some(failures) = Failures::of(item, student) {
            by_failures.entry(failures).or_default().push(student);
        }
    }
    by_failures.into_iter().map(|(failures, students)| Group {
        item: &item.id,
        cause: quotation(item, students[0]) + &failures.describe(),
        extent: failures.extent(),
        key: Digest::of_value(&failures),
        size: students.len(),
        marked: students.iter().filter_map(|it| it.grade.item(&item.id)?.mark.as_ref()).count(),
        students,
    })
}

pub(super) fn list(session: &Session, params: Params) -> Reply {
    let class = session.class()?;
    let mut groups = groups(&class);
    for group in groups.iter_mut().filter(|_| params.hide_names) {
        for student in &group.students {
            group.cause = Anonymizer::of(&student.record).text(&group.cause).into_owned();
        }
    }
    reply(groups)
}

pub(super) fn members(session: &Session, Params { item: target, digest, .. }: Params) -> Reply {
    let class = session.class()?;
    let item = target.item(class.rubric()).ok_or_else(not_found)?;
    let member = |student: &Student| {
        let Score { text, tone } = Score::of(student.grade.line(&target)?, class.rubric());
        Some(json!({"basis": Basis::of(&class, student, &target), "words": text, "tone": tone}))
    };
    let group = groups_of(&class, item).find(|group| group.key == digest);
    reply(Vec::from_iter(group.into_iter().flat_map(|group| group.students).filter_map(member)))
}

/// The other students in the group of `id` who have no manual mark on `target`.
pub fn unmarked_in_group<'a>(
    class: &'a ScoredClass,
    id: &str,
    target: &MarkTarget,
) -> Result<Vec<&'a Student>, Diagnostic> {
    let is_own = |student: &&Student| student.record.who.id == id;
    let mut groups = target.item(class.rubric()).into_iter().flat_map(|it| groups_of(class, it));
    let Some(mut group) = groups.find(|group| group.students.iter().any(is_own)) else {
        let message = format!("grading found no failure in `{target}` of {}", one_line(id));
        return Err(Diagnostic::new(message, "`markwell mark DIR --list` shows the groups"));
    };
    group.students.retain(|student| !is_own(student) && class.current(student, target).is_empty());
    Ok(group.students)
}

//! `results.json`. Fields are only ever added; `docs/results.md` describes each.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::model::{
    CaseInput, CaseResult, Counterexample, GradeStatus, ItemGrade, ItemState, ManualMark, Points,
    Results, Status, Student, SuiteResult, Verdict,
};

const FORMAT: u32 = 1;

pub fn write(results: &Results, mut out: impl Write) -> io::Result<()> {
    let class = Class {
        format: FORMAT,
        assignment: &results.assignment,
        title: &results.rubric.title,
        max: results.rubric.max.round(results.rubric.decimals).to_json(),
        sandbox: &results.sandbox,
        toolchains: &results.toolchains,
        warnings: &results.warnings,
        students: &results.students,
    };
    serde_json::to_writer_pretty(&mut out, &class)?;
    writeln!(out)
}

#[derive(Serialize)]
struct Class<'a> {
    format: u32,
    assignment: &'a str,
    title: &'a str,
    max: Value,
    sandbox: &'a str,
    toolchains: &'a BTreeMap<String, String>,
    warnings: &'a [String],
    #[serde(serialize_with = "one_at_a_time")]
    students: &'a [Student],
}

fn one_at_a_time<S: Serializer>(students: &&[Student], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(students.iter().map(Entry::of))
}

#[derive(Serialize)]
struct Entry<'a> {
    id: &'a str,
    name: Option<&'a str>,
    status: GradeStatus,
    score: Value,
    letter: Option<&'a str>,
    hidden_marks: Value,
    late_days: u32,
    adjustments: Vec<Adjustment<'a>>,
    notes: &'a [String],
    items: Vec<Item<'a>>,
    cases: Vec<Case<'a>>,
    counterexamples: Vec<Example<'a>>,
}

#[derive(Serialize)]
struct Example<'a> {
    suite: &'a str,
    #[serde(flatten)]
    input: &'a CaseInput,
    expected: &'a str,
    actual: &'a str,
    verdict: Verdict,
    cause: &'a str,
}

#[derive(Serialize)]
struct Adjustment<'a> {
    reason: &'a str,
    marks: Value,
}

#[derive(Serialize)]
struct Item<'a> {
    id: &'a str,
    title: &'a str,
    max: Value,
    score: Option<Value>,
    met: Option<bool>,
    state: ItemState,
    evidence: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    automatic: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<Ruling<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    set_aside: Vec<Ruling<'a>>,
}

#[derive(Serialize)]
struct Ruling<'a> {
    marks: Option<Value>,
    by: &'a str,
    at: jiff::Timestamp,
    comment: Option<&'a str>,
}

#[derive(Serialize)]
struct Case<'a> {
    suite: &'a str,
    name: &'a str,
    verdict: Verdict,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    undecided: Option<&'a str>,
}

impl<'a> Entry<'a> {
    fn of(Student { record, grade }: &'a Student) -> Self {
        let adjustments = grade.adjustments.iter();
        let cases = record.suites.iter().flat_map(|suite| {
            let ran = suite.cases.iter().filter(|case| case.outcome.status != Status::Withheld);
            ran.map(move |case| Case::of(suite, case))
        });
        Self {
            id: &record.who.id,
            name: record.who.name.as_deref(),
            status: grade.status,
            score: grade.score.to_json(),
            letter: grade.letter.as_deref(),
            hidden_marks: grade.withheld.to_json(),
            late_days: grade.late_days,
            adjustments: adjustments
                .map(|step| Adjustment { reason: &step.reason, marks: step.marks.to_json() })
                .collect(),
            notes: &record.notes,
            items: grade.items.iter().map(Item::of).collect(),
            cases: cases.collect(),
            counterexamples: record.counterexamples.iter().map(Example::of).collect(),
        }
    }
}

impl<'a> Example<'a> {
    fn of(example: &'a Counterexample) -> Self {
        let Counterexample { suite, input, expected, actual, verdict, failure } = example;
        Self { suite, input, expected, actual, verdict: *verdict, cause: &failure.cause }
    }
}

impl<'a> Item<'a> {
    fn of(item: &'a ItemGrade) -> Self {
        let sentences = item.evidence.lines().chain(item.private.iter().map(String::as_str));
        Self {
            id: &item.id,
            title: &item.title,
            max: item.max.to_json(),
            score: item.score.as_ref().map(Points::to_json),
            met: item.met,
            state: item.state,
            evidence: sentences.collect::<Vec<_>>().join(" "),
            automatic: item.automatic.as_ref().map(Points::to_json),
            mark: item.mark.as_ref().map(Ruling::of),
            set_aside: item.set_aside.iter().map(Ruling::of).collect(),
        }
    }
}

impl<'a> Ruling<'a> {
    fn of(mark: &'a ManualMark) -> Self {
        let marks = mark.marks.as_ref().map(Points::to_json);
        Self { marks, by: &mark.by, at: mark.at, comment: mark.comment.as_deref() }
    }
}

impl<'a> Case<'a> {
    fn of(suite: &'a SuiteResult, case: &'a CaseResult) -> Self {
        let outcome = &case.outcome;
        let undecided = match &outcome.status {
            Status::NeedsReview(reason) | Status::GraderError(reason) => Some(reason.as_str()),
            Status::Final | Status::Withheld => None,
        };
        let shared = suite.suite_failure.as_ref().filter(|_| !outcome.passed());
        let cause = outcome.failure.as_deref().or(shared).map(|failure| failure.cause.as_str());
        let (suite, verdict) = (&suite.name, outcome.verdict);
        Self { suite, name: &case.name, verdict, hidden: case.hidden, cause, undecided }
    }
}

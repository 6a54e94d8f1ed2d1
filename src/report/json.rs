//! `results.json`. Fields are only ever added; `docs/results.md` describes each.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use crate::model::{
    Adjustment, CaseInput, CaseResult, Counterexample, GradeStatus, ItemGrade, ItemState,
    ManualMark, MarkTarget, Points, Results, Status, Student, SuiteResult, Verdict,
};
use crate::results::{Part, StudentView};

const FORMAT: u32 = 1;
/// Starts a line within the list of students.
const STUDENT_LINE: &str = "\n    ";

/// The file for a class, with a part for each student.
pub fn parts(results: &Results) -> Vec<Part> {
    let element = |results: &Results, index: usize| {
        let separator = if index == 0 { "" } else { "," };
        let student = pretty(&StudentJson::new(&results.students[index]));
        format!("{separator}{STUDENT_LINE}{}", student.replace('\n', STUDENT_LINE))
    };
    let empty = pretty(&ClassJson::new(results, Vec::new())) + "\n";
    let (start, end) = empty.split_at(empty.rfind(']').expect("the list of students is last"));
    let indent = if results.students.is_empty() { "" } else { "\n  " };
    let students = (0..results.students.len()).map(|index| Part::OfStudent(index, element));
    let [start, end] = [start.to_owned(), format!("{indent}{end}")].map(Part::Text);
    [start].into_iter().chain(students).chain([end]).collect()
}

pub fn write_for_student(
    results: &Results,
    view: &StudentView,
    mut out: impl Write,
) -> io::Result<()> {
    writeln!(out, "{}", pretty(&ClassJson::new(results, vec![StudentJson::new(view)])))
}

fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain data always serialises")
}

#[derive(Serialize)]
struct ClassJson<'a> {
    format: u32,
    assignment: &'a str,
    title: &'a str,
    max: Value,
    sandbox: &'a str,
    toolchains: &'a BTreeMap<String, String>,
    warnings: &'a [String],
    students: Vec<StudentJson<'a>>,
}

#[derive(Serialize)]
struct StudentJson<'a> {
    id: &'a str,
    name: Option<&'a str>,
    status: GradeStatus,
    score: Value,
    letter: Option<&'a str>,
    hidden_marks: Value,
    late_days: u32,
    adjustments: Vec<Value>,
    notes: &'a [String],
    items: Vec<ItemJson<'a>>,
    cases: Vec<CaseJson<'a>>,
    counterexamples: Vec<CounterexampleJson<'a>>,
}

#[derive(Serialize)]
struct CounterexampleJson<'a> {
    suite: &'a str,
    #[serde(flatten)]
    input: &'a CaseInput,
    expected: &'a str,
    actual: &'a str,
    verdict: Verdict,
    cause: &'a str,
}

#[derive(Serialize)]
struct ItemJson<'a> {
    id: &'a MarkTarget,
    title: &'a str,
    max: Value,
    score: Option<Value>,
    met: Option<bool>,
    state: ItemState,
    evidence: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    automatic: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    set_aside: Vec<Value>,
}

#[derive(Serialize)]
struct CaseJson<'a> {
    suite: &'a str,
    name: &'a str,
    verdict: Verdict,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    undecided: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory: Option<MemoryJson<'a>>,
}

#[derive(Serialize)]
struct MemoryJson<'a> {
    clean: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a str>,
    errors: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    undecided: Option<&'a str>,
}

impl<'a> ClassJson<'a> {
    fn new(results: &'a Results, students: Vec<StudentJson<'a>>) -> Self {
        Self {
            format: FORMAT,
            assignment: &results.assignment,
            title: &results.rubric.title,
            max: results.rubric.max.round(results.rubric.decimals).to_json(),
            sandbox: &results.sandbox,
            toolchains: &results.toolchains,
            warnings: &results.warnings,
            students,
        }
    }
}

impl<'a> StudentJson<'a> {
    fn new(Student { record, grade }: &'a Student) -> Self {
        let adjustment =
            |it: &Adjustment| json!({"reason": it.reason, "marks": it.marks.to_json()});
        let cases = record.suites.iter().flat_map(|suite| {
            let ran = suite.cases.iter().filter(|case| case.outcome.status != Status::Withheld);
            ran.map(move |case| CaseJson::new(suite, case))
        });
        Self {
            id: &record.who.id,
            name: record.who.name.as_deref(),
            status: grade.status,
            score: grade.score.to_json(),
            letter: grade.letter.as_deref(),
            hidden_marks: grade.withheld.to_json(),
            late_days: grade.late_days,
            adjustments: grade.adjustments.iter().map(adjustment).collect(),
            notes: &record.notes,
            items: grade.items.iter().map(ItemJson::new).collect(),
            cases: cases.collect(),
            counterexamples: record.counterexamples.iter().map(CounterexampleJson::new).collect(),
        }
    }
}

impl<'a> CounterexampleJson<'a> {
    fn new(example: &'a Counterexample) -> Self {
        let Counterexample { suite, input, expected, actual, verdict, failure } = example;
        Self { suite, input, expected, actual, verdict: *verdict, cause: &failure.cause }
    }
}

impl<'a> ItemJson<'a> {
    fn new(item: &'a ItemGrade) -> Self {
        let sentences = item.evidence.lines().chain(item.private.iter().map(String::as_str));
        Self {
            id: &item.target,
            title: &item.title,
            max: item.max.to_json(),
            score: item.score.as_ref().map(Points::to_json),
            met: item.met,
            state: item.state,
            evidence: sentences.collect::<Vec<_>>().join(" "),
            automatic: item.automatic.as_ref().map(Points::to_json),
            mark: item.mark.as_ref().map(mark_json),
            set_aside: item.set_aside.iter().map(mark_json).collect(),
        }
    }
}

fn mark_json(ManualMark { marks, by, at, comment, .. }: &ManualMark) -> Value {
    json!({"marks": marks.as_ref().map(Points::to_json), "by": by, "at": at, "comment": comment})
}

impl<'a> CaseJson<'a> {
    fn new(suite: &'a SuiteResult, case: &'a CaseResult) -> Self {
        let outcome = &case.outcome;
        let suite_failure = suite.suite_failure.as_ref().filter(|_| !outcome.passed());
        let cause =
            outcome.failure.as_deref().or(suite_failure).map(|failure| failure.cause.as_str());
        let (suite, verdict, undecided) = (&suite.name, outcome.verdict, outcome.status.reason());
        let credit = outcome.final_credit().map(Points::to_json);
        let memory = outcome.memory.as_deref().map(|memory| MemoryJson {
            clean: memory.status.is_final().then(|| memory.passed()),
            cause: memory.failure.as_ref().map(|failure| failure.cause.as_str()),
            errors: outcome.memory_errors().collect(),
            undecided: memory.status.reason(),
        });
        Self {
            suite,
            name: &case.name,
            verdict,
            hidden: case.hidden,
            cause,
            undecided,
            credit,
            memory,
        }
    }
}

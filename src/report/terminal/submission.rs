//! What a student reads after checking one submission: the failures, then the marks.

use std::collections::{BTreeSet, HashMap};

use super::evidence::{exhibit, failure};
use super::{BAD, FAINT, GOOD, OPEN, STRONG, indent, paint, table};
use crate::model::text::{one_line, printable, sentence, wanted_file};
use crate::model::{
    CaseResult, Evidence, Failure, ItemGrade, ItemState, Points, Rubric, Source, Status, Student,
    SubmissionResult, SuiteResult,
};
use crate::report::{adjustments_shown, is_bonus, signed, tally, title_of};

/// In a terminal's width, unlike the explanation on the feedback page.
const ABOUT_HIDDEN_CASES: &str = "\
Hidden cases are further tests that only grading runs. They check that a program
solves the whole problem, and not only the examples.";

/// How many of a suite's failures are shown whole, unless all are asked for.
const SHOWN_WHOLE: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    FirstFailures,
    EveryFailure,
}

pub fn submission(rubric: &Rubric, student: &Student, detail: Detail) -> String {
    let Student { record, grade } = student;
    let mut page = Page { record, detail, told: HashMap::new(), shortened: false };
    let mut text = format!("{}\n", paint(STRONG, one_line(&rubric.title)));
    text.extend(record.notes.iter().map(|note| format!("Note: {}\n", one_line(note))));
    text.extend(record.suites.iter().map(|suite| page.suite(suite)));
    if page.shortened {
        text += &format!("\n{}\n", paint(FAINT, "Add --all to see every failure in full."));
    }
    let rows: Vec<_> = grade.items.iter().flat_map(|item| rows(rubric, item)).collect();
    let faults = grade.items.iter().filter(|item| item.state == ItemState::NotGraded);
    let faults: BTreeSet<String> = faults.map(|item| printable(&item.evidence) + "\n").collect();
    text += &format!("\n{}\n{}", table(&rows), faults.into_iter().collect::<String>());
    if grade.withheld.is_positive() {
        text += &format!("{}\n", paint(FAINT, ABOUT_HIDDEN_CASES));
    }
    format!("{text}{}\n", paint(STRONG, total(rubric, student)))
}

struct Page<'a> {
    record: &'a SubmissionResult,
    detail: Detail,
    /// Where each compile error and traceback was first shown.
    told: HashMap<(&'a str, &'a str), &'a str>,
    shortened: bool,
}

impl<'a> Page<'a> {
    fn suite(&mut self, suite: &'a SuiteResult) -> String {
        let ran = suite.cases.iter().filter(|case| case.outcome.status != Status::Withheld);
        let ran: Vec<&CaseResult> = ran.collect();
        let passed = ran.iter().filter(|case| case.outcome.passed()).count();
        if passed == ran.len() {
            return String::new();
        }
        let file = self.record.file_for(&suite.program);
        let file = file.map_or_else(|| wanted_file(&suite.program), one_line);
        let function = suite.function().map(|name| format!(", function {}", one_line(name)));
        let tested = format!("{} ({file}{})", one_line(&suite.name), function.unwrap_or_default());
        let name = paint(STRONG, tested);
        let mut text = format!("\n{name}: {}\n", tally(&ran));
        let mut whole = 0;
        for case in &ran {
            text += &indent(&self.case(case, &mut whole), 2);
        }
        if let Some(suite_failure) = &suite.suite_failure {
            let heading = format!("{} {}", paint(BAD, "✗"), one_line(&suite_failure.cause));
            text += &indent(&self.once(heading, suite_failure, &suite.name), 2);
        }
        text
    }

    fn case(&mut self, case: &'a CaseResult, whole: &mut usize) -> String {
        let (name, outcome) = (one_line(&case.name), &case.outcome);
        let (sign, why) = match (&outcome.status, &outcome.failure) {
            (Status::NeedsReview(reason), _)
                if outcome.failure.is_some() || !outcome.evidence.is_empty() =>
            {
                (paint(OPEN, "?"), reason)
            }
            (Status::Final, Some(failure)) => (paint(BAD, "✗"), &failure.cause),
            _ => return String::new(),
        };
        let heading = format!("{sign} {name}: {}", one_line(why));
        let hint = case.hint.iter().map(|hint| indent(&format!("Hint: {}", printable(hint)), 2));
        if *whole >= SHOWN_WHOLE && self.detail == Detail::FirstFailures {
            self.shortened = true;
            return format!("{heading}\n") + &hint.collect::<String>();
        }
        let text = match &outcome.failure {
            Some(failure) => self.once(heading, failure, &case.name),
            None => heading + "\n",
        };
        *whole += usize::from(text.lines().count() > 1 || !outcome.evidence.is_empty());
        let evidence = outcome.evidence.iter().map(|shown| indent(&exhibit(shown), 2));
        let remark = outcome.remark.iter().map(|remark| indent(&one_line(sentence(remark)), 2));
        text + &remark.chain(evidence).chain(hint).collect::<String>()
    }

    /// The failure under its heading, or where to find it if its error was shown before.
    fn once(&mut self, heading: String, shown: &'a Failure, place: &'a str) -> String {
        if let Some(error) = error_of(shown).filter(|_| self.detail == Detail::FirstFailures) {
            if let Some(first) = self.told.get(&(shown.cause.as_str(), error)) {
                return format!("{heading}, as in {}\n", one_line(first));
            }
            self.told.insert((&shown.cause, error), place);
        }
        format!("{heading}\n{}", indent(&failure(shown), 2))
    }
}

/// A compiler's message or a traceback, less the last line, which may quote the input.
fn error_of(failure: &Failure) -> Option<&str> {
    failure.evidence.iter().find_map(|exhibit| match exhibit {
        Evidence::Text { label, text }
            if [Evidence::ERRORS, Evidence::MESSAGE].contains(&&**label) =>
        {
            Some(text.rsplit_once('\n').map_or(&**text, |(frames, _)| frames))
        }
        _ => None,
    })
}

/// The item with its marks, and a further row for each further sentence of evidence.
fn rows(rubric: &Rubric, item: &ItemGrade) -> Vec<Vec<String>> {
    let source = rubric.item(&item.id).map(|item| &item.source);
    if source == Some(&Source::Person { optional: true }) && item.state == ItemState::Automatic {
        return Vec::new();
    }
    let visible = &item.max - &item.withheld;
    let (sign, marks) = match (&item.score, item.state) {
        (None, ItemState::NotGraded) => (paint(OPEN, "!"), "not graded".to_owned()),
        (None, _) if item.max.is_zero() => (paint(OPEN, "?"), "manual review".to_owned()),
        (None, _) => (paint(OPEN, "?"), format!("{} in manual review", item.max)),
        (Some(_), _) if visible.is_zero() && item.withheld.is_positive() => {
            (paint(FAINT, "-"), format!("{} hidden", item.withheld))
        }
        (Some(score), _) => {
            let sign = match item.met {
                Some(true) => paint(GOOD, "✓"),
                _ if is_bonus(item, rubric) => paint(FAINT, "-"),
                _ => paint(BAD, "✗"),
            };
            let marks = match (item.max.is_zero(), item.withheld.is_zero()) {
                (true, _) if score.is_zero() => String::new(),
                (true, _) => signed(score),
                (false, true) => format!("{score} of {visible}"),
                (false, false) => format!("{score} of {visible} visible"),
            };
            (sign, marks)
        }
    };
    let plain = matches!(source, Some(Source::Person { .. })) && item.score.is_none();
    let mut lines: Vec<&str> = item.evidence.lines().collect();
    if plain || item.state == ItemState::NotGraded {
        lines.clear();
    }
    // A suite's error and its single cases are shown in full above the table.
    lines.retain(|line| !line.starts_with("Testing of "));
    if lines.len() > 1 {
        lines.retain(|line| !line.starts_with("The case"));
    }
    let mut evidence = lines.into_iter().map(|line| paint(FAINT, one_line(line)));
    let bonus = if is_bonus(item, rubric) { " (bonus)" } else { "" };
    let title = format!("{sign} {}{bonus}", one_line(&item.title));
    let first = vec![title, marks, evidence.next().unwrap_or_default()];
    [first]
        .into_iter()
        .chain(evidence.map(|line| vec![String::new(), String::new(), line]))
        .collect()
}

fn total(rubric: &Rubric, Student { grade, .. }: &Student) -> String {
    let open = |state| -> Points {
        let counted = grade.items.iter().filter(|item| !is_bonus(item, rubric));
        counted.filter(|item| item.state == state).map(|item| &item.max).sum()
    };
    let rest = [
        (grade.withheld.clone(), "hidden"),
        (open(ItemState::Waiting), "in manual review"),
        (open(ItemState::NotGraded), "not graded"),
    ];
    let seen = rubric.max.round(rubric.decimals) - &rest.iter().map(|(marks, _)| marks).sum();
    let steps = adjustments_shown(grade);
    let steps =
        steps.iter().map(|step| format!("{}: {}\n", one_line(title_of(step)), signed(&step.marks)));
    let visible = if grade.withheld.is_positive() { " visible" } else { "" };
    let mut text =
        format!("{}Marks: {} of {seen}{visible}", steps.collect::<String>(), grade.score);
    if grade.score > seen && rubric.items.iter().any(|item| item.bonus) {
        text += " (with bonus marks)";
    }
    for (marks, how) in rest.iter().filter(|(marks, _)| marks.is_positive()) {
        text += &format!(", {marks} more {} {how}", if *marks == 1.into() { "is" } else { "are" });
    }
    text + &grade
        .letter
        .as_ref()
        .map_or_else(String::new, |letter| format!(" ({})", one_line(letter)))
}

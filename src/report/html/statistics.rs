//! Statistics for the class report. None of them is a mark.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::{CaseResult, GradeStatus, Item, Outcome, Results, SuiteResult, Verdict, group};

/// The bars of the histogram, each a tenth of the total.
pub const BINS: usize = 10;

/// The totals of the students who were graded or need manual review, lowest first.
pub fn totals(results: &Results) -> Vec<f64> {
    let counted = results.students.iter().filter(|it| it.grade.status != GradeStatus::NotGraded);
    let mut totals: Vec<f64> = counted.map(|student| student.grade.score.to_f64()).collect();
    totals.sort_by(f64::total_cmp);
    totals
}

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub fn median(sorted: &[f64]) -> Option<f64> {
    mean(sorted.get(sorted.len().checked_sub(1)? / 2..=sorted.len() / 2)?)
}

/// How many totals fall in each tenth of `max`. Full marks, or more, count in the last.
pub fn histogram(totals: &[f64], max: f64) -> [usize; BINS] {
    let mut bins = [0; BINS];
    for total in totals {
        // The small term keeps a total that is exactly on an edge out of the bin below.
        let bin = if max > 0.0 { total * BINS as f64 / max + 1e-9 } else { 0.0 };
        bins[(bin as usize).min(BINS - 1)] += 1;
    }
    bins
}

/// How many students met an item in full, and for how many it is decided.
pub fn met(results: &Results, item: &Item) -> (usize, usize) {
    let decided = results.students.iter().filter_map(|student| student.grade.item(&item.id)?.met);
    decided.fold((0, 0), |(met, all), is_met| (met + usize::from(is_met), all + 1))
}

/// The results of one case across the class.
pub struct CaseRate<'a> {
    pub suite: &'a str,
    pub case: &'a CaseResult,
    /// The students who submitted the file and got a verdict.
    pub tried: usize,
    /// The students who failed, as indexes into the class.
    pub failed: Vec<usize>,
    causes: BTreeMap<&'a str, usize>,
}

impl CaseRate<'_> {
    pub fn failure_rate(&self) -> f64 {
        self.failed.len() as f64 / self.tried.max(1) as f64
    }

    pub fn most_common_cause(&self) -> Option<&str> {
        self.causes.iter().min_by_key(|(_, times)| Reverse(**times)).map(|(cause, _)| *cause)
    }
}

/// Every case of every student, with the student's index.
fn all_cases(results: &Results) -> impl Iterator<Item = (usize, &SuiteResult, &CaseResult)> {
    results.students.iter().enumerate().flat_map(|(index, student)| {
        let suites = student.record.suites.iter();
        suites.flat_map(move |suite| suite.cases.iter().map(move |case| (index, suite, case)))
    })
}

/// Every case, the most failed first.
pub fn case_rates(results: &Results) -> Vec<CaseRate<'_>> {
    let mut rates = Vec::new();
    for ((suite, _), runs) in group(all_cases(results).map(|it| ((&it.1.name, &it.2.name), it))) {
        let (failed, causes) = Default::default();
        let mut rate = CaseRate { suite, case: runs[0].2, tried: 0, failed, causes };
        for (student, suite, case) in runs.into_iter().filter(|(_, _, case)| was_tried(case)) {
            rate.tried += 1;
            if let Some(cause) = cause(suite, &case.outcome) {
                rate.failed.push(student);
                *rate.causes.entry(cause).or_default() += 1;
            }
        }
        rates.push(rate);
    }
    rates.sort_by(|a, b| b.failure_rate().total_cmp(&a.failure_rate()));
    rates
}

/// Each cause of failure with the indexes of its students, the most common first.
pub fn causes(results: &Results) -> Vec<(&str, Vec<usize>)> {
    let mut causes =
        group(all_cases(results).flat_map(|(index, suite, case)| {
            causes_of(suite, case).map(move |cause| (cause, index))
        }));
    causes.iter_mut().for_each(|(_, students)| students.dedup());
    causes.sort_by_key(|(cause, students)| (Reverse(students.len()), *cause));
    causes
}

/// Why a case failed, and any error that its memory check found. A crash is named only once.
pub fn causes_of<'a>(
    suite: &'a SuiteResult,
    case: &'a CaseResult,
) -> impl Iterator<Item = &'a str> {
    let outcome = &case.outcome;
    let found = outcome.memory.as_deref().filter(|_| outcome.memory_errors().next().is_some());
    [outcome].into_iter().chain(found).filter_map(|outcome| cause(suite, outcome))
}

fn was_tried(case: &CaseResult) -> bool {
    case.outcome.status.is_final() && case.outcome.verdict != Verdict::Missing
}

/// Why a case failed; `None` if it passed or has no verdict.
pub fn cause<'a>(suite: &'a SuiteResult, outcome: &'a Outcome) -> Option<&'a str> {
    if outcome.verdict == Verdict::Pass || !outcome.status.is_final() {
        return None;
    }
    let failure = outcome.failure.as_deref().or(suite.suite_failure.as_ref());
    Some(failure.map_or(outcome.verdict.label(), |failure| &failure.cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_is_the_mean_of_the_middle_two() {
        assert_eq!(median(&[]), None);
        assert_eq!(median(&[1.0, 2.0, 9.0]), Some(2.0));
        assert_eq!(median(&[1.0, 2.0, 4.0, 9.0]), Some(3.0));
    }

    #[test]
    fn a_total_on_an_edge_goes_in_the_upper_bin_and_full_marks_stay_in_the_last_bin() {
        let bins = histogram(&[-1.0, 0.0, 0.21, 0.7], 0.7);
        assert_eq!(bins, [2, 0, 0, 1, 0, 0, 0, 0, 0, 1]);
        assert_eq!(histogram(&[0.0], 0.0)[0], 1);
    }
}

//! Figures about a whole class, for the report. None of them is a mark.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::model::{CaseResult, GradeStatus, Item, Results, SuiteResult, Verdict};

/// The bars of the histogram, each a tenth of the total.
pub const BINS: usize = 10;

/// The totals of the students who were graded, or wait for a person, lowest first.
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
    let grades = results.students.iter().flat_map(|student| &student.grade.items);
    let decided = grades.filter(|grade| grade.id == item.id).filter_map(|grade| grade.met);
    decided.fold((0, 0), |(met, all), is_met| (met + usize::from(is_met), all + 1))
}

/// How one case went across the class.
pub struct CaseRate<'a> {
    pub suite: &'a str,
    pub case: &'a CaseResult,
    /// The students who handed the file in and got a verdict.
    pub tried: usize,
    /// The students who failed, by their places in the class.
    pub failed: Vec<usize>,
    causes: BTreeMap<&'a str, usize>,
}

impl CaseRate<'_> {
    pub fn share(&self) -> f64 {
        self.failed.len() as f64 / self.tried.max(1) as f64
    }

    pub fn commonest_cause(&self) -> Option<&str> {
        self.causes.iter().min_by_key(|(_, times)| Reverse(**times)).map(|(cause, _)| *cause)
    }
}

/// Every case, the most failed first.
pub fn case_rates(results: &Results) -> Vec<CaseRate<'_>> {
    let mut rates: Vec<CaseRate> = Vec::new();
    let mut places = HashMap::new();
    let students = results.students.iter().enumerate();
    let suites =
        students.flat_map(|(at, it)| it.record.suites.iter().map(move |suite| (at, suite)));
    for (student, suite) in suites {
        for case in &suite.cases {
            let place = *places.entry((&suite.name, &case.name)).or_insert_with(|| {
                let (failed, causes) = (Vec::new(), BTreeMap::new());
                rates.push(CaseRate { suite: &suite.name, case, tried: 0, failed, causes });
                rates.len() - 1
            });
            let rate = &mut rates[place];
            rate.tried += usize::from(was_tried(case));
            if let Some(cause) = cause(suite, case).filter(|_| was_tried(case)) {
                rate.failed.push(student);
                *rate.causes.entry(cause).or_default() += 1;
            }
        }
    }
    rates.sort_by(|a, b| b.share().total_cmp(&a.share()));
    rates
}

/// Each cause of failure with the places of the students who met it, the commonest first.
pub fn causes(results: &Results) -> Vec<(&str, Vec<usize>)> {
    let mut tally: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (place, student) in results.students.iter().enumerate() {
        let own: BTreeSet<&str> = (student.record.suites.iter())
            .flat_map(|suite| suite.cases.iter().filter_map(|case| cause(suite, case)))
            .collect();
        own.into_iter().for_each(|cause| tally.entry(cause).or_default().push(place));
    }
    let mut causes: Vec<_> = tally.into_iter().collect();
    causes.sort_by_key(|(_, students)| Reverse(students.len()));
    causes
}

fn was_tried(case: &CaseResult) -> bool {
    case.outcome.status.is_final() && case.outcome.verdict != Verdict::Missing
}

/// Why a case was lost; `None` if it passed or has no verdict.
pub fn cause<'a>(suite: &'a SuiteResult, case: &'a CaseResult) -> Option<&'a str> {
    let outcome = &case.outcome;
    if outcome.verdict == Verdict::Pass || !outcome.status.is_final() {
        return None;
    }
    let failure = outcome.failure.as_deref().or(suite.suite_failure.as_ref());
    Some(failure.map_or(outcome.verdict.words(), |failure| &failure.cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_class_lies_between_two() {
        assert_eq!(median(&[]), None);
        assert_eq!(median(&[1.0, 2.0, 9.0]), Some(2.0));
        assert_eq!(median(&[1.0, 2.0, 4.0, 9.0]), Some(3.0));
    }

    #[test]
    fn edges_go_up_and_full_marks_stay_in_the_last_bin() {
        let bins = histogram(&[-1.0, 0.0, 0.21, 0.7], 0.7);
        assert_eq!(bins, [2, 0, 0, 1, 0, 0, 0, 0, 0, 1]);
        assert_eq!(histogram(&[0.0], 0.0)[0], 1);
    }
}

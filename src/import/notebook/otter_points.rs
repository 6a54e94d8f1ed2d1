//! otter's rules for sharing a question's points among its tests.

use super::part::{Position, Question, Test};
use crate::model::Points;

/// A question as otter describes it. A test's `weight` is the points that it states.
#[derive(Default)]
pub struct TestFile {
    pub name: String,
    pub points: Stated,
    pub all_or_nothing: bool,
    pub tests: Vec<Test>,
}

#[derive(Default)]
pub enum Stated {
    #[default]
    Nothing,
    Total(Points),
    PerTest(Vec<Option<Points>>),
}

impl TestFile {
    /// The error is a phrase about the question.
    pub fn question(mut self, position: &Position) -> Result<Question, String> {
        let points = resolve(self.points, self.tests.iter().map(|it| it.weight.clone()).collect())?;
        let is_even = self.all_or_nothing || points.iter().all(|it| *it == points[0]);
        for ((test, points), number) in self.tests.iter_mut().zip(&points).zip(1..) {
            test.weight = (!is_even).then(|| points.clone());
            (test.suffix, test.position) = (format!(" - {number}"), position.clone());
        }
        let Self { name: id, tests, all_or_nothing, .. } = self;
        Ok(Question {
            id,
            marks: points.iter().sum(),
            tests,
            all_or_nothing,
            ..Question::default()
        })
    }
}

fn resolve(question: Stated, tests: Vec<Option<Points>>) -> Result<Vec<Points>, String> {
    let (total, tests) = match question {
        Stated::Nothing => (None, tests),
        Stated::Total(total) => (Some(total), tests),
        Stated::PerTest(points) if points.len() == tests.len() => (None, points),
        Stated::PerTest(points) => {
            return Err(format!(
                "has points for {} tests, but {} tests",
                points.len(),
                tests.len()
            ));
        }
    };
    let stated: Points = tests.iter().flatten().sum();
    let rest = match total {
        _ if tests.iter().flatten().any(Points::is_negative) => {
            return Err("has negative points".to_owned());
        }
        // Points such as 0.3333333333333333 have been rounded.
        Some(total) if stated.round(6) > total.round(6) => {
            return Err(format!("has {total} points, but its tests have {stated}"));
        }
        Some(total) => (total - &stated).max(Points::zero()),
        None => Points::from(i64::from(stated.is_zero())),
    };
    let others = Points::from(tests.iter().filter(|it| it.is_none()).count().max(1) as i64);
    Ok(tests.into_iter().map(|own| own.unwrap_or_else(|| &rest / &others)).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn resolved(total: Option<i64>, tests: &[Option<i64>]) -> Result<Vec<Points>, String> {
        let total = total.map_or(Stated::Nothing, |total| Stated::Total(total.into()));
        resolve(total, tests.iter().map(|it| it.map(Points::from)).collect())
    }

    #[test]
    fn points_are_shared_as_otter_documents() {
        for (total, tests, expected) in [
            (None, [None, None], "0.5 0.5"),
            (None, [Some(0), None], "0 1"),
            (None, [Some(2), None], "2 0"),
            (Some(5), [Some(2), None], "2 3"),
            (Some(5), [Some(2), Some(1)], "2 1"),
        ] {
            let points = resolved(total, &tests).unwrap();
            assert_eq!(format!("{} {}", points[0], points[1]), expected);
        }
        assert!(resolved(Some(1), &[Some(2)]).is_err());
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn unstated_tests_take_the_rest(total in 0..20i64, mut tests in prop::collection::vec(prop::option::of(0..5i64), 0..6)) {
            tests.push(None);
            match resolved(Some(total), &tests) {
                Ok(points) => prop_assert_eq!(points.iter().sum::<Points>(), total.into()),
                Err(_) => prop_assert!(tests.iter().flatten().sum::<i64>() > total),
            }
        }
    }
}

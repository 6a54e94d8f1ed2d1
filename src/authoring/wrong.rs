//! Checks that each known-wrong submission earns the marks that are declared for it.

use super::{automatic, graded};
use crate::course::wrong::{ExpectedMark, State, Wrong};
use crate::grading::Grader;
use crate::intake;
use crate::model::{GraderError, ItemGrade, ItemState};

/// A sentence for each way in which the marks differ from those declared.
pub fn mismatches(grader: &Grader, wrong: &Wrong) -> Result<Vec<String>, GraderError> {
    let rubric = &grader.assignment.rubric;
    let student = graded(grader, &intake::of_files(&wrong.name, wrong.files.clone(), rubric))?;
    let items = automatic(rubric, &student);
    let items = items.filter_map(|item| mismatch(item, wrong.items.get(&*item.target.id())));
    let total = &student.grade.score;
    let declared = wrong.score.iter().filter(|declared| *declared != total);
    let total = declared.map(|it| format!("The total is {total}, but {it} is declared."));
    Ok(items.chain(total).collect())
}

fn mismatch(item: &ItemGrade, declared: Option<&ExpectedMark>) -> Option<String> {
    let ItemGrade { target, met, score, state, evidence, .. } = item;
    let (matches, declared) = match declared {
        None => (*met == Some(true), "no loss".to_owned()),
        Some(ExpectedMark::Marks(marks)) => (score.as_ref() == Some(marks), marks.to_string()),
        Some(ExpectedMark::State(State::Unmet)) => (*met == Some(false), "\"unmet\"".to_owned()),
        Some(ExpectedMark::State(State::Review)) => {
            (*state == ItemState::NeedsReview, "\"review\"".into())
        }
    };
    let found = match (score, met) {
        (Some(score), Some(true)) => format!("is met and earns {score}"),
        (Some(score), _) => format!("earns {score}"),
        (None, _) => "needs manual review".to_owned(),
    };
    (!matches).then(|| format!("`{target}` {found}, but {declared} is declared. {evidence}"))
}

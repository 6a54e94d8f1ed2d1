//! Does each known-wrong submission earn the marks that are declared for it?

use super::{automatic, graded};
use crate::course::Assignment;
use crate::course::wrong::{Earns, State, Wrong};
use crate::exec::Engine;
use crate::intake;
use crate::model::{GraderError, ItemGrade, ItemState};

/// A sentence for each way in which the marks differ from those declared.
pub fn surprises(
    engine: &Engine,
    assignment: &Assignment,
    wrong: &Wrong,
) -> Result<Vec<String>, GraderError> {
    let work = intake::of_files(&wrong.name, wrong.files.clone(), &assignment.rubric);
    let student = graded(engine, assignment, &work)?;
    let lines = automatic(&assignment.rubric, &student);
    let mut surprises: Vec<String> =
        lines.filter_map(|line| surprise(line, wrong.items.get(&*line.target.id()))).collect();
    let total = &student.grade.score;
    if let Some(declared) = wrong.score.as_ref().filter(|declared| *declared != total) {
        surprises.push(format!("The total is {total}, but {declared} is declared."));
    }
    Ok(surprises)
}

fn surprise(line: &ItemGrade, declared: Option<&Earns>) -> Option<String> {
    let (holds, declared) = match declared {
        None => (line.met == Some(true), "no loss".to_owned()),
        Some(Earns::Marks(marks)) => (line.score.as_ref() == Some(marks), marks.to_string()),
        Some(Earns::State(State::Unmet)) => (line.met == Some(false), "\"unmet\"".to_owned()),
        Some(Earns::State(State::Review)) => {
            (line.state == ItemState::Waiting, "\"review\"".to_owned())
        }
    };
    let found = match (&line.score, line.met) {
        (Some(score), Some(true)) => format!("is met and earns {score}"),
        (Some(score), _) => format!("earns {score}"),
        (None, _) => "waits for a person".to_owned(),
    };
    (!holds).then(|| {
        format!("`{}` {found}, but {declared} is declared. {}", line.target, line.evidence)
    })
}

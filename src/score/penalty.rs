//! The penalties for lateness and for confirmed copying.

use std::collections::BTreeSet;

use super::late::Lateness;
use super::resolve::{ResolvedMarks, resolve};
use crate::model::text::{count, describe_pattern};
use crate::model::{
    Adjustment, Found, ItemGrade, ItemState, ManualMark, MarkTarget, Part, Points, Rubric,
    SubmissionResult, When,
};

/// A penalty, and the lines that it adds to the grade.
#[derive(Default)]
pub struct Penalty {
    pub adjustment: Option<Adjustment>,
    pub lines: Vec<ItemGrade>,
}

/// The penalty on `total`, and the most days late. If parts were submitted at different times, each
/// loses in proportion to what its `lines` earned.
pub fn lateness(
    rubric: &Rubric,
    record: &SubmissionResult,
    marks: &[&ManualMark],
    lines: &[ItemGrade],
    total: &Points,
) -> (Penalty, u32) {
    let parts = || record.parts.iter().filter(|(_, part)| part.found != Found::Missing);
    let by_time = |part: &Part| Lateness::by_time(rubric, record.due, part.when);
    let untimed = parts().any(|(_, part)| by_time(part).is_none());
    let resolved = resolve(rubric, record, marks, &MarkTarget::LateDays);
    let manual_days = resolved.applied.as_ref().map(|(days, _)| days.to_f64() as u32);
    // The marker's number replaces missing times. If none is missing, it replaces all times.
    let lateness = |part: &Part| match manual_days {
        Some(days) if !untimed || part.when == When::Late => {
            Lateness::by_days(rubric, record.due, days)
        }
        _ => by_time(part).unwrap_or_default(),
    };
    let most = parts().map(|(_, part)| lateness(part)).max().unwrap_or_default();

    let mut penalty = Penalty::default();
    if untimed || manual_days.is_some() || !resolved.set_aside.is_empty() {
        let question = if untimed {
            "The download says \"late\" and gives no time. How many days?"
        } else {
            "The number of days that a marker gave no longer applies. How many days?"
        };
        penalty.lines.push(manual_line(MarkTarget::LateDays, "Days late", question, resolved));
    }
    if most != Lateness::default() {
        let (mut earned, mut lost) = (Points::zero(), Points::zero());
        for (item, line) in rubric.items.iter().zip(lines) {
            let Some(score) = line.score.as_ref().filter(|score| score.is_positive()) else {
                continue;
            };
            let part = item.file.as_ref().and_then(|file| record.parts.get(file));
            lost = lost + &(score * &part.map_or(most, lateness).loss(rubric));
            earned = earned + score;
        }
        let cost = |lateness: Lateness| {
            let days = count(lateness.days as usize, "day");
            let cutoff = if lateness.after_cutoff { " and after the cutoff" } else { "" };
            format!("{days} late{cutoff}, {}% off", lateness.loss(rubric) * &100.into())
        };
        let reason = if parts().all(|(_, part)| lateness(part) == most) {
            cost(most)
        } else {
            let late = parts().filter(|(_, part)| lateness(part) != Lateness::default());
            let costs = late.map(|(file, part)| match &part.found {
                Found::File(path) => format!("{path} {}", cost(lateness(part))),
                _ => format!("{} {}", describe_pattern(file), cost(lateness(part))),
            });
            costs.collect::<Vec<_>>().join("; ")
        };
        let marks = if earned.is_zero() { earned } else { -(total * &lost / &earned) };
        penalty.adjustment = Some(Adjustment { reason, marks });
    }
    (penalty, most.days)
}

/// The penalty on `total`. It applies once, however many pairs are confirmed.
pub fn copying(
    rubric: &Rubric,
    record: &SubmissionResult,
    marks: &[&ManualMark],
    total: &Points,
) -> Penalty {
    let targets = marks.iter().map(|mark| &mark.target);
    let pairs: BTreeSet<_> = targets.filter(|target| target.is_copied()).collect();
    let confirms = |mark: &ManualMark| mark.marks.as_ref().is_some_and(Points::is_positive);
    let mut penalty = Penalty::default();
    for target in pairs {
        let resolved = resolve(rubric, record, marks, target);
        match &resolved.applied {
            Some((_, mark)) if confirms(mark) => {
                let rate = &rubric.copying_penalty;
                let reason = format!("copying, confirmed by a marker: {rate}% off");
                penalty.adjustment =
                    Some(Adjustment { reason, marks: -(total * rate / &100.into()) });
            }
            None if resolved.set_aside.iter().any(confirms) => {
                let question = "The decision on this work must be made again.";
                let title = "Decision on similar work";
                penalty.lines.push(manual_line(target.clone(), title, question, resolved));
            }
            _ => {}
        }
    }
    penalty
}

/// A line that is worth no marks, and keeps the grade in review until a marker answers. Only late
/// days have a line after that.
fn manual_line(target: MarkTarget, title: &str, question: &str, marks: ResolvedMarks) -> ItemGrade {
    let ResolvedMarks { applied, reasons: private, set_aside, .. } = marks;
    let (title, evidence) = (title.to_owned(), question.to_owned());
    let mut line = ItemGrade { target, title, evidence, private, set_aside, ..Default::default() };
    if let Some((days, mark)) = applied {
        let late = count(days.to_f64() as usize, "day");
        let comment = mark.comment.as_deref().unwrap_or_default();
        line.evidence = format!("Set by a marker: {late} late. {comment}").trim_end().into();
        (line.state, line.mark) = (ItemState::Manual, Some(mark));
        (line.score, line.met) = (Some(Points::zero()), Some(days.is_zero()));
    }
    line
}

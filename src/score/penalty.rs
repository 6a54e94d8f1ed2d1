//! What lateness and confirmed copying take off, and the questions that they put to a person.

use std::collections::BTreeSet;

use super::late::Lateness;
use super::rulings::{self, ResolvedMarks};
use crate::model::text::{count, wanted_file};
use crate::model::{
    Adjustment, COPIED, Found, ItemGrade, ItemState, LATE_DAYS, ManualMark, Part, Points, Rubric,
    SubmissionResult, When,
};

/// A penalty, and the lines that it adds to the grade.
#[derive(Default)]
pub struct Penalty {
    pub adjustment: Option<Adjustment>,
    pub lines: Vec<ItemGrade>,
}

/// The penalty on `total`, and the most days late. Where parts came in at different
/// times, each loses in proportion to what its `lines` earned.
pub fn lateness(
    rubric: &Rubric,
    record: &SubmissionResult,
    marks: &[&ManualMark],
    lines: &[ItemGrade],
    total: &Points,
) -> (Penalty, u32) {
    let parts = || record.parts.iter().filter(|(_, part)| part.found != Found::Missing);
    let clocked = |part: &Part| Lateness::by_time(rubric, record.due, part.when);
    let untimed = parts().any(|(_, part)| clocked(part).is_none());
    let rulings =
        rulings::on(rubric, record, marks, LATE_DAYS, (Points::zero(), i64::from(u32::MAX).into()));
    let ruled = rulings.in_force.as_ref().map(|(days, _)| days.to_f64() as u32);
    // A person's figure fills in for missing times; with none missing, it overrules the clock.
    let lateness = |part: &Part| match ruled {
        Some(days) if !untimed || part.when == When::Late => {
            Lateness::by_days(rubric, record.due, days)
        }
        _ => clocked(part).unwrap_or_default(),
    };
    let most = parts().map(|(_, part)| lateness(part)).max().unwrap_or_default();

    let mut penalty = Penalty::default();
    if untimed || ruled.is_some() || !rulings.set_aside.is_empty() {
        let question = if untimed {
            "The download says \"late\" and gives no time. How many days?"
        } else {
            "The number of days that a person gave no longer applies. How many days?"
        };
        let answer = format!("A person ruled: {} late.", count(ruled.unwrap_or(0) as usize, "day"));
        penalty.lines.push(asked(LATE_DAYS, "Days late", question, &answer, rulings));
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
            let told = late.map(|(file, part)| match &part.found {
                Found::File(path) => format!("{path} {}", cost(lateness(part))),
                _ => format!("{} {}", wanted_file(file), cost(lateness(part))),
            });
            told.collect::<Vec<_>>().join("; ")
        };
        let marks = if earned.is_zero() { earned } else { -(total * &lost / &earned) };
        penalty.adjustment = Some(Adjustment { reason, marks });
    }
    (penalty, most.days)
}

/// The penalty on `total`, taken once however many pairs a person confirmed.
pub fn copying(
    rubric: &Rubric,
    record: &SubmissionResult,
    marks: &[&ManualMark],
    total: &Points,
) -> Penalty {
    let prefix = format!("{COPIED}:");
    let pairs: BTreeSet<&String> =
        marks.iter().map(|mark| &mark.item).filter(|id| id.starts_with(&prefix)).collect();
    let confirms = |mark: &ManualMark| mark.marks.as_ref().is_some_and(Points::is_positive);
    let mut penalty = Penalty::default();
    for id in pairs {
        let rulings = rulings::on(rubric, record, marks, id, (Points::zero(), 1.into()));
        match &rulings.in_force {
            Some((_, mark)) if confirms(mark) => {
                let rate = &rubric.copying_penalty;
                let reason = format!("copying, confirmed by a person: {rate}% off");
                penalty.adjustment =
                    Some(Adjustment { reason, marks: -(total * rate / &100.into()) });
            }
            None if rulings.set_aside.iter().any(confirms) => {
                let question = "A ruling on this work must be made again.";
                penalty.lines.push(asked(id, "Ruling on similar work", question, "", rulings));
            }
            _ => {}
        }
    }
    penalty
}

/// A line that is worth nothing itself, and holds up the grade until a person answers.
fn asked(id: &str, title: &str, question: &str, answer: &str, rulings: ResolvedMarks) -> ItemGrade {
    let (value, mark) = rulings.in_force.unzip();
    let comment = mark.as_ref().and_then(|mark| mark.comment.as_deref()).unwrap_or_default();
    ItemGrade {
        id: id.into(),
        title: title.to_owned(),
        max: Points::zero(),
        state: if mark.is_some() { ItemState::ByPerson } else { ItemState::Waiting },
        score: mark.as_ref().map(|_| Points::zero()),
        met: value.map(|value| value.is_zero()),
        withheld: Points::zero(),
        evidence: if mark.is_some() {
            format!("{answer} {comment}").trim_end().into()
        } else {
            question.into()
        },
        private: rulings.reasons,
        automatic: None,
        mark,
        set_aside: rulings.set_aside,
    }
}
